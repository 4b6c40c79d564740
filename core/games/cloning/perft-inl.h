// Move counting for the cloning games.
// Compiled once for each SIMD level; see core/simd/dispatch.h.
#if defined(SUMITO_CORE_GAMES_CLONING_PERFT_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SUMITO_CORE_GAMES_CLONING_PERFT_INL_H_
#undef SUMITO_CORE_GAMES_CLONING_PERFT_INL_H_
#else
#define SUMITO_CORE_GAMES_CLONING_PERFT_INL_H_
#endif

#include <array>
#include <type_traits>
#include <utility>

#include "core/games/cloning/cloning.h"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

// Positions two plies from the end wait in a queue, and then each takes a lane, in which
// its children are made one after another and their moves counted.
template <typename G>
class CloningPerft {
 public:
  static uint64_t Run(const Position& position, int depth) {
    CloningPerft perft(position.blocked_rule, kAllCells<Board> & ~position.blocked);
    perft.Descend(G::Root(position), depth);
    perft.CountQueued();
    return perft.nodes_;
  }

 private:
  using Geometry = typename G::Geometry;
  using Board = typename G::Board;
  using Node = typename G::Node;
  static constexpr size_t kQueueSize = 256;

  CloningPerft(BlockedRule rule, Bitboard playable) : rule_(rule), playable_(playable) {}

  HWY_FLATTEN void Descend(const Node& node, int depth) {
    if (depth == 0) {
      ++nodes_;
      return;
    }
    if (G::Judge(node) != Verdict::kOngoing) return;
    MoveList moves;
    G::Generate(node, moves);
    if (depth == 3 && node.clock + 2 < kClockLimit) {
      for (const Move move : moves) Enqueue(G::Play(node, move));
    } else {
      for (const Move move : moves) Descend(G::Play(node, move), depth - 1);
    }
  }

  HWY_INLINE void Enqueue(const Node& node) {
    own_[queued_] = node.own;
    other_[queued_] = node.other;
    if (++queued_ == kQueueSize) CountQueued();
  }

  // For the rare position that is finished or must pass.
  HWY_NOINLINE void CountSlowly(Boards own, Boards other, hn::Mask<BoardTag> lanes, int depth) {
    std::array<Bitboard, kBoardLanes> owns{};
    std::array<Bitboard, kBoardLanes> others{};
    hn::StoreU(hn::IfThenElseZero(lanes, own), BoardTag(), owns.data());
    hn::StoreU(other, BoardTag(), others.data());
    for (size_t i = 0; i < kBoardLanes; ++i) {
      if (owns[i] != 0)
        Descend({owns[i], others[i], playable_ ^ owns[i] ^ others[i], 0, rule_}, depth);
    }
  }

  HWY_NOINLINE void CountQueued() {
    for (; queued_ % kBoardLanes != 0; ++queued_) own_[queued_] = other_[queued_] = 0;
    for (size_t i = 0; i < queued_; i += kBoardLanes) {
      const Boards own = hn::Load(BoardTag(), &own_[i]);
      const Boards other = hn::Load(BoardTag(), &other_[i]);
      if (JumpsByStone few; few.SetStones(other)) {
        CountGrandchildren(own, other, few);
      } else {
        CountGrandchildren(own, other, JumpsByDirection());
      }
    }
    queued_ = 0;
  }

  // The cells a jump away from `cells`, given `near` = GrowLanes(cells), and perhaps some of
  // `near`.
  static HWY_INLINE Boards FarLanes(Boards cells, Boards near) {
    if constexpr (Geometry::kJumpsWholeRing) return GrowLanes<Board>(near);
    return PullAnyLanes<Board, Geometry::kJumps>(cells);
  }

  // The jumps by `Step`. On a square board the shifts by row and by column are shared among steps.
  template <Point Step>
  static HWY_INLINE Boards JumpsBy(Boards own, Boards empty) {
    if constexpr (Board::kHexagonal) return PullLanes<Board, Step>(own) & empty;
    return PullLanes<Board, Point{0, Step.column}>(own) &
           ShiftLanes<Board, Point{Step.row, 0}>(empty);
  }

  // The cells that a jump from `cell`, one in each lane, could land on.
  static HWY_INLINE Boards JumpTargets(Boards cell) {
    const Boards near = GrowLanes<Board>(cell);
    return hn::AndNot(near, FarLanes(cell, near));
  }

  // Counts jumps a direction at a time, at the same cost for any number of stones.
  struct JumpsByDirection {
    HWY_INLINE void Count(Boards own, Boards empty, LaneCounter& counter) const {
      Count(own, empty, counter, std::make_index_sequence<Geometry::kJumps.size()>());
    }

    template <size_t... I>
    static HWY_INLINE void Count(Boards own, Boards empty, LaneCounter& counter,
                                 std::index_sequence<I...> /*jumps*/) {
      (counter.Add(JumpsBy<Geometry::kJumps[I]>(own, empty)), ...);
    }
  };

  // Counts jumps a stone at a time, for any subset of a few stones.
  class JumpsByStone {
   public:
    // Returns false if going by direction would be cheaper.
    HWY_INLINE bool SetStones(Boards stones) {
      for (size_ = 0; !hn::AllTrue(BoardTag(), IsEmpty(stones)); ++size_) {
        if (size_ == kCapacity) return false;
        stones_[size_] = LowestCell(stones);
        targets_[size_] = JumpTargets(stones_[size_]);
        stones ^= stones_[size_];
      }
      return true;
    }

    HWY_INLINE void Count(Boards own, Boards empty, LaneCounter& counter) const {
      for (size_t i = 0; i < size_; ++i)
        counter.Add(hn::IfThenElseZero(hn::TestBit(own, stones_[i]), targets_[i] & empty));
    }

   private:
    static constexpr size_t kCapacity = Geometry::kJumps.size() * 3 / 4;

    std::array<Boards, kCapacity> stones_;
    std::array<Boards, kCapacity> targets_;
    size_t size_ = 0;
  };

  // Makes the move to each of `targets` in turn, and counts the replies. `empty` has the cell that
  // a jump leaves.
  template <typename Jumps>
  HWY_INLINE Boards CountReplies(Boards targets, Boards other, Boards empty, const Jumps& jumps) {
    const BoardTag tag;
    Boards total = hn::Zero(tag);
    for (auto idle = IsEmpty(targets); !hn::AllTrue(tag, idle); idle = IsEmpty(targets)) {
      const Boards target = LowestCell(targets);
      targets ^= target;
      const Boards replier = hn::AndNot(GrowLanes<Board>(target), other);
      const Boards left = empty ^ target;
      LaneCounter counter;
      counter.Add(GrowLanes<Board>(replier) & left);
      jumps.Count(replier, left, counter);
      const Boards replies = counter.Total();
      total += hn::IfThenZeroElse(idle, replies);
      if (const auto stuck = hn::AndNot(idle, IsEmpty(replies));
          HWY_UNLIKELY(!hn::AllFalse(tag, stuck))) {
        CountSlowly(replier, hn::Xor3(Splat(playable_), replier, left), stuck, 1);
      }
    }
    return total;
  }

  // Neighbours in the queue are siblings, with nearly the same stones to move, so the lanes stay
  // in step.
  template <typename Jumps>
  HWY_INLINE void CountGrandchildren(Boards own, Boards other, const Jumps& jumps) {
    const BoardTag tag;
    const Boards empty = hn::Xor3(Splat(playable_), own, other);
    const Boards clones = GrowLanes<Board>(own) & empty;
    Boards sources = own & FarLanes(empty, GrowLanes<Board>(empty));
    if (const auto stuck = IsEmpty(clones | sources); !hn::AllFalse(tag, stuck))
      CountSlowly(own, other, stuck, 2);
    Boards total = CountReplies(clones, other, empty, jumps);
    while (!hn::AllTrue(tag, IsEmpty(sources))) {
      const Boards source = LowestCell(sources);
      sources ^= source;
      total += CountReplies(JumpTargets(source) & empty, other, empty | source, jumps);
    }
    nodes_ += hn::GetLane(hn::SumOfLanes(tag, total));
  }

  HWY_ALIGN_MAX std::array<Bitboard, kQueueSize> own_{};
  HWY_ALIGN_MAX std::array<Bitboard, kQueueSize> other_{};
  size_t queued_ = 0;
  uint64_t nodes_ = 0;
  BlockedRule rule_;
  Bitboard playable_;
};

template <typename Geometry>
uint64_t PerftOf(std::type_identity<Cloning<Geometry>> /*game*/, const Position& position,
                 int depth) {
  return CloningPerft<Cloning<Geometry>>::Run(position, depth);
}

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
