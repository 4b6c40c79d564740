#include "eval/records/records.h"

#include <array>
#include <cstring>

#include "absl/container/fixed_array.h"
#include "core/games/games.h"
#include "core/random/random.h"

namespace sumito {

absl::StatusOr<Variant> Variant::Of(const v1::RuleSet& rule_set) {
  Variant variant;
  SUMITO_ASSIGN_OR_RETURN(variant.rules,
                          FindGame(rule_set.game().empty() ? "ataxx" : rule_set.game()));
  if (!rule_set.blocked().empty()) {
    SUMITO_ASSIGN_OR_RETURN(variant.blocked_rule, ParseBlockedRule(rule_set.blocked()));
  }
  if (!variant.rules->info().has_blocked_rule && variant.blocked_rule != BlockedRule::kPass) {
    return BadInput("--blocked is for the cloning games, not {}", variant.rules->name());
  }
  if (rule_set.max_plies() > kMaxGamePlies)
    return BadInput("--max-plies is at most {}", kMaxGamePlies);
  if (rule_set.max_plies() > 0) variant.max_plies = static_cast<int>(rule_set.max_plies());
  if (!variant.rules->info().can_repeat && variant.max_plies != kDefaultMaxPlies) {
    return BadInput("--max-plies is for Abalone; --adjudicate-plies limits a game of {}",
                    variant.rules->name());
  }
  return variant;
}

absl::StatusOr<Position> Variant::Parse(std::string_view fen) const {
  absl::StatusOr<Position> position =
      fen.empty() ? rules->DefaultStart() : rules->ParsePosition(fen);
  if (position.ok()) position->blocked_rule = blocked_rule;
  return position;
}

std::string Variant::Describe() const {
  std::string text(rules->name());
  if (blocked_rule != BlockedRule::kPass)
    text += fmt::format(", blocked={}", BlockedRuleName(blocked_rule));
  if (max_plies != kDefaultMaxPlies) text += fmt::format(", max-plies={}", max_plies);
  return text;
}

Winners WinnersOf(const v1::Outcome& outcome, int sides) {
  Winners winners = 0;
  for (int side = 0; side < sides && side < outcome.points_size(); ++side) {
    if (outcome.points(side) > 0) winners |= 1 << side;
  }
  return winners;
}

std::string_view TerminationName(v1::Termination termination) {
  constexpr std::array<std::string_view, v1::Termination_ARRAYSIZE> kNames = {
      "normal",       "repetition",    "ply limit",   "adjudication",  "time forfeit",
      "illegal move", "engine exited", "engine hung", "engine flooded"};
  return v1::Termination_IsValid(termination) ? kNames[termination] : "unknown";
}

v1::Termination TerminationOf(Ending ending) {
  if (ending == Ending::kRepetition) return v1::REPETITION;
  return ending == Ending::kPlyLimit ? v1::PLY_LIMIT : v1::NORMAL;
}

void SetResult(const GameState& state, Winners winners, v1::Outcome& outcome) {
  const Rules& rules = state.rules();
  outcome.clear_points();
  outcome.clear_material();
  for (int seat = 0; seat < rules.info().seats; ++seat)
    outcome.add_points(PointsOf(winners, rules.SideOf(seat)));
  for (int side = 0; side < rules.info().sides; ++side)
    outcome.add_material(rules.Material(state.position(), side));
  outcome.set_plies(static_cast<uint32_t>(state.moves().size()));
}

absl::StatusOr<GameState> Replay(const Variant& variant, const v1::GameRecord& game) {
  SUMITO_ASSIGN_OR_RETURN(const Position start, variant.Parse(game.start()));
  return ReplayFrom(variant, start, game);
}

absl::StatusOr<GameState> ReplayFrom(const Variant& variant, const Position& start,
                                     const v1::GameRecord& game) {
  if (game.moves().size() % sizeof(Move) != 0) return BadInput("the last move is cut off");
  GameState state = variant.Start(start);
  absl::FixedArray<Move, 512> moves(PliesOf(game));
  std::memcpy(moves.data(), game.moves().data(), game.moves().size());
  const size_t played = state.PlayLine(moves);
  if (played == moves.size()) return state;
  return BadInput("ply {} {}", played + 1,
                  state.over() ? "comes after the end of the game" : "is illegal");
}

uint64_t Fingerprint(std::string_view bytes, uint64_t seed) {
  uint64_t hash = Mix(seed, bytes.size());
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) hash = Mix(hash ^ ValueAt<uint64_t>(bytes, 0));
  uint64_t tail = 0;
  for (const char byte : bytes) tail = tail << 8 | static_cast<uint8_t>(byte);
  return Mix(hash ^ tail);
}

}  // namespace sumito
