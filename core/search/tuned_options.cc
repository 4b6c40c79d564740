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
    options.aspiration = 50;
    options.policy = 1;
    options.lmp_base = 4;
    options.lmp_growth = 3;
    options.gap_base = 2100;
    options.gap_growth = 550;
    options.lmr_growth = 45;
    options.time_share = 28;
    options.time_phase = 55;
  } else if (rules.info().seats == 2) {
    options.policy = 1;
    options.history_limit = 1500;
    options.lmp_base = 2;
    options.lmp_growth = 2;
    options.gap_base = 800;
    options.gap_growth = 600;
    options.lmr_growth = 56;
    options.rfp_margin = 60;
    options.null_reduction = 3;
  }
  return options;
}

}  // namespace sumito
