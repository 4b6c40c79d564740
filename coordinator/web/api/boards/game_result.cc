#include "coordinator/web/api/boards/game_result.h"
#include <fmt/ranges.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "core/text/strings.h"

namespace sumito {
namespace {

constexpr std::array<std::string_view, kMaxSeats> kColours = {"Black", "White", "Red",
                                                              "Blue",  "Green", "Yellow"};

// "Black", "Black and Red", or "Black, White and Red".
std::string ColoursOf(const Rules& rules, Winners sides) {
  std::vector<std::string> names;
  for (int seat = 0; seat < rules.info().seats; ++seat) {
    if ((sides >> rules.SideOf(seat) & 1) != 0) names.emplace_back(kColours[seat]);
  }
  if (names.size() < 2) return Join(names, "");
  return Join(std::span(names).first(names.size() - 1), ", ") + " and " + names.back();
}

std::string CountsOf(const Rules& rules, const v1::Outcome& outcome) {
  return fmt::format("{} {}", fmt::join(outcome.material(), "–"), rules.info().material_name);
}

// The rule that ended it is the one without which play would go on.
std::string WhyCloningEnded(const Rules& rules, const v1::Outcome& outcome, Position last) {
  const BlockedRule rule = std::exchange(last.blocked_rule, BlockedRule::kPass);
  const uint32_t clock = std::exchange(last.clock, 0);
  if (rules.Judge(last) != 0) return CountsOf(rules, outcome);
  last.blocked_rule = rule;
  if (rules.Judge(last) == 0)
    return fmt::format("{} plies passed without a clone, which draws whatever the count", clock);
  const std::string stuck = fmt::format("{} could not move", kColours[last.seat]);
  if (rule == BlockedRule::kStop)
    return fmt::format("{}, which stops the game at {}", stuck, CountsOf(rules, outcome));
  int empty = -Count(last.pieces[0] | last.pieces[1] | last.blocked);
  for (const std::vector<int>& row : rules.grid().rows()) empty += static_cast<int>(row.size());
  v1::Outcome filled = outcome;
  filled.set_material(last.seat ^ 1, outcome.material(last.seat ^ 1) + empty);
  return fmt::format("{}, so {} filled {} empty cell{}: {}", stuck, kColours[last.seat ^ 1], empty,
                     empty == 1 ? "" : "s", CountsOf(rules, filled));
}

std::string WhyRulesEnded(const Rules& rules, const v1::Outcome& outcome, Winners losers,
                          const Position* last) {
  if (rules.info().has_blocked_rule)
    return last != nullptr ? WhyCloningEnded(rules, outcome, *last) : CountsOf(rules, outcome);
  const bool reached = std::ranges::any_of(outcome.material(), [&](uint32_t material) {
    return std::cmp_greater_equal(material, rules.info().material_to_win);
  });
  return reached ? CountsOf(rules, outcome) : ColoursOf(rules, losers) + " could not move";
}

std::string WhyEnded(const Rules& rules, const v1::Outcome& outcome, Winners losers,
                     const Position* last, std::span<const std::string> players) {
  switch (outcome.termination()) {
    case v1::NORMAL:
      return WhyRulesEnded(rules, outcome, losers, last);
    case v1::REPETITION:
      return "the same position came three times, which draws whatever the count";
    case v1::PLY_LIMIT:
      return fmt::format("{} at the limit of {} plies", CountsOf(rules, outcome), outcome.plies());
    case v1::ADJUDICATED:
      return "adjudicated " + outcome.reason();
    default:
      return fmt::format("{} forfeited: {} {}", ColoursOf(rules, losers),
                         losers != 0 ? players[First(losers)] : "", outcome.reason());
  }
}

}  // namespace

bool NeedsLastPosition(const Variant& variant, const v1::Outcome& outcome) {
  return variant.rules->info().has_blocked_rule && outcome.termination() == v1::NORMAL &&
         (variant.blocked_rule != BlockedRule::kPass ||
          WinnersOf(outcome, variant.sides()) == AllSides(variant.sides()));
}

Json DescribeResult(const Rules& rules, const v1::Outcome& outcome, const Position* last,
                    std::span<const std::string> players) {
  const Winners winners = WinnersOf(outcome, rules.info().sides);
  const Winners losers = AllSides(rules.info().sides) ^ winners;
  const std::string won =
      ColoursOf(rules, winners) + (Count(winners) == 1 ? " won" : " shared the win");
  return {{"result", losers == 0 ? "Drawn" : won},
          {"why", WhyEnded(rules, outcome, losers, last, players)}};
}

Json DescribeResult(const GameState& state) {
  if (!state.over()) return {};
  v1::Outcome outcome;
  outcome.set_termination(TerminationOf(state.ending()));
  SetResult(state, state.winners(), outcome);
  return DescribeResult(state.rules(), outcome, &state.position(), {});
}

}  // namespace sumito
