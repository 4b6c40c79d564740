#include <map>
#include <set>
#include <sstream>

#include "tests/unit/study/grown_trees.h"

namespace sumito {
namespace {

std::vector<TreeNode> ExploreAll(const Rules& rules, const std::string& fen, uint32_t max_ply) {
  const auto job =
      NewTree(TreeSpec(rules.name(), fen, [&](auto& /*spec*/, v1::ExploreSpec& explore) {
        explore.set_exhaustive(true);
        explore.set_max_ply(max_ply);
      }));
  GrowSynthetically(*job);
  return NodesOf(*job);
}

// The least text of a position, without counters, over the symmetries that keep its blocked cells.
std::string PlainKey(const Rules& rules, Position position) {
  position.clock = position.move_number = 0;
  std::set<std::string> images;
  for (const Symmetry& symmetry : rules.grid().symmetries()) {
    if (Transform(symmetry, position.blocked) == position.blocked)
      images.insert(rules.FormatPosition(Transform(symmetry, position)));
  }
  return *images.begin();
}

// From each position within `plies` to those that it leads to.
std::map<std::string, std::set<std::string>> Enumerate(const Rules& rules, const Position& root,
                                                       int plies) {
  std::map<std::string, std::set<std::string>> graph = {{PlainKey(rules, root), {}}};
  for (std::vector<std::string> edge = {graph.begin()->first}; plies-- > 0 && !edge.empty();) {
    for (const std::string& key : std::exchange(edge, {})) {
      const Position position = *rules.ParsePosition(key);
      for (const Move move : rules.LegalMoves(position)) {
        Position child = position;
        rules.Play(child, move);
        const std::string& next = *graph[key].insert(PlainKey(rules, child)).first;
        if (graph.try_emplace(next).second) edge.push_back(next);
      }
    }
  }
  return graph;
}

TEST(OpeningGraph, ExhaustiveTreesHaveEveryDistinctPosition) {
  for (const Rules* rules : AllGames()) {
    if (rules->info().seats > 2) continue;
    const std::vector<TreeNode> nodes = ExploreAll(*rules, "", 3);
    EXPECT_EQ(nodes.size(), Enumerate(*rules, rules->DefaultStart(), 3).size()) << rules->name();
    EXPECT_EQ(std::ranges::max(nodes, {}, &TreeNode::size).size, nodes.size());
  }
}

std::string StoredBytes(Job& job) {
  const std::vector<TreeNode> nodes = NodesOf(job);
  return std::string(AsBytes<TreeNode>(nodes)) + ResultOfTree(job).SerializeAsString();
}

TEST(OpeningGraph, IsTheSameThroughASmallCache) {
  const TempFolder folder;
  const v1::JobSpec spec = TreeSpec("ataxx", "", [](auto& /*spec*/, v1::ExploreSpec& explore) {
    explore.set_positions(40'000);
    explore.set_max_ply(7);
    explore.set_cache_mb(1);
  });
  const auto in_memory = NewTree(spec);
  const auto paged = NewTree(spec, MakeScratchBeside(folder.path() + "/x"));
  GrowSynthetically(*in_memory);
  GrowSynthetically(*paged);
  EXPECT_TRUE(StoredBytes(*paged) == StoredBytes(*in_memory));
}

v1::JobSpec RandomRun(Random& random, uint64_t units) {
  return TreeSpec("ataxx", "x2o/4/4/o2x x", [&](v1::JobSpec& spec, v1::ExploreSpec& explore) {
    const uint32_t kind = random.Below(4);
    explore.set_positions(1 + random.Below(400) + (kind < 2 ? units : 0));
    explore.set_breadth(20 << random.Below(2));
    if (kind == 2) explore.set_line(std::array{"", "b4", "a4c2 a2"}[random.Below(3)]);
    if (kind == 3) explore.set_solve(true);
    spec.mutable_conditions()->mutable_limit()->set_nodes(kind < 2 ? 10 : 10 + random.Below(3));
  });
}

// Each run goes on from the last one's checkpoint, wherever that run stopped.
TEST(OpeningGraph, RunsFromCheckpointsEndAsTheWholeLogDoes) {
  Random random(6);
  for (int trial = 0; trial < 12; ++trial) {
    v1::JobSpec spec = TreeSpec("ataxx", "x2o/4/4/o2x x", [](auto& first, auto& explore) {
      first.mutable_conditions()->mutable_limit()->set_nodes(10);
      explore.set_positions(100);
    });
    auto job = NewTree(spec);
    for (int run = 0; run < 6; ++run) {
      GrowSynthetically(*job, job->folded() + 1 + random.Below(500));
      std::stringstream checkpoint;
      job->Save(checkpoint);
      const uint64_t units = job->folded();
      const bool holds = *KindOf(spec).extend(spec, RandomRun(random, units), units);
      job = NewTree(spec);
      holds ? job->Restore(checkpoint).IgnoreError() : GrowSynthetically(*job, units);
      ASSERT_EQ(job->folded(), units);
    }
    GrowSynthetically(*job);
    const auto whole = NewTree(spec);
    GrowSynthetically(*whole);
    ASSERT_TRUE(StoredBytes(*job) == StoredBytes(*whole)) << spec.explore().DebugString();
  }
}

}  // namespace
}  // namespace sumito
