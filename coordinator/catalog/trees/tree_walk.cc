#include "coordinator/catalog/trees/tree_walk.h"

#include <algorithm>
#include <cmath>
#include <queue>
#include <tuple>

#include "absl/container/flat_hash_set.h"
#include "core/rules/canonical.h"

namespace sumito {
namespace {

constexpr int kWalkPlyCost = 40;
// A move that half of the games have counts as giving this much away.
constexpr int kHalfOfGamesCost = 40;

struct WalkStep {
  int64_t cost = 0;
  size_t parent = 0;
  Move move = kNoMove;
  uint32_t ply = 0;
  Position position;

  // The cheapest is the greatest, and comes out of a queue first.
  bool operator<(const WalkStep& other) const {
    return std::tie(other.cost, other.parent, other.move) < std::tie(cost, parent, move);
  }
};

int WalkCost(const WalkStop& stop, const TreeMove& move) {
  int cost = move.node ? stop.moves[0].value() - move.value() : 2 * kWinScore;
  if (move.played.games > 0) {
    // One more, so that a single game does not run on for nothing.
    const double share = move.played.games / (stop.entry.Total().games + 1.0);
    cost = std::min(cost, static_cast<int>(-kHalfOfGamesCost * std::log2(share)));
  }
  return kWalkPlyCost + cost;
}

bool GoesOn(const TreeMove& move) {
  return move.played.games > 0 || (move.node && (move.node->expanded || move.node->size > 1));
}

}  // namespace

void WalkTree(const StoredTree& tree, const WalkOptions& options,
              absl::FunctionRef<void(const WalkStop&)> visit) {
  const Rules& rules = tree.rules();
  std::priority_queue<WalkStep> steps;
  steps.push({.position = tree.root()});
  absl::flat_hash_set<uint64_t> visited;
  const auto identity = [&](const Position& position) {
    return options.merge_images ? CanonicalKey(rules, position) : rules.Hash(position);
  };
  while (!steps.empty() && visited.size() < options.count) {
    const WalkStep step = steps.top();
    steps.pop();
    if (!visited.insert(identity(step.position)).second) continue;
    WalkStop stop = {visited.size() - 1, step.parent,   step.move,
                     step.ply,           step.position, tree.Find(step.position)};
    stop.moves = tree.MovesOf(stop.position, stop.entry);
    visit(stop);
    if (stop.ply + 1 == options.max_ply) continue;
    for (const TreeMove& move : stop.moves) {
      if (move.twin_of != kNoMove || !GoesOn(move) || move.played.games < options.min_games ||
          rules.Judge(move.child) != 0 || visited.contains(identity(move.child))) {
        continue;
      }
      steps.push(
          {step.cost + WalkCost(stop, move), stop.index, move.move, stop.ply + 1, move.child});
    }
  }
}

}  // namespace sumito
