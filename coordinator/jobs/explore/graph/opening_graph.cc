#include "coordinator/jobs/explore/graph/opening_graph.h"

#include <algorithm>

#include "coordinator/jobs/checkpoint.h"
#include "coordinator/jobs/trees/tree_node.h"
#include "core/rules/canonical.h"

namespace sumito {
namespace {

OpeningGraph::Node GraphNodeOf(const Position& canonical) {
  return {.black = canonical.pieces[0],
          .white = canonical.pieces[1],
          .seat = canonical.seat,
          .ejected = {canonical.ejected[0], canonical.ejected[1]}};
}

}  // namespace

OpeningGraph::OpeningGraph(const Rules& rules, const Position& root, PageCache& cache)
    : rules_(rules),
      root_(root),
      cache_(cache),
      nodes_(cache),
      states_(cache),
      awaited_(cache),
      branches_(cache),
      edges_(cache),
      queue_(cache),
      index_(cache) {
  const Position canonical = Canonical(rules, root);
  index_.FindOrAdd(KeyOfCanonical(canonical), 0);
  Add(GraphNodeOf(canonical));
  Queue(0);
}

Position OpeningGraph::PositionOf(const Node& node) const {
  return {.pieces = {node.black, node.white},
          .blocked = root_.blocked,
          .ejected = {node.ejected[0], node.ejected[1]},
          .seat = static_cast<uint8_t>(node.seat),
          .blocked_rule = root_.blocked_rule};
}

std::optional<uint32_t> OpeningGraph::Find(const Position& position) const {
  return index_.Find(CanonicalKey(rules_, position));
}

void OpeningGraph::Add(const Node& node) {
  const Winners winners = rules_.Judge(PositionOf(node));
  Node added = node;
  if (winners != 0) added.score = FinalScore(winners, node.seat);
  nodes_.Append(added);
  states_.Append(State::OfLeaf(added.score, winners != 0, 0, /*analysed=*/false));
  awaited_.Append(0);
}

void OpeningGraph::Queue(uint32_t index) {
  if (IsAwaited(index)) return;
  awaited_.Set(index, 1);
  queue_.Append(index);
}

void OpeningGraph::DropQueueFrom(uint64_t unit) {
  for (uint64_t i = unit; i < queue_.size(); ++i) awaited_.Set(queue_[i], 0);
  queue_.Resize(unit);
}

// A child adds at most one to the queue, so a brood never goes on past the node that fills it.
void OpeningGraph::Expand(std::span<const uint32_t> nodes, uint64_t until) {
  const size_t most = std::max<size_t>(1, cache_.working_bytes() / 64);
  while (!nodes.empty() && queued() < until) {
    Brood brood;
    for (size_t expected = 0;
         brood.ends.size() < nodes.size() && expected < std::min(most, until - queued());) {
      const uint32_t parent = nodes[brood.ends.size()];
      const size_t before = brood.nodes.size();
      const State known = states_[parent];
      if (!known.is_branch()) AddChildren(parent, brood);
      expected += known.is_branch() ? branch(known.branch()).edges : brood.nodes.size() - before;
      brood.ends.push_back(static_cast<uint32_t>(brood.nodes.size()));
    }
    Link(nodes.first(brood.ends.size()), brood);
    nodes = nodes.subspan(brood.ends.size());
  }
}

void OpeningGraph::AddChildren(uint32_t parent, Brood& brood) const {
  const Position position = PositionOf(nodes_[parent]);
  for (const Move move : rules_.LegalMoves(position)) {
    Position child = position;
    rules_.Play(child, move);
    brood.reset_clock.push_back(child.clock == 0);
    child = Canonical(rules_, child);
    brood.nodes.push_back(GraphNodeOf(child));
    brood.keys.push_back(KeyOfCanonical(child));
  }
}

void OpeningGraph::Link(std::span<const uint32_t> parents, const Brood& brood) {
  const std::vector<uint32_t> settled = index_.FindSettled(brood.keys);
  const auto child_of = [](Edge edge) -> uint32_t { return edge.child; };
  std::vector<Edge> edges;
  for (size_t i = 0, next = 0; i < parents.size(); ++i) {
    for (edges.clear(); next < brood.ends[i]; ++next) {
      const uint32_t child =
          settled[next] != KeyIndex::kAbsent
              ? settled[next]
              : index_.FindOrAdd(brood.keys[next], static_cast<uint32_t>(size()));
      if (child == size()) Add(brood.nodes[next]);
      edges.push_back({child, brood.reset_clock[next] ? 1U : 0U});
    }
    if (!edges.empty()) {
      std::ranges::sort(edges, {}, child_of);
      edges.erase(std::ranges::unique(edges, {}, child_of).begin(), edges.end());
      const Node node = nodes_[parents[i]];
      states_.Set(parents[i], State::OfBranch(static_cast<uint32_t>(branches()),
                                              states_[parents[i]].analysed()));
      branches_.Append({KeyOfCanonical(PositionOf(node)), edges_.size(), parents[i],
                        static_cast<uint16_t>(edges.size()), node.seat, node.score});
      for (const Edge edge : edges) edges_.Append(edge);
    }
    ForEachEdge(branch(states_[parents[i]].branch()), [&](Edge edge) {
      if (!states_[edge.child].analysed()) Queue(edge.child);
    });
  }
}

bool OpeningGraph::Analyse(uint64_t unit, const v1::Analysis& analysis, uint8_t analyst) {
  const uint32_t index = queue_[unit];
  const State before = states_[index];
  Node node = nodes_[index];
  if (analysis.wins() + analysis.draws() + analysis.losses() > 0) {
    node.wins = static_cast<uint16_t>(analysis.wins());
    node.draws = static_cast<uint16_t>(analysis.draws());
    node.losses = static_cast<uint16_t>(analysis.losses());
  }
  node.analyst = analyst;
  if (!before.finished()) {
    node.score = static_cast<int16_t>(analysis.score());
    node.best = static_cast<Move>(analysis.move());
  }
  nodes_.Set(index, node);
  awaited_.Set(index, 0);
  if (before.is_branch()) {
    branches_.Change(before.branch(), [&](Branch& changed) { changed.score = node.score; });
    states_.Set(index, State::OfBranch(before.branch(), /*analysed=*/true));
  } else {
    states_.Set(index, State::OfLeaf(node.score, before.finished(), analyst, /*analysed=*/true));
  }
  return before.analysed();
}

void OpeningGraph::Transfer(Checkpoint& checkpoint) {
  nodes_.TransferPages(checkpoint);
  states_.TransferPages(checkpoint);
  awaited_.TransferPages(checkpoint);
  branches_.TransferPages(checkpoint);
  edges_.TransferPages(checkpoint);
  queue_.TransferPages(checkpoint);
  if (!checkpoint.is_restoring()) return;
  for (uint32_t i = 1; i < size(); ++i) {
    index_.FindOrAdd(KeyOfCanonical(PositionOf(nodes_[i])), i);
    index_.Settle();
  }
}

}  // namespace sumito
