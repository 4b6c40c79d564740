// Between the schemas' rules and games, and the core's.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/rules/game_state.h"
#include "eval/storage/packing.h"
#include "sumito/v1/play.pb.h"

namespace sumito {

inline constexpr int16_t kNoScore = -32768;
inline constexpr uint32_t kMaxGamePlies = 10'000;
inline constexpr uint32_t kMostPlies = kMaxGamePlies;  // Its released name.

// A RuleSet, checked and with its defaults filled in.
struct Variant {
  const Rules* rules = nullptr;
  BlockedRule blocked_rule = BlockedRule::kPass;
  int max_plies = kDefaultMaxPlies;

  static absl::StatusOr<Variant> Of(const v1::RuleSet& rule_set);

  // Empty text is the game's first layout.
  absl::StatusOr<Position> Parse(std::string_view fen) const;
  GameState Start(const Position& position) const { return {*rules, position, max_plies}; }
  int sides() const { return rules->info().sides; }
  // The game's name, and any rule that is not the default.
  std::string Describe() const;
};

inline size_t PliesOf(const v1::GameRecord& game) { return game.moves().size() / sizeof(Move); }
inline Move MoveAt(const v1::GameRecord& game, size_t ply) {
  return ValueAt<Move>(game.moves(), ply);
}

inline int16_t ScoreAt(const v1::GameRecord& game, size_t ply) {
  return 2 * ply + 1 < game.scores().size() ? ValueAt<int16_t>(game.scores(), ply) : kNoScore;
}

inline bool IsForfeit(const v1::Outcome& outcome) {
  return outcome.termination() >= v1::TIME_FORFEIT;
}
Winners WinnersOf(const v1::Outcome& outcome, int sides);
// In words, as in PGN's Termination tag.
std::string_view TerminationName(v1::Termination termination);
v1::Termination TerminationOf(Ending ending);

// Fills in the points, plies and material.
void SetResult(const GameState& state, Winners winners, v1::Outcome& outcome);

// Plays the record through, checking that each move is legal and comes before the end.
absl::StatusOr<GameState> Replay(const Variant& variant, const v1::GameRecord& game);
// The same, where the game's start has been parsed already.
absl::StatusOr<GameState> ReplayFrom(const Variant& variant, const Position& start,
                                     const v1::GameRecord& game);

// A 64-bit hash that is the same in every release.
uint64_t Fingerprint(std::string_view bytes, uint64_t seed = 0);

inline uint64_t Fingerprint(const v1::GameRecord& game) {
  return Fingerprint(game.moves(), Fingerprint(game.start()));
}

}  // namespace sumito
