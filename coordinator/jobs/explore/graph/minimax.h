// Backing values up a graph that has cycles.
#pragma once

#include <cstdint>

#include "coordinator/jobs/explore/graph/skeleton.h"

namespace sumito {

// What a leaf is taken to be worth, unless its game is finished.
enum class LeafValues : uint8_t { kScores, kLevel, kFirstPlayerWins, kSecondPlayerWins };

// The value of every node, where play that never reaches a leaf is worth a draw.
class Minimax {
 public:
  Minimax(const Skeleton& skeleton, LeafValues leaves);

  // These two are for a whole branch. It has a best child only if its value is not 0, and comes
  // from a score or a finished game.
  int ValueOf(uint32_t branch) const { return entries_[branch].value; }
  uint32_t BestOf(uint32_t branch) const { return entries_[branch].best; }
  // For any analysed node, with `seat` to move.
  int ValueOf(OpeningGraph::State node, int seat) const {
    return skeleton_.IsWhole(node) ? ValueOf(node.branch()) : LeafValue(node, seat);
  }

  // The branches whose values are not 0, each after the children that its value depends on.
  const PagedArray<uint32_t>& settled() const { return settled_; }

 private:
  struct Entry {
    uint32_t best = 0;
    int16_t value = 0;
    uint16_t waiting = 0;
  };
  struct Offer;

  int LeafValue(OpeningGraph::State node, int seat) const {
    if (leaves_ == LeafValues::kScores || node.finished()) return skeleton_.graph().ScoreOf(node);
    return AssumedValue(seat);
  }
  int AssumedValue(int seat) const {
    if (leaves_ == LeafValues::kLevel) return 0;
    return (seat == 0) == (leaves_ == LeafValues::kFirstPlayerWins) ? 1 : -1;
  }
  Offer BestLeaf(uint32_t branch);
  // Returns whether that settles the parent.
  bool Tell(uint32_t parent, uint32_t child, int value);

  const Skeleton& skeleton_;
  LeafValues leaves_;
  PagedArray<Entry> entries_;
  PagedArray<uint32_t> settled_;
};

}  // namespace sumito
