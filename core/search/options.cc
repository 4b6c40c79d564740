#include "core/search/options.h"

#include <array>

#include "core/text/strings.h"

namespace sumito {

std::span<const SearchOption> SearchOptionTable() {
  using O = SearchOptions;
  // The ranges keep a move's ordering score within 16 bits.
  static constexpr auto kTable = std::to_array<SearchOption>({
      {"hash", &O::hash, 0, 4096, 0, 0, "Transposition table in MiB; 0 sizes it from the limit"},
      {"aspiration", &O::aspiration, 1, 2000, 103, 16,
       "Half the first window around the last score"},
      {"rfp_depth", &O::rfp_depth, 0, 30, 8, 6, "Greatest depth for reverse futility pruning"},
      {"rfp_base", &O::rfp_base, -2000, 2000, -9, 22, "Its margin at depth 0"},
      {"rfp_margin", &O::rfp_margin, 0, 2000, 14, 37, "Its added margin for each ply"},
      {"null_reduction", &O::null_reduction, 0, 6, 0, 2,
       "Plies saved by a null move; 0 tries none"},
      {"lmp_base", &O::lmp_base, 1, 400, 5, 7,
       "Moves searched before late-move pruning, at depth 0"},
      {"lmp_growth", &O::lmp_growth, 0, 2000, 5, 27, "Tenths of a move added for each squared ply"},
      {"futility_depth", &O::futility_depth, 0, 30, 4, 2, "Greatest depth for futility pruning"},
      {"futility_margin", &O::futility_margin, 0, 4000, 83, 98, "Its margin for each ply"},
      {"lmr_base", &O::lmr_base, -200, 400, 21, 45,
       "Least late-move reduction, in hundredths of a ply"},
      {"lmr_growth", &O::lmr_growth, 0, 200, 39, 43,
       "Hundredths added for each log2(depth) times log2(move number)"},
      {"lmr_history", &O::lmr_history, 0, 400, 136, 79,
       "Hundredths taken off for the best possible history"},
      {"singular_depth", &O::singular_depth, 3, 100, 6, 7, "Least depth for singular extensions"},
      {"singular_margin", &O::singular_margin, 0, 200, 5, 6,
       "How far the best move must lead, for each ply"},
      {"history_bonus", &O::history_bonus, 0, 1000, 173, 84,
       "History gained by a cut-off, for each ply"},
      {"order_capture", &O::order_capture, 0, 2000, 575, 0,
       "Ordering score for each stone converted"},
      {"order_clone", &O::order_clone, 0, 4000, 213, 0, "Ordering score of a clone"},
      {"order_hole", &O::order_hole, 0, 1000, 0, 0,
       "Ordering cost of a jump, for each own stone beside its source"},
      {"push_plies", &O::push_plies, 0, 8, 0, 1,
       "Plies past the horizon at which any push is tried; ejections always are"},
      {"time_share", &O::time_share, 1, 500, 35, 25,
       "Thousandths of the remaining time to aim for on a move"},
      {"time_stretch", &O::time_stretch, 100, 1000, 400, 400,
       "The most that a move may take, as a percentage of that aim"},
      {"move_overhead", &O::move_overhead, 0, 5000, 30, 30,
       "Milliseconds kept back on a clock for communication"},
      {"order_rim", &O::order_rim, 0, 600, 320, 0,
       "Added ordering score for each stone converted on the rim"},
      {"order_seal", &O::order_seal, 0, 700, 440, 0,
       "Ordering score for each converted stone that is left with no empty neighbour"},
      {"order_shield", &O::order_shield, 0, 1000, 550, 0,
       "Ordering score for each own stone that is left with no empty neighbour"},
      {"order_crowd", &O::order_crowd, 0, 400, 125, 0,
       "Ordering cost of each opposing stone two cells from the target"},
      {"order_contact", &O::order_contact, 0, 1500, 750, 0,
       "Ordering score of converting anything"},
      {"order_fill", &O::order_fill, 0, 1500, 440, 0,
       "Ordering score of a target with no empty neighbour"},
      {"order_jump_capture", &O::order_jump_capture, 0, 500, 85, 0,
       "Ordering cost of a jump, for each stone converted"},
      {"order_jump_own", &O::order_jump_own, 0, 500, 160, 0,
       "Ordering cost of a jump, for each own stone beside its target"},
      {"order_expose", &O::order_expose, 0, 1000, 510, 0,
       "Ordering cost of a jump, for each safe stone that it exposes"},
      {"order_inner", &O::order_inner, 0, 1500, 750, 0,
       "Ordering cost of a jump from a cell with no empty neighbour"},
      {"order_unseal", &O::order_unseal, 0, 500, 240, 0,
       "Ordering score of a jump, for each enclosed opposing stone beside its source"},
      {"history_limit", &O::history_limit, 1, 4096, 1095, 4096,
       "The most that history adds to an ordering score"},
      {"gap_base", &O::gap_base, 0, 65535, 1777, 65535,
       "Moves this far below the best in ordering score are pruned, at depth 0"},
      {"gap_growth", &O::gap_growth, 0, 5000, 604, 0, "What each ply adds to that gap"},
      {"lmr_gap", &O::lmr_gap, 0, 400, 22, 0,
       "Hundredths of a ply of reduction for each 1,000 of that gap"},
      {"lmr_worsening", &O::lmr_worsening, 0, 300, 78, 91,
       "Hundredths added where the evaluation has not risen since the last turn"},
      {"rfp_phase", &O::rfp_phase, 0, 1000, 64, 0, "What rfp_margin gains by the end of the game"},
      {"rfp_early_depth", &O::rfp_early_depth, 0, 30, 8, 0,
       "Greatest depth at which reverse futility is tried before the table"},
      {"table_depth", &O::table_depth, 1, 8, 2, 1,
       "Least depth at which nodes off the principal line use the table"},
      {"smooth_parent", &O::smooth_parent, 0, 60, 0, 0,
       "Percent of an estimate that is the evaluation one ply earlier", false},
      {"smooth_grandparent", &O::smooth_grandparent, 0, 40, 0, 0,
       "Percent that is the evaluation two plies earlier", false},
      {"correction", &O::correction, 0, 200, 0, 0,
       "Percent added of the error that searches have found with the same cells taken", false},
      {"tempo", &O::tempo, -100, 100, 0, 0, "Added to an estimate for the side to move", false},
      {"policy", &O::policy, 0, 1, 0, 0,
       "1 orders moves by the weights' policy, if they have one, in place of order_*", false},
      {"time_phase", &O::time_phase, 0, 500, 0, 0, "What time_share gains by the end of the game",
       false},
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
  const bool abalone = rules.info().search_defaults == SearchDefaults::kAbalone;
  for (const SearchOption& option : SearchOptionTable()) {
    options.*option.field = abalone ? option.for_abalone : option.for_cloning;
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
