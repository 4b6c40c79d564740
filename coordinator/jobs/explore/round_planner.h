// Choosing the positions that a tree analyses next.
#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <span>

#include "coordinator/jobs/explore/frontier.h"
#include "coordinator/jobs/explore/game_archive.h"
#include "coordinator/jobs/explore/graph/minimax.h"
#include "coordinator/jobs/explore/graph/proofs.h"
#include "coordinator/jobs/explore/graph/shortest_paths.h"
#include "sumito/v1/job.pb.h"

namespace sumito {

// Whether a run aims at a line, the imported games or a proof, and not at the whole tree.
inline bool IsFocused(const v1::ExploreSpec& run) {
  return run.has_line() || run.follow_games() || run.solve();
}

// Backs the graph's values up, and then adds to its queue by them. It is used once.
class RoundPlanner {
 public:
  // The leaves of the `outdated` analysts are searched again before they are expanded.
  RoundPlanner(OpeningGraph& graph, const v1::ExploreSpec& run, const std::bitset<256>& outdated);

  const Minimax& values() const { return values_; }
  // Null unless the run stops at proofs.
  const Proofs* proofs() const { return proofs_ ? &*proofs_ : nullptr; }

  // Each of these adds about `wanted` units under the position `from`, if there are so many.
  // This one returns whether it changed the graph, which expanding into transpositions does too.
  bool DeepenLeaves(const Position& from, uint64_t wanted);
  // `from` is `ply` moves from the root.
  void FollowGames(const GameArchive& games, const Position& from, size_t ply, uint64_t wanted);

 private:
  bool IsOutdated(uint32_t node) const;
  // Queues the outdated leaves of the lines that give least away, however deep they are.
  void SearchAgain(Frontier::Options options, uint64_t count);
  // Whether Deepen() would do anything.
  bool CanDeepen(uint32_t node, OpeningGraph::State state) const;
  void Deepen(std::span<const uint32_t> leaves, uint64_t until);

  OpeningGraph& graph_;
  const v1::ExploreSpec& run_;
  std::bitset<256> outdated_;
  Skeleton skeleton_;
  Minimax values_;
  std::optional<Proofs> proofs_;
  std::optional<ShortestPaths> paths_;
};

}  // namespace sumito
