// A growing opening tree. Transpositions make it a graph, which may have cycles.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "coordinator/jobs/paging/key_index.h"
#include "coordinator/jobs/paging/paged_array.h"
#include "core/rules/rules.h"
#include "sumito/v1/play.pb.h"

namespace sumito {

class Checkpoint;

// Nodes are numbered as they are added, from the root. One that has been linked to its children is
// a *branch*, and has a second number among those. Few nodes are, so whatever must be read at
// random is kept for branches alone, or is in four bytes.
class OpeningGraph {
 public:
  static constexpr uint64_t kMaxNodes = 1'000'000'000;

  // What a pass over the edges needs to know of a child.
  class State {
   public:
    State() = default;
    static State OfLeaf(int16_t score, bool finished, uint8_t analyst, bool analysed) {
      return State((analysed ? kAnalysed : 0) | (finished ? kFinished : 0) |
                   uint32_t{analyst} << 16 | static_cast<uint16_t>(score));
    }
    static State OfBranch(uint32_t branch, bool analysed) {
      return State(kBranch | (analysed ? kAnalysed : 0) | branch);
    }

    bool analysed() const { return (bits_ & kAnalysed) != 0; }
    bool is_branch() const { return (bits_ & kBranch) != 0; }
    bool finished() const { return (bits_ & (kBranch | kFinished)) == kFinished; }
    uint32_t branch() const { return bits_ & (kAnalysed - 1); }
    // These two are a leaf's.
    int16_t score() const { return static_cast<int16_t>(bits_); }
    uint8_t analyst() const { return static_cast<uint8_t>(bits_ >> 16); }

   private:
    static constexpr uint32_t kBranch = 1U << 31;
    static constexpr uint32_t kAnalysed = 1U << 30;
    static constexpr uint32_t kFinished = 1U << 29;

    explicit State(uint32_t bits) : bits_(bits) {}

    uint32_t bits_ = 0;
  };

  struct Node {
    Bitboard black = 0;  // In the canonical orientation.
    Bitboard white = 0;
    Move best = kNoMove;
    int16_t score = 0;
    uint16_t wins = 0;
    uint16_t draws = 0;
    uint16_t losses = 0;
    uint16_t analyst = 0;
    uint16_t seat = 0;
    std::array<uint8_t, 2> ejected{};
  };

  struct Branch {
    uint64_t key = 0;
    uint64_t first_edge = 0;
    uint32_t node = 0;
    uint16_t edges : 15 = 0;
    uint16_t seat : 1 = 0;
    int16_t score = 0;
  };

  struct Edge {
    uint32_t child : 31 = 0;
    uint32_t resets_clock : 1 = 0;
  };

  // The root is queued.
  OpeningGraph(const Rules& rules, const Position& root, PageCache& cache);

  const Rules& rules() const { return rules_; }
  PageCache& cache() const { return cache_; }
  size_t size() const { return nodes_.size(); }
  Node node(uint32_t index) const { return nodes_[index]; }
  State state(uint32_t index) const { return states_[index]; }
  Position PositionOf(const Node& node) const;
  std::optional<uint32_t> Find(const Position& position) const;

  size_t branches() const { return branches_.size(); }
  Branch branch(uint32_t number) const { return branches_[number]; }
  // In the order of the children's numbers.
  void ForEachEdge(const Branch& branch, auto visit) const {
    for (uint64_t i = 0; i < branch.edges; ++i) visit(edges_[branch.first_edge + i]);
  }
  // From its own search.
  int ScoreOf(State state) const {
    return state.is_branch() ? branches_[state.branch()].score : state.score();
  }

  // Unit u of the job analyses the node at place u of the queue.
  uint64_t queued() const { return queue_.size(); }
  uint32_t QueuedAt(uint64_t unit) const { return queue_[unit]; }
  // Whether it is queued, and its result is still to come.
  bool IsAwaited(uint32_t index) const { return awaited_[index] != 0; }
  // Does nothing if the node is awaited.
  void Queue(uint32_t index);
  void DropQueueFrom(uint64_t unit);

  // Links each node in turn to all its children, and queues those that are not analysed, until
  // queued() reaches `until`. No node may be finished, or be there twice.
  void Expand(std::span<const uint32_t> nodes, uint64_t until = UINT64_MAX);
  // Takes a unit's result. Returns whether its node had one already.
  bool Analyse(uint64_t unit, const v1::Analysis& analysis, uint8_t analyst);

  void Transfer(Checkpoint& checkpoint);

 private:
  // The children of some nodes, end to end.
  struct Brood {
    std::vector<Node> nodes;
    std::vector<uint64_t> keys;
    std::vector<bool> reset_clock;
    std::vector<uint32_t> ends;  // For each parent.
  };

  void Add(const Node& node);
  void AddChildren(uint32_t parent, Brood& brood) const;
  void Link(std::span<const uint32_t> parents, const Brood& brood);

  const Rules& rules_;
  Position root_;
  PageCache& cache_;
  PagedArray<Node> nodes_;
  PagedArray<State> states_;
  PagedArray<uint8_t> awaited_;
  PagedArray<Branch> branches_;
  PagedArray<Edge> edges_;
  PagedArray<uint32_t> queue_;
  KeyIndex index_;
};

}  // namespace sumito
