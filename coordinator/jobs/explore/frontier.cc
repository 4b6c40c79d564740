#include "coordinator/jobs/explore/frontier.h"

#include <algorithm>
#include <compare>
#include <tuple>

#include "coordinator/jobs/paging/paged_queue.h"

namespace sumito {
namespace {

// A branch or a node, at the end of a line.
struct CostedLine {
  uint64_t cost = 0;
  uint32_t end = 0;

  auto operator<=>(const CostedLine&) const = default;
};

// Leaves the cheapest line to each end, and of those the cheapest `count`, in order.
void KeepCheapest(std::vector<CostedLine>& lines, size_t count) {
  std::ranges::sort(lines, {},
                    [](const CostedLine& line) { return std::tuple(line.end, line.cost); });
  lines.erase(std::ranges::unique(lines, {}, &CostedLine::end).begin(), lines.end());
  std::ranges::sort(lines);
  lines.resize(std::min(lines.size(), count));
}

}  // namespace

// Dijkstra's algorithm, over the branches alone.
Frontier::Frontier(const Skeleton& skeleton, const Minimax& values, const Options& options)
    : skeleton_(skeleton),
      values_(values),
      options_(options),
      costs_(skeleton.graph().cache(), skeleton.size()) {
  const OpeningGraph& graph = skeleton.graph();
  PagedQueue<CostedLine> queue(graph.cache());
  const auto reach = [&](uint32_t branch, uint64_t cost) {
    if (costs_[branch] != 0 && costs_[branch] <= cost) return;
    costs_.Set(branch, cost);
    queue.Push({cost, branch});
  };
  if (const OpeningGraph::State from = graph.state(options.from);
      skeleton.IsWhole(from) && IsOpen(from)) {
    reach(from.branch(), 1);
  }
  while (!queue.empty()) {
    const CostedLine line = queue.Pop();
    if (line.cost > costs_[line.end]) continue;
    const int seat = graph.branch(line.end).seat;
    skeleton.ForEachChild(line.end, [&](uint32_t child) {
      if (!skeleton.IsWhole(child) || !IsOpen(OpeningGraph::State::OfBranch(child, true))) return;
      if (const auto step =
              StepCost(line.end, seat, graph.branch(child).node, values.ValueOf(child)))
        reach(child, line.cost + *step);
    });
  }
}

std::optional<int> Frontier::StepCost(uint32_t branch, int seat, uint32_t child,
                                      int child_value) const {
  if (!options_.prover)
    return options_.ply_cost + std::max(0, values_.ValueOf(branch) - ValueFromChild(child_value));
  if (seat == *options_.prover && child != values_.BestOf(branch)) return std::nullopt;
  return options_.ply_cost;
}

std::vector<uint32_t> Frontier::Cheapest(
    size_t count, absl::FunctionRef<bool(uint32_t, OpeningGraph::State)> wanted) const {
  const OpeningGraph& graph = skeleton_.graph();
  if (const OpeningGraph::State from = graph.state(options_.from); !skeleton_.IsWhole(from)) {
    const bool taken = from.analysed() && IsOpen(from) && wanted(options_.from, from);
    return taken ? std::vector{options_.from} : std::vector<uint32_t>();
  }
  std::vector<CostedLine> lines;
  uint64_t dearest = UINT64_MAX;
  for (uint32_t number = 0; number < skeleton_.size(); ++number) {
    const uint64_t cost = costs_[number];
    if (cost == 0 || cost + options_.ply_cost > dearest) continue;
    const OpeningGraph::Branch branch = graph.branch(number);
    graph.ForEachEdge(branch, [&](OpeningGraph::Edge edge) {
      const OpeningGraph::State child = graph.state(edge.child);
      if (child.finished() || skeleton_.IsWhole(child)) return;
      const auto step = StepCost(number, branch.seat, edge.child, graph.ScoreOf(child));
      if (step && cost + *step <= dearest && wanted(edge.child, child))
        lines.push_back({cost + *step, edge.child});
    });
    if (lines.size() < 3 * count) continue;
    KeepCheapest(lines, count);
    if (lines.size() == count) dearest = lines.back().cost;
  }
  KeepCheapest(lines, count);
  std::vector<uint32_t> leaves(lines.size());
  std::ranges::transform(lines, leaves.begin(), &CostedLine::end);
  return leaves;
}

}  // namespace sumito
