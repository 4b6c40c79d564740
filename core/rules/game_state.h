// A game in progress: a position, and the history that Sumito's own ending rules need.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/rules/rules.h"

namespace sumito {

inline constexpr int kDefaultMaxPlies = 400;

enum class Ending : uint8_t { kNone, kRules, kRepetition, kPlyLimit };

class GameState {
 public:
  // `max_plies` applies to games that can repeat; 0 is no limit.
  GameState(const Rules& rules, const Position& start, int max_plies = kDefaultMaxPlies);

  // `move` must be legal. Play may go on past a repetition or the ply limit, as real records do.
  void Play(Move move);
  // Plays `moves` until one is illegal or the game is over. Returns how many it played.
  size_t PlayLine(std::span<const Move> moves);

  const Rules& rules() const { return *rules_; }
  const Position& start() const { return start_; }
  const Position& position() const { return position_; }
  std::span<const Move> moves() const { return moves_; }
  int side() const { return rules_->SideOf(position_.seat); }

  Ending ending() const { return ending_; }
  bool over() const { return ending_ != Ending::kNone; }
  Winners winners() const { return winners_; }

  // The hashes of the positions that could recur, this one last. Empty where repetition is no rule.
  std::span<const uint64_t> recent() const { return recent_; }
  // Plies until the limit, or a great many.
  int plies_left() const;

 private:
  // `winners` are those that the position itself gives.
  void Update(Winners winners);
  void JudgeHistory();

  const Rules* rules_;
  Position start_;
  Position position_;
  int max_plies_;
  std::vector<Move> moves_;
  std::vector<uint64_t> recent_;
  Ending ending_ = Ending::kNone;
  Winners winners_ = 0;
};

}  // namespace sumito
