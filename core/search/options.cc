#include "core/search/options.h"

#include <array>

#include "core/text/strings.h"

namespace sumito {

std::span<const SearchOption> SearchOptionTable() {
  using O = SearchOptions;
  // The ranges keep a move's ordering score within 16 bits.
  static constexpr auto kTable = std::to_array<SearchOption>({
      {"hash", &O::hash, 0, 4096, 0, 0, "Transposition table in MiB; 0 sizes it from the limit"},
      {"aspiration", &O::aspiration, 1, 2000, 120, 60,
       "Half the first window around the last score"},
      {"rfp_depth", &O::rfp_depth, 0, 30, 8, 6, "Greatest depth for reverse futility pruning"},
      {"rfp_base", &O::rfp_base, -2000, 2000, 0, 40, "Its margin at depth 0"},
      {"rfp_margin", &O::rfp_margin, 0, 2000, 70, 60, "Its added margin for each ply"},
      {"null_reduction", &O::null_reduction, 0, 6, 0, 3,
       "Plies saved by a null move; 0 tries none"},
      {"lmp_base", &O::lmp_base, 1, 400, 3, 5,
       "Moves searched before late-move pruning, at depth 0"},
      {"lmp_growth", &O::lmp_growth, 0, 2000, 15, 20,
       "Tenths of a move added for each squared ply"},
      {"futility_depth", &O::futility_depth, 0, 30, 4, 3, "Greatest depth for futility pruning"},
      {"futility_margin", &O::futility_margin, 0, 4000, 200, 100, "Its margin for each ply"},
      {"lmr_base", &O::lmr_base, -200, 400, 80, 60,
       "Least late-move reduction, in hundredths of a ply"},
      {"lmr_growth", &O::lmr_growth, 0, 200, 25, 20,
       "Hundredths added for each log2(depth) times log2(move number)"},
      {"lmr_history", &O::lmr_history, 0, 400, 60, 60,
       "Hundredths taken off for the best possible history"},
      {"singular_depth", &O::singular_depth, 3, 100, 6, 7, "Least depth for singular extensions"},
      {"singular_margin", &O::singular_margin, 0, 200, 12, 6,
       "How far the best move must lead, for each ply"},
      {"history_bonus", &O::history_bonus, 0, 1000, 60, 100,
       "History gained by a cut-off, for each ply"},
      {"order_capture", &O::order_capture, 0, 2000, 1400, 0,
       "Ordering score for each stone converted"},
      {"order_clone", &O::order_clone, 0, 4000, 1400, 0, "Ordering score of a clone"},
      {"order_hole", &O::order_hole, 0, 1000, 300, 0,
       "Ordering cost of a jump, for each own stone beside its source"},
      {"push_plies", &O::push_plies, 0, 8, 0, 1,
       "Plies past the horizon at which any push is tried; ejections always are"},
      {"time_share", &O::time_share, 1, 500, 35, 25,
       "Thousandths of the remaining time to aim for on a move"},
      {"time_stretch", &O::time_stretch, 100, 1000, 400, 400,
       "The most that a move may take, as a percentage of that aim"},
      {"move_overhead", &O::move_overhead, 0, 5000, 30, 30,
       "Milliseconds kept back on a clock for communication"},
  });
  static_assert(kTable.size() * sizeof(int) == sizeof(SearchOptions));
  return kTable;
}

absl::StatusOr<const SearchOption*> FindSearchOption(std::string_view name) {
  for (const SearchOption& option : SearchOptionTable()) {
    if (EqualsIgnoreCase(option.name, name)) return &option;
  }
  std::vector<std::string> known;
  for (const SearchOption& option : SearchOptionTable()) known.emplace_back(option.name);
  return BadInput("unknown search option {}; the options are: {}", Quote(name), Join(known, ", "));
}

SearchOptions DefaultSearchOptions(const Rules& rules) {
  SearchOptions options{};
  for (const SearchOption& option : SearchOptionTable()) {
    options.*option.field = rules.info().ejects ? option.for_abalone : option.for_cloning;
  }
  return options;
}

absl::Status SetSearchOption(SearchOptions& options, std::string_view name,
                             std::string_view value) {
  SUMITO_ASSIGN_OR_RETURN(const SearchOption* option, FindSearchOption(name));
  const std::optional<int> number = ParseNumber<int>(value);
  if (!number || *number < option->min || *number > option->max) {
    return BadInput("option {} is {} but must be a whole number from {} to {}", option->name,
                    Quote(value), option->min, option->max);
  }
  options.*option->field = *number;
  return absl::OkStatus();
}

}  // namespace sumito
