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

#include "core/games/cloning/cloning.h"
#include "core/games/cloning/landings-inl.h"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

// Positions two plies from the end wait in a queue, and then each takes a lane. Neighbours in the
// queue are siblings, with nearly the same moves, so all lanes play the same move at once. A
// child's moves are counted from its empty cells and from a map of where its stones can land, which
// is drawn again whenever a move converts any.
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
    const Bitboard targets = Reach<Geometry>(node.own) & node.empty;
    if (depth == 3 && node.clock + 2 < kClockLimit && targets != 0) {
      // By target, so that the positions in a vector differ in only a small part of the board.
      for (const int target : Cells(targets)) {
        if ((G::kNear[target] & node.own) != 0) Enqueue(G::Play(node, MakeMove(kCloneRow, target)));
        for (const int source : Cells(G::kFar[target] & node.own))
          Enqueue(G::Play(node, MakeMove(source, target)));
      }
      return;
    }
    MoveList moves;
    G::Generate(node, moves);
    for (const Move move : moves) Descend(G::Play(node, move), depth - 1);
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

  HWY_NOINLINE HWY_FLATTEN void CountQueued() {
    for (; queued_ % kBoardLanes != 0; ++queued_) own_[queued_] = other_[queued_] = 0;
    for (size_t first = 0; first < queued_; first += kBoardLanes) {
      const Boards repliers = hn::Load(BoardTag(), &other_[first]);
      if (MapperByStone<Geometry, 4, 2> sparse; sparse.SetStones(repliers)) {
        CountGrandchildren(first, sparse);
      } else if (MapperByStone<Geometry, 6, 3> few; few.SetStones(repliers)) {
        CountGrandchildren(first, few);
      } else {
        CountGrandchildren(first, MapperByDirection<Geometry>());
      }
    }
    queued_ = 0;
  }

  // The positions of one vector.
  struct Parents {
    Boards own;
    Boards other;
    Boards empty;
    Boards clones;
    Bitboard sources;  // The cells that are the mover's in any lane.
  };

  // Whether each stone reaches two empty cells. A move fills only one, so whatever it leaves of
  // them can still move.
  static HWY_INLINE bool IsRoomy(Boards stones, Boards empty) {
    const auto reach = [](Boards cells) HWY_ATTR {
      const Boards near = GrowLanes<Board>(cells);
      return near | FarLanes<Geometry>(cells, near);
    };
    const Boards half = empty & Splat(0x5555555555555555);
    return hn::AllTrue(BoardTag(), IsEmpty(hn::AndNot(reach(half) & reach(empty ^ half), stones)));
  }

  // A move leaves empty the cells that both its source and its target do. Each of those is worked
  // out once, and is no cell at all in a lane that does not allow the move.
  static HWY_INLINE Boards EmptyAfterLeaving(const Parents& parents, int source) {
    const Boards cell = Splat(Bit(source));
    return hn::IfThenElseZero(hn::TestBit(parents.own, cell), parents.empty | cell);
  }

  static HWY_INLINE Boards FreeAfterLanding(Boards free, Boards targets, int target) {
    const Boards cell = Splat(Bit(target));
    return hn::IfThenElseZero(hn::TestBit(targets, cell), hn::AndNot(cell, free));
  }

  // The replies to the moves to `targets`, which convert nothing.
  HWY_INLINE Boards CountAfterQuietMoves(const Parents& parents, const auto& landings,
                                         Bitboard targets) {
    Boards total = Splat(0);
    for (const int target : Cells(Grow<Board>(parents.sources) & targets))
      total += landings.CountMoves(FreeAfterLanding(parents.empty, parents.clones, target));
    for (const int target : Cells(targets))
      by_cell_[target].landed = FreeAfterLanding(Splat(playable_), parents.empty, target);
    for (const int source : Cells(parents.sources)) {
      const Boards left = by_cell_[source].left = EmptyAfterLeaving(parents, source);
      for (const int target : Cells(G::kFar[source] & targets))
        total += landings.CountMoves(left & by_cell_[target].landed);
    }
    return total;
  }

  // The replies to the moves to `target`, which may convert stones.
  template <bool Roomy, typename Mapper>
  HWY_INLINE Boards CountAfterMovesTo(const Parents& parents, const Mapper& mapper, int target) {
    const Boards replier = hn::AndNot(Splat(G::kNear[target]), parents.other);
    const auto landings = mapper.Map(replier);
    // Only where the replier has nowhere else to land can it be left without a move.
    const Boards cell = Splat(Bit(target));
    const bool cramped =
        !Roomy &&
        !hn::AllFalse(BoardTag(), IsEmpty(hn::AndNot(cell, parents.empty) & landings.Any()));
    const auto count = [&](Boards empty, Boards targets, Bitboard source) HWY_ATTR {
      const Boards replies = landings.CountMoves(empty);
      if (HWY_UNLIKELY(cramped)) {
        const auto allowed =
            hn::And(hn::TestBit(targets, cell), IsEmpty(hn::AndNot(parents.own, Splat(source))));
        CountSlowly(replier, hn::Xor3(Splat(playable_), replier, empty),
                    hn::And(allowed, IsEmpty(replies)), 1);
      }
      return replies;
    };
    Boards total = Splat(0);
    if ((G::kNear[target] & parents.sources) != 0)
      total = count(FreeAfterLanding(parents.empty, parents.clones, target), parents.clones, 0);
    const Boards landed = FreeAfterLanding(Splat(playable_), parents.empty, target);
    for (const int source : Cells(G::kFar[target] & parents.sources))
      total += count(by_cell_[source].left & landed, parents.empty, Bit(source));
    return total;
  }

  // For the vector of positions from `first` on.
  template <typename Mapper>
  HWY_INLINE void CountGrandchildren(size_t first, const Mapper& mapper) {
    const BoardTag tag;
    Boards own = hn::Load(tag, &own_[first]);
    const Boards other = hn::Load(tag, &other_[first]);
    const Boards empty = hn::Xor3(Splat(playable_), own, other);
    const auto landings = mapper.Map(other);
    // With two cells to land on, the replier still has a move after any quiet one.
    const Boards room = landings.Any() & empty;
    const Boards near = GrowLanes<Board>(own);
    const Boards reach = near | FarLanes<Geometry>(own, near);
    const auto rare = hn::Or(IsEmpty(room ^ LowestCell(room)), IsEmpty(reach & empty));
    if (!hn::AllFalse(tag, rare)) CountSlowly(own, other, rare, 2);
    own = hn::IfThenZeroElse(rare, own);

    Parents parents = {own, other, empty, hn::IfThenZeroElse(rare, near & empty), 0};
    Bitboard repliers = 0;
    Bitboard taken = playable_;
    for (size_t i = first; i < first + kBoardLanes; ++i) {
      parents.sources |= own_[i];
      repliers |= other_[i];
      taken &= own_[i] | other_[i];
    }
    const Bitboard targets = Reach<Geometry>(parents.sources) & playable_ & ~taken;
    const Bitboard contact = Grow<Board>(repliers);
    Boards total = CountAfterQuietMoves(parents, landings, targets & ~contact);
    if (IsRoomy(other, empty)) {
      for (const int target : Cells(targets & contact))
        total += CountAfterMovesTo<true>(parents, mapper, target);
    } else {
      for (const int target : Cells(targets & contact))
        total += CountAfterMovesTo<false>(parents, mapper, target);
    }
    nodes_ += hn::GetLane(hn::SumOfLanes(tag, total));
  }

  HWY_ALIGN_MAX std::array<Bitboard, kQueueSize> own_{};
  HWY_ALIGN_MAX std::array<Bitboard, kQueueSize> other_{};
  struct CellEffects {
    Boards left;
    Boards landed;
  };
  std::array<CellEffects, kCells> by_cell_;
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
