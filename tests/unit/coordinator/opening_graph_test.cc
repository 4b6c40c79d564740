#include "coordinator/jobs/explore/opening_graph.h"

#include <map>

#include "coordinator/jobs/explore/explore_job.h"
#include "coordinator/jobs/spec.h"
#include "core/search/searcher.h"
#include "tests/unit/support.h"

namespace sumito {
namespace {

std::vector<TreeNode> ExploreAll(const Rules& rules, const std::string& fen, uint32_t max_ply) {
  v1::JobSpec spec;
  spec.mutable_explore()->set_exhaustive(true);
  spec.mutable_explore()->set_max_ply(max_ply);
  spec.mutable_explore()->set_positions(1'000'000);
  spec.mutable_explore()->set_min_round(256);
  spec.set_lag(4096);
  const Variant variant = {&rules};
  ExploreJob job(spec, variant, *variant.Parse(fen));
  Random random(1);
  while (!job.HasAllUnits()) {
    v1::Batch task;
    job.Plan({job.folded(), job.folded() + 1}, task);
    const v1::Unit& unit = task.units(0);
    v1::UnitSummary result;
    result.mutable_analysis()->set_score(static_cast<int>(random.Below(2000)) - 1000);
    if (const MoveList moves = rules.LegalMoves(*variant.Parse(unit.start())); !moves.empty())
      result.mutable_analysis()->set_move(moves[0]);
    job.Fold(result);
    if (job.HasSlowWork()) job.RunSlowWork();
  }
  return *job.Tree();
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

TEST(OpeningGraph, SolvesSmallBoardsAsBruteForceDoes) {
  const Rules& rules = GameNamed("ataxx");
  std::set<int> outcomes;
  for (const std::string rows :
       {"-------/x2----/2o----", "-------/x3---/3o---", "x2----/1-1----/2o----",
        "x-1----/-------/1-o----", "x1-1---/-------/1-1o---"}) {
    const std::string fen = "-------/-------/-------/-------/" + rows + " x";
    const auto graph = Enumerate(rules, *rules.ParsePosition(fen), 1000);
    // Value iteration from 0 everywhere, at which endless play stays.
    std::map<std::string, int> values;
    for (bool changed = true; std::exchange(changed, false);) {
      for (const auto& [key, children] : graph) {
        const Position position = *rules.ParsePosition(key);
        int value = children.empty() ? PointsOf(rules.Judge(position), position.seat) / 30 - 1 : -1;
        for (const std::string& child : children) value = std::max(value, -values[child]);
        changed = std::exchange(values[key], value) != value || changed;
      }
    }
    const std::vector<TreeNode> nodes = ExploreAll(rules, fen, 0);
    ASSERT_EQ(nodes.size(), graph.size());
    for (const TreeNode& node : nodes) {
      const int expected = values[PlainKey(rules, node.ToPosition(*rules.ParsePosition(fen)))];
      ASSERT_EQ(node.value / (kMaxEvaluation + 1), expected) << fen;
      ASSERT_EQ(node.value == 0, expected == 0);
      outcomes.insert(expected);
    }
  }
  EXPECT_EQ(outcomes.size(), 3);
}

}  // namespace
}  // namespace sumito
