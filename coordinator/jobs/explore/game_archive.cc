#include "coordinator/jobs/explore/game_archive.h"

#include <utility>

#include "coordinator/jobs/paging/paged_queue.h"
#include "coordinator/jobs/trees/imported_games.h"

namespace sumito {

absl::Status GameArchive::AddFile(const Variant& variant, const std::string& bytes) {
  SUMITO_RETURN_IF_ERROR(ForEachImportedGame(
      variant, bytes, [&](const v1::ImportedGames::Game& record, const GameState& game) {
        if (identities_.insert(record.identity()).second)
          AddGame(game, static_cast<Winners>(record.winners()));
      }));
  ends_.push_back({identities_.size(), plies_.size()});
  return absl::OkStatus();
}

void GameArchive::AddGame(const GameState& game, Winners winners) {
  absl::flat_hash_set<uint64_t> visited;
  Position position = game.start();
  for (size_t ply = 0; ply <= game.moves().size(); ++ply) {
    const MoveNamer namer(game.rules(), position);
    PlayedMove played = {.key = namer.key(), .games = 1};
    if (winners == AllSides(2)) {
      played.draws = 1;
    } else if (winners != 0) {
      (PointsOf(winners, position.seat) > 0 ? played.wins : played.losses) = 1;
    }
    if (ply < game.moves().size()) {
      game.rules().Play(position, game.moves()[ply]);
      played.move = namer.NameOfMoveTo(position);
    }
    if (visited.insert(played.key).second) plies_.Append(played);
  }
}

void GameArchive::CountMoves(size_t first_files) {
  if (std::exchange(counted_files_, first_files) == first_files) return;
  PagedQueue<PlayedMove> in_order(cache_);
  for (size_t i = 0; i < ends_[first_files].plies; ++i) in_order.Push(plies_[i]);
  counts_.Reset(0);
  positions_ = 0;
  while (!in_order.empty()) {
    PlayedMove sum = in_order.Pop();
    while (!in_order.empty() && !(sum < in_order.Least())) sum.Add(in_order.Pop());
    if (counts_.empty() || counts_[counts_.size() - 1].key != sum.key) ++positions_;
    counts_.Append(sum);
  }
}

std::vector<PlayedMove> GameArchive::MovesFrom(uint64_t key) const {
  size_t low = 0;
  for (size_t high = counts_.size(); low < high;) {
    const size_t middle = (low + high) / 2;
    counts_[middle].key < key ? low = middle + 1 : high = middle;
  }
  std::vector<PlayedMove> moves;
  for (; low < counts_.size() && counts_[low].key == key; ++low) moves.push_back(counts_[low]);
  return moves;
}

}  // namespace sumito
