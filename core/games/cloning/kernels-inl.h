// Move scoring and move counting for the cloning games.
// Compiled once for each SIMD level; see core/simd/dispatch.h.
#if defined(SUMITO_CORE_GAMES_CLONING_KERNELS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SUMITO_CORE_GAMES_CLONING_KERNELS_INL_H_
#undef SUMITO_CORE_GAMES_CLONING_KERNELS_INL_H_
#else
#define SUMITO_CORE_GAMES_CLONING_KERNELS_INL_H_
#endif

#include <array>
#include <cstdint>
#include <utility>

#include "core/games/cloning/cloning.h"
#include "core/search/move_picker-inl.h"
#include "core/search/options.h"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

// Conversions first. A clone adds a stone, and a jump leaves a hole beside the mover's stones.
template <typename G>
  requires(!G::kEjects)
HWY_INLINE void ScoreMoves(const typename G::Node& node, const SearchOptions& options,
                           MovePicker& picker) {
  using Board = typename G::Board;
  HWY_ALIGN_MAX std::array<int16_t, kCells> merits;  // Filled below.
  const Bitboard targets = Reach<typename G::Geometry>(node.own) & node.empty;
#if HWY_TARGET == HWY_AVX3_DL
  const hn::ScalableTag<int16_t> tag;
  const NeighbourCounts captures = CountNeighbours<Board>(node.other);
  for (size_t half = 0; half < 2; ++half) {
    auto merit = hn::Zero(tag);
    for (int digit = 0; digit < 4; ++digit) {
      const auto cells = static_cast<__mmask32>(captures.digits[digit] >> (32 * half));
      const auto worth = hn::Set(tag, static_cast<int16_t>(options.order_capture << digit));
      merit.raw = _mm512_mask_add_epi16(merit.raw, cells, merit.raw, worth.raw);
    }
    hn::Store(merit, tag, merits.data() + 32 * half);
  }
#else
  for (const int cell : Cells(targets)) {
    merits[cell] = static_cast<int16_t>(options.order_capture * Count(G::kNear[cell] & node.other));
  }
#endif
  picker.AddRow(kCloneRow, Grow<Board>(node.own) & targets, merits.data(), options.order_clone);
  for (const int source : Cells(node.own & Reach<typename G::Geometry>(targets))) {
    picker.AddRow(source, G::kFar[source] & targets, merits.data(),
                  -options.order_hole * Count(G::kNear[source] & node.own));
  }
}

// Perft. Positions two plies from the end wait in a queue, and then each takes a lane, in which
// its children are made one after another and their moves counted.
template <typename G>
class CloningPerft {
 public:
  static uint64_t Run(const Position& position, int depth) {
    CloningPerft perft(position.blocked_rule, kAllCells<Board> & ~position.blocked);
    perft.Descend(G::Root(position), depth);
    perft.Drain();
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
    if (++queued_ == kQueueSize) Drain();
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

  HWY_NOINLINE void Drain() {
    for (; queued_ % kBoardLanes != 0; ++queued_) own_[queued_] = other_[queued_] = 0;
    for (size_t i = 0; i < queued_; i += kBoardLanes) {
      CountGrandchildren(hn::Load(BoardTag(), &own_[i]), hn::Load(BoardTag(), &other_[i]));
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

  template <size_t... I>
  static HWY_INLINE Boards CountMoves(Boards own, Boards empty,
                                      std::index_sequence<I...> /*jumps*/) {
    LaneCounter counter;
    counter.Add(GrowLanes<Board>(own) & empty);
    (counter.Add(JumpsBy<Geometry::kJumps[I]>(own, empty)), ...);
    return counter.Total();
  }

  HWY_INLINE void CountGrandchildren(Boards own, Boards other) {
    const BoardTag tag;
    const Boards empty = hn::Xor3(Splat(playable_), own, other);
    const Boards beside = GrowLanes<Board>(own);
    Boards targets = (beside | FarLanes(own, beside)) & empty;
    if (const auto stuck = IsEmpty(targets); !hn::AllFalse(tag, stuck))
      CountSlowly(own, other, stuck, 2);
    Boards total = hn::Zero(tag);
    Boards target = total;
    Boards sources =
        total;  // Those still to try for `target`. The target itself stands for a clone.
    while (true) {
      const auto advance = IsEmpty(sources);
      target = hn::IfThenElse(advance, LowestCell(targets), target);
      const auto idle = IsEmpty(target);
      if (hn::AllTrue(tag, idle)) break;
      targets = hn::AndNot(target, targets);
      const Boards near = GrowLanes<Board>(target);
      const Boards jumpers = hn::AndNot(near, FarLanes(target, near)) & own;
      sources = hn::IfThenElse(advance, jumpers | (target & beside), sources);
      const Boards source = LowestCell(sources);
      sources ^= source;
      const Boards replier = hn::AndNot(near, other);
      const Boards left = (empty ^ target) | (source & own);
      const Boards replies =
          CountMoves(replier, left, std::make_index_sequence<Geometry::kJumps.size()>());
      total += hn::IfThenZeroElse(idle, replies);
      if (const auto stuck = hn::AndNot(idle, IsEmpty(replies));
          HWY_UNLIKELY(!hn::AllFalse(tag, stuck))) {
        CountSlowly(replier, hn::Xor3(Splat(playable_), replier, left), stuck, 1);
      }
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
