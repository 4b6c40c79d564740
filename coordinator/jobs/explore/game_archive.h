// The games that have been imported into a tree.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "coordinator/jobs/paging/paged_array.h"
#include "coordinator/jobs/trees/tree_node.h"
#include "eval/records/records.h"

namespace sumito {

// It counts the moves of its first few files, since a run that followed the games must be planned
// again from those that it had.
class GameArchive {
 public:
  explicit GameArchive(PageCache& cache) : cache_(cache), plies_(cache), counts_(cache) {}

  // A game that is here already is passed over.
  absl::Status AddFile(const Variant& variant, const std::string& bytes);
  size_t files() const { return ends_.size() - 1; }
  uint64_t GamesIn(size_t first_files) const { return ends_[first_files].games; }

  // The rest are about the files that this was last called with.
  void CountMoves(size_t first_files);
  // In order.
  const PagedArray<PlayedMove>& counts() const { return counts_; }
  uint64_t positions() const { return positions_; }
  std::vector<PlayedMove> MovesFrom(uint64_t key) const;

 private:
  struct FileEnd {
    uint64_t games = 0;
    uint64_t plies = 0;
  };

  void AddGame(const GameState& game, Winners winners);

  PageCache& cache_;
  absl::flat_hash_set<uint64_t> identities_;
  std::vector<FileEnd> ends_ = {{}};
  PagedArray<PlayedMove> plies_;  // Each of one game.
  size_t counted_files_ = 0;
  PagedArray<PlayedMove> counts_;
  uint64_t positions_ = 0;
};

}  // namespace sumito
