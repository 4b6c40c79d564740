// The search's constants, as named options.
#pragma once

#include <span>
#include <string_view>

#include "core/rules/rules.h"

namespace sumito {

// Rises whenever the `bench` signature changes. It is part of every built-in engine's identity.
inline constexpr int kSearchRevision = 1;

// SearchOptionTable() describes each. Margins are scores, where 400 is odds of e to 1.
struct SearchOptions {
  int hash;
  int aspiration;
  int rfp_depth;
  int rfp_base;
  int rfp_margin;
  int null_reduction;
  int lmp_base;
  int lmp_growth;
  int futility_depth;
  int futility_margin;
  int lmr_base;
  int lmr_growth;
  int lmr_history;
  int singular_depth;
  int singular_margin;
  int history_bonus;
  int order_capture;
  int order_clone;
  int order_hole;
  int push_plies;
  int time_share;
  int time_stretch;
  int move_overhead;
};

struct SearchOption {
  std::string_view name;
  int SearchOptions::* field;
  int min;
  int max;
  int for_cloning;  // The defaults.
  int for_abalone;
  std::string_view help;
};

std::span<const SearchOption> SearchOptionTable();

// Ignores case. An error lists the known options.
absl::StatusOr<const SearchOption*> FindSearchOption(std::string_view name);

SearchOptions DefaultSearchOptions(const Rules& rules);

absl::Status SetSearchOption(SearchOptions& options, std::string_view name, std::string_view value);

}  // namespace sumito
