// The engines that run inside the worker.
#pragma once

#include <memory>

#include "core/simd/level.h"
#include "eval/models/weights.h"
#include "worker/players/player.h"

namespace sumito {

class BuiltInPlayer final : public Player {
 public:
  // `weights` are used only by an engine that searches.
  BuiltInPlayer(v1::BuiltInEngine engine, const SharedWeights& weights, SimdLevel level);

  absl::StatusOr<Reply> NewGame(const GameSetup& setup) override;
  Reply Choose(const Turn& turn) override;
  bool RanksMoves() const override { return searcher_ != nullptr; }

  // For a caller that wants to hear of each depth.
  SearchControl& control() { return control_; }

 private:
  Reply Search(const Turn& turn);
  Move RandomMove(const GameState& state) const;

  v1::BuiltInEngine engine_;
  std::unique_ptr<Searcher> searcher_;
  // The engine's, in the game that it last played.
  SearchOptions options_;
  const Rules* options_for_ = nullptr;
  SearchControl control_;
  uint64_t seed_ = 0;
};

// Plays from `book` while the position is in it, and leaves the rest to `player`.
std::unique_ptr<Player> WithBook(std::unique_ptr<Player> player,
                                 std::shared_ptr<const v1::MoveBook> book);

}  // namespace sumito
