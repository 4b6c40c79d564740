// What `tune` found for the shipped weights. docs/search.md has the commands.
#include "core/search/options.h"

namespace sumito {

SearchOptions TunedSearchOptions(const Rules& rules) {
  SearchOptions options = DefaultSearchOptions(rules);
  if (rules.info().search_defaults != SearchDefaults::kAbalone) {
    options.smooth_parent = 24;
    options.smooth_grandparent = 12;
    options.correction = 90;
    options.tempo = 2;
    options.lmp_base = 3;
    options.aspiration = 50;
  } else if (rules.info().seats == 2) {
    options.lmp_base = 5;
    options.lmp_growth = 10;
    options.lmr_growth = 55;
    options.rfp_margin = 43;
  }
  return options;
}

}  // namespace sumito
