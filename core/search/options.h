// The search's constants, as named options.
#pragma once

#include <span>
#include <string_view>

#include "core/rules/rules.h"

namespace sumito {

// Rises whenever the `bench` signature changes. It is part of every built-in engine's identity.
inline constexpr int kSearchRevision = 2;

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
  // Revision 1 lacks the rest. These values turn them off, so that its engines play as they did.
  int order_rim = 0;
  int order_seal = 0;
  int order_shield = 0;
  int order_crowd = 0;
  int order_contact = 0;
  int order_fill = 0;
  int order_jump_capture = 0;
  int order_jump_own = 0;
  int order_expose = 0;
  int order_inner = 0;
  int order_unseal = 0;
  int history_limit = 4096;
  int gap_base = 65535;
  int gap_growth = 0;
  int lmr_gap = 0;
  int lmr_worsening = 0;
  int rfp_phase = 0;
  int rfp_early_depth = 0;
  int table_depth = 1;
  // An engine lists these only where they are not 0, so those that lack them keep their identity.
  int smooth_parent = 0;
  int smooth_grandparent = 0;
  int correction = 0;
  int tempo = 0;
  int policy = 0;
  int time_phase = 0;

  bool operator==(const SearchOptions&) const = default;
};

struct SearchOption {
  std::string_view name;
  int SearchOptions::* field;
  int min;
  int max;
  int for_cloning;  // The stock values.
  int for_abalone;
  std::string_view help;
  bool listed_at_zero = true;
};

std::span<const SearchOption> SearchOptionTable();

// Ignores case. An error lists the known options.
absl::StatusOr<const SearchOption*> FindSearchOption(std::string_view name);

// The stock options, which `material` has, and weights files that carry none.
SearchOptions DefaultSearchOptions(const Rules& rules);
// Those of the engine `default`, which were tuned for the shipped weights.
SearchOptions TunedSearchOptions(const Rules& rules);

absl::Status SetSearchOption(SearchOptions& options, std::string_view name, std::string_view value);

}  // namespace sumito
