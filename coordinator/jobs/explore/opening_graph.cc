#include "coordinator/jobs/explore/opening_graph.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <queue>

#include "coordinator/jobs/checkpoint.h"
#include "core/rules/canonical.h"
#include "core/search/searcher.h"

namespace sumito {

OpeningGraph::OpeningGraph(const Rules& rules, const Position& root) : rules_(rules), root_(root) {
  Add(root, 0);
}

uint32_t OpeningGraph::Add(const Position& position, uint16_t ply) {
  const Position canonical = Canonical(rules_, position);
  const auto [entry, added] = index_of_.try_emplace(KeyOfCanonical(canonical), nodes_.size());
  if (added) {
    const Winners winners = rules_.Judge(canonical);
    const int score =
        winners == 0 ? 0 : kWinScore * (PointsOf(winners, canonical.seat) / (kGamePoints / 2) - 1);
    nodes_.push_back({.black = canonical.pieces[0],
                      .white = canonical.pieces[1],
                      .key = entry->first,
                      .score = static_cast<int16_t>(score),
                      .ply = ply,
                      .seat = canonical.seat,
                      .ejected = {canonical.ejected[0], canonical.ejected[1]}});
    links_.emplace_back();
    finished_.push_back(winners != 0);
  }
  return entry->second;
}

void OpeningGraph::Expand(uint32_t index) {
  const Position position = PositionOf(index);
  std::vector<uint32_t> children;
  for (const Move move : rules_.LegalMoves(position)) {
    Position child = position;
    rules_.Play(child, move);
    children.push_back(Add(child, nodes_[index].ply + 1));
  }
  std::ranges::sort(children);
  children.erase(std::unique(children.begin(), children.end()), children.end());
  links_[index] = {static_cast<uint32_t>(edges_.size()), static_cast<uint32_t>(children.size()),
                   children.back()};
  edges_.insert(edges_.end(), children.begin(), children.end());
}

void OpeningGraph::Analyse(const v1::Analysis& analysis) {
  TreeNode& node = nodes_[analysed_];
  node.wins = static_cast<uint16_t>(analysis.wins());
  node.draws = static_cast<uint16_t>(analysis.draws());
  node.losses = static_cast<uint16_t>(analysis.losses());
  if (!finished_[analysed_]) {
    node.score = static_cast<int16_t>(analysis.score());
    Position next = PositionOf(analysed_);
    rules_.Play(next, static_cast<Move>(analysis.move()));
    node.best = CanonicalKey(rules_, next);
  }
  ++analysed_;
}

// Retrograde analysis, from the largest values down. A node is settled by its first child that is
// bad for the opponent, or by the last of its children if all are good for them. What is never
// settled can keep clear of every leaf that is bad for it, and so is level.
void OpeningGraph::BackUp() {
  std::vector<uint32_t> first_parent(analysed_ + 2);
  std::vector<uint32_t> waiting(analysed_);
  std::vector<std::vector<uint32_t>> by_size(kWinScore + 1);
  for (uint32_t i = 0; i < analysed_; ++i) {
    nodes_[i].expanded = IsInterior(i);
    nodes_[i].value = nodes_[i].expanded ? int16_t{0} : nodes_[i].score;
    if (!nodes_[i].expanded) {
      by_size[std::abs(nodes_[i].value)].push_back(i);
      continue;
    }
    waiting[i] = links_[i].count;
    for (const uint32_t child : ChildrenOf(i)) ++first_parent[child + 2];
  }
  std::partial_sum(first_parent.begin(), first_parent.end(), first_parent.begin());
  std::vector<uint32_t> parents(first_parent.back());
  for (uint32_t i = 0; i < analysed_; ++i) {
    for (const uint32_t child : ChildrenOf(i).first(waiting[i]))
      parents[first_parent[child + 1]++] = i;
  }
  for (int size = kWinScore; size > 0; --size) {
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way.
    for (size_t next = 0; next < by_size[size].size(); ++next) {
      const uint32_t child = by_size[size][next];
      for (uint32_t link = first_parent[child]; link < first_parent[child + 1]; ++link) {
        const uint32_t parent = parents[link];
        if (waiting[parent] == 0) continue;
        waiting[parent] = nodes_[child].value > 0 ? waiting[parent] - 1 : 0;
        if (waiting[parent] > 0) continue;
        nodes_[parent].value = static_cast<int16_t>(ValueFromChild(nodes_[child].value));
        nodes_[parent].best = nodes_[child].key;
        by_size[std::abs(nodes_[parent].value)].push_back(parent);
      }
    }
  }
  for (uint32_t i = 0; i < analysed_; ++i) {
    if (waiting[i] > 0)
      nodes_[i].best = nodes_[std::ranges::min(ChildrenOf(i), {}, [&](uint32_t child) {
                         return nodes_[child].value;
                       })].key;
  }
  Measure();
}

void OpeningGraph::Measure() {
  constexpr uint32_t kUnseen = std::numeric_limits<uint32_t>::max();
  std::vector<uint32_t> parent(nodes_.size(), kUnseen);
  std::vector<uint32_t> order = {0};
  parent[0] = 0;
  for (size_t next = 0; next < order.size(); ++next) {
    const uint32_t index = order[next];
    nodes_[index].size = index < analysed_ ? 1 : 0;
    for (const uint32_t child : ChildrenOf(index)) {
      if (parent[child] != kUnseen) continue;
      parent[child] = index;
      nodes_[child].ply = nodes_[index].ply + 1;
      order.push_back(child);
    }
  }
  for (size_t i = order.size(); i-- > 1;) nodes_[parent[order[i]]].size += nodes_[order[i]].size;
}

// Dijkstra's algorithm, which meets the leaves in order of cost.
std::vector<uint32_t> OpeningGraph::UrgentLeaves(int ply_cost, uint32_t max_ply,
                                                 size_t count) const {
  using Visit = std::pair<int64_t, uint32_t>;
  std::vector<int64_t> costs(analysed_, std::numeric_limits<int64_t>::max());
  std::priority_queue<Visit, std::vector<Visit>, std::greater<>> queue;
  if (analysed_ > 0) queue.emplace(costs[0] = 0, 0);
  std::vector<uint32_t> leaves;
  while (!queue.empty() && leaves.size() < count) {
    const auto [cost, index] = queue.top();
    queue.pop();
    if (cost > costs[index]) continue;
    const TreeNode& node = nodes_[index];
    if (links_[index].count == 0 && !finished_[index] && (max_ply == 0 || node.ply < max_ply))
      leaves.push_back(index);
    if (!node.expanded) continue;
    for (const uint32_t child : ChildrenOf(index)) {
      const int64_t further =
          cost + ply_cost + std::max(0, node.value - ValueFromChild(nodes_[child].value));
      if (further < costs[child]) queue.emplace(costs[child] = further, child);
    }
  }
  return leaves;
}

std::vector<TreeNode> OpeningGraph::Snapshot() {
  BackUp();
  std::vector<std::pair<uint64_t, uint32_t>> by_key(analysed_);
  for (uint32_t i = 0; i < analysed_; ++i) by_key[i] = {nodes_[i].key, i};
  std::ranges::sort(by_key);
  // Of the parents that are nearest the root, each node gets the one with the lowest key.
  std::vector<uint32_t> parents(nodes_.size());
  for (uint32_t place = 0; place < analysed_; ++place) {
    const TreeNode& node = nodes_[by_key[place].second];
    if (node.size == 1 && !node.expanded) continue;
    for (const uint32_t child : ChildrenOf(by_key[place].second)) {
      if (parents[child] == 0 && nodes_[child].ply == node.ply + 1) parents[child] = place + 1;
    }
  }
  std::vector<TreeNode> snapshot;
  snapshot.reserve(analysed_);
  for (const auto& [key, index] : by_key)
    snapshot.emplace_back(nodes_[index]).parent = parents[index];
  return snapshot;
}

void OpeningGraph::Transfer(Checkpoint& checkpoint) {
  checkpoint.Bytes(nodes_);
  checkpoint.Bytes(links_);
  checkpoint(finished_, edges_, analysed_);
  if (!checkpoint.is_restoring()) return;
  index_of_.reserve(nodes_.size());
  for (uint32_t i = 0; i < nodes_.size(); ++i) index_of_[nodes_[i].key] = i;
}

}  // namespace sumito
