#include "coordinator/jobs/explore/round_planner.h"

#include <algorithm>
#include <array>
#include <map>
#include <queue>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_set.h"

namespace sumito {
namespace {

// How many games went from a node to each of its children, twin moves together.
std::map<uint32_t, uint32_t> GamesByChild(const OpeningGraph& graph, const GameArchive& games,
                                          uint32_t node) {
  const Position position = graph.PositionOf(graph.node(node));
  const MoveNamer namer(graph.rules(), position);
  const std::vector<PlayedMove> played = games.MovesFrom(namer.key());
  std::map<uint32_t, uint32_t> by_child;
  for (const Move move : graph.rules().LegalMoves(position)) {
    Position child = position;
    graph.rules().Play(child, move);
    const auto found = std::ranges::find(played, namer.NameOfMoveTo(child), &PlayedMove::move);
    if (found != played.end()) by_child[graph.Find(child).value_or(0)] += found->games;
  }
  return by_child;
}

}  // namespace

RoundPlanner::RoundPlanner(OpeningGraph& graph, const v1::ExploreSpec& run,
                           const std::bitset<256>& outdated)
    : graph_(graph),
      run_(run),
      outdated_(outdated),
      skeleton_(graph),
      values_(skeleton_, LeafValues::kScores) {
  if (run.stops_at_proofs()) proofs_.emplace(skeleton_);
  if (run.max_ply() > 0) paths_.emplace(skeleton_);
}

bool RoundPlanner::IsOutdated(uint32_t node) const {
  if (outdated_.none()) return false;
  const OpeningGraph::State state = graph_.state(node);
  return state.analysed() && !state.finished() && !skeleton_.IsWhole(state) &&
         outdated_[state.is_branch() ? graph_.node(node).analyst : state.analyst()];
}

void RoundPlanner::SearchAgain(Frontier::Options options, uint64_t count) {
  options.ply_cost = 1;
  const auto wanted = [&](uint32_t node, OpeningGraph::State /*state*/) {
    return IsOutdated(node) && !graph_.IsAwaited(node);
  };
  for (const uint32_t leaf : Frontier(skeleton_, values_, options).Cheapest(count, wanted))
    graph_.Queue(leaf);
}

bool RoundPlanner::CanDeepen(uint32_t node, OpeningGraph::State state) const {
  if (IsOutdated(node)) return !graph_.IsAwaited(node);
  if (paths_ && paths_->PlyOf(node) >= run_.max_ply()) return false;
  if (!state.is_branch()) return true;
  // An earlier run may have ended before it came to all the children.
  bool has_forgotten_child = false;
  graph_.ForEachEdge(graph_.branch(state.branch()), [&](OpeningGraph::Edge edge) {
    has_forgotten_child = has_forgotten_child ||
                          (!graph_.state(edge.child).analysed() && !graph_.IsAwaited(edge.child));
  });
  return has_forgotten_child;
}

void RoundPlanner::Deepen(std::span<const uint32_t> leaves, uint64_t until) {
  while (!leaves.empty() && graph_.queued() < until) {
    const size_t fresh =
        std::ranges::find_if(leaves, [&](uint32_t leaf) { return IsOutdated(leaf); }) -
        leaves.begin();
    fresh == 0 ? graph_.Queue(leaves[0]) : graph_.Expand(leaves.first(fresh), until);
    leaves = leaves.subspan(std::max<size_t>(1, fresh));
  }
}

bool RoundPlanner::DeepenLeaves(const Position& from, uint64_t wanted) {
  Frontier::Options options = {
      .from = graph_.Find(from).value_or(0),
      .ply_cost = static_cast<int>(run_.exhaustive() ? 4 * kWinScore : run_.breadth()),
      .proofs = proofs()};
  // A level position needs a proof for each side, which the usual order comes to in the end.
  if (const int value = values_.ValueOf(graph_.state(options.from), from.seat);
      run_.solve() && value != 0) {
    options.prover = value > 0 ? from.seat : from.seat ^ 1;
  }
  const Frontier frontier(skeleton_, values_, options);
  const uint64_t until = graph_.queued() + wanted;
  const uint64_t most = std::max<size_t>(64, graph_.cache().working_bytes() / 64);
  if (outdated_.any()) SearchAgain(options, std::min(most, wanted / 2 + 1));
  uint64_t taken = 0;
  // A leaf has many children, so a few are usually enough.
  for (uint64_t count = wanted / 12 + 1; taken < wanted && graph_.queued() < until; count *= 4) {
    count = std::min({count, most, wanted - taken});
    const std::vector<uint32_t> leaves = frontier.Cheapest(
        count, [&](uint32_t node, OpeningGraph::State state) { return CanDeepen(node, state); });
    Deepen(leaves, until);
    taken += leaves.size();
    if (leaves.size() < count) break;
  }
  return taken > 0;
}

// The games say where to go, so a line is expanded to its end without waiting for any result.
void RoundPlanner::FollowGames(const GameArchive& games, const Position& from, size_t ply,
                               uint64_t wanted) {
  const uint64_t until = graph_.queued() + wanted;
  // The most games first, and then the fewest plies.
  std::priority_queue<std::tuple<uint32_t, int64_t, uint32_t>> next;
  next.emplace(0, -static_cast<int64_t>(ply), graph_.Find(from).value_or(0));
  absl::flat_hash_set<uint32_t> visited;
  while (!next.empty() && graph_.queued() < until) {
    const int64_t depth = -std::get<1>(next.top());
    const uint32_t node = std::get<2>(next.top());
    next.pop();
    if ((run_.max_ply() > 0 && depth >= run_.max_ply()) || !visited.insert(node).second ||
        (proofs_ && proofs_->Of(graph_.state(node)).exists())) {
      continue;
    }
    graph_.Expand(std::array{node});
    graph_.ForEachEdge(graph_.branch(graph_.state(node).branch()), [&](OpeningGraph::Edge edge) {
      if (IsOutdated(edge.child)) graph_.Queue(edge.child);
    });
    for (const auto& [child, count] : GamesByChild(graph_, games, node))
      next.emplace(count, -(depth + 1), child);
  }
}

}  // namespace sumito
