// Move counting for Abalone.
// Compiled once for each SIMD level; see core/simd/dispatch.h.
#if defined(SUMITO_CORE_GAMES_ABALONE_PERFT_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SUMITO_CORE_GAMES_ABALONE_PERFT_INL_H_
#undef SUMITO_CORE_GAMES_ABALONE_PERFT_INL_H_
#else
#define SUMITO_CORE_GAMES_ABALONE_PERFT_INL_H_
#endif

#include <algorithm>
#include <array>
#include <cstring>
#include <type_traits>
#include <utility>

#include "core/games/abalone/abalone.h"
#include "core/games/abalone/team_abalone.h"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

// Counts the moves of the positions given to it, a vector of them at a time. Where `Passes`, a seat
// may have partners and has a pass when it has nothing else.
template <bool Passes>
class AbaloneMoveCounter {
 public:
  HWY_INLINE void Add(const abalone::Marbles& marbles) {
    if (Passes) own_[queued_] = marbles.own;
    friends_[queued_] = marbles.friends;
    enemies_[queued_] = marbles.enemies;
    if (++queued_ == kQueueSize) CountQueued();
  }

  // Adds the position after each move of a two-player game, unless the move wins.
  HWY_INLINE void AddChildren(const Abalone::Node& node) {
    if (queued_ + kMaxMoves > kQueueSize) CountQueued();
    size_t queued = queued_;
    const abalone::Marbles marbles = {node.own, node.own, node.other};
    abalone::ForEachPushRow(marbles, Children<true>{*this, node, queued});
    abalone::ForEachQuietRow(marbles, Children<false>{*this, node, queued});
    queued_ = queued;
  }

  uint64_t Finish() {
    const size_t padding = -queued_ % kBoardLanes;
    for (size_t i = 0; i < padding; ++i) Add({});
    CountQueued();
    return moves_ - (Passes ? padding : 0);
  }

 private:
  static constexpr size_t kQueueSize = 512 + kMaxMoves;

  // Queues the positions after the rows that the move generator visits.
  template <bool Pushes>
  struct Children {
    AbaloneMoveCounter& counter;
    const Abalone::Node node;
    size_t& queued;

    void operator()(int row, Bitboard cells) const {
#if HWY_TARGET == HWY_AVX3_DL
      if constexpr (!Pushes) return AddInLanes(kQuietChanges[row], cells);
#endif
      const bool last_marble = Pushes && node.own_ejected + 1 == abalone::kEjectionsToWin;
      for (const int cell : Cells(cells)) {
        const abalone::Effect& e = abalone::kEffects[MakeMove(row, cell)];
        if (last_marble && e.Ejects()) continue;
        counter.friends_[queued] = Pushes ? node.other ^ e.pushed ^ e.pushed_after : node.other;
        counter.enemies_[queued++] = node.own ^ e.group ^ e.group_after;
      }
    }

#if HWY_TARGET == HWY_AVX3_DL
    // A row's moves differ only by a rotation. Rows seldom fill a vector, so the loop is predicted.
    HWY_INLINE void AddInLanes(Bitboard change, Bitboard cells) const {
      const BoardTag tag;
      __m512i listed =
          _mm512_maskz_compress_epi8(cells, hn::Iota(hn::ScalableTag<uint8_t>(), 0).raw);
      size_t at = queued;
      queued += Count(cells);
      do {
        const __m512i cell = _mm512_cvtepu8_epi64(_mm512_castsi512_si128(listed));
        const Boards moved{_mm512_shldv_epi64(Splat(change).raw,
                                              Splat(change << (64 - HexBoard::kWrap)).raw, cell)};
        hn::StoreU(Splat(node.other), tag, &counter.friends_[at]);
        hn::StoreU(Splat(node.own) ^ (moved & Splat(kAllCells<HexBoard>)), tag,
                   &counter.enemies_[at]);
        listed = _mm512_alignr_epi64(listed, listed, 1);
        at += kBoardLanes;
      } while (at < queued);
    }
#endif
  };

  // By row: the cells that a move from cell 0 empties or fills, if it pushes nothing.
  static constexpr std::array<Bitboard, abalone::kRows> kQuietChanges = [] {
    std::array<Bitboard, abalone::kRows> changes{};
    for (int row = 0; row < abalone::kRows; ++row) {
      const int direction = abalone::DirectionOf(MakeMove(row, 0));
      const abalone::Kind kind = abalone::KindOf(MakeMove(row, 0));
      for (int i = 0; i < abalone::kGroupSize[kind]; ++i) {
        const Point from = abalone::AxisOf(direction, kind) * i;
        changes[row] ^=
            Bit(HexBoard::Offset(from)) ^ Bit(HexBoard::Offset(from + abalone::StepOf(direction)));
      }
    }
    return changes;
  }();

  template <int Direction>
  static HWY_INLINE Boards Behind(Boards cells) {
    return PullLanes<HexBoard, abalone::StepOf(Direction)>(cells);
  }

  template <int Axis>
  static HWY_INLINE void CountSideways(Boards own, Boards free, LaneCounter& counter) {
    Boards pairs = free & Behind<Axis>(free);
    Boards triples = free & Behind<Axis>(pairs);
    if constexpr (Passes) {
      const Boards with_own = own | Behind<Axis>(own);
      pairs &= with_own;
      triples &= own | Behind<Axis>(with_own);
    }
    counter.Add(pairs);
    counter.Add(triples);
  }

  // A marble is the rear of at most one move along the line, so one set holds them all.
  template <int D>
  static HWY_INLINE void CountDirection(Boards own, Boards friends, Boards enemies,
                                        LaneCounter& counter) {
    const Boards room = Behind<D>(hn::AndNot(friends | enemies, Splat(kAllCells<HexBoard>)));
    const Boards free = friends & room;
    const Boards one = enemies & (room | Splat(~kCanStep<HexBoard, abalone::StepOf(D)>));
    const Boards against_one = friends & Behind<D>(one);
    const Boards against_two = friends & Behind<D>(enemies & Behind<D>(one));
    const Boards two = friends & Behind<D>(free | against_one);
    const Boards three = Behind<D>(two | (friends & Behind<D>(against_two)));
    counter.Add(own & hn::Or3(free, two, three));
    CountSideways<D + 1>(own, free, counter);
    CountSideways<D + abalone::kDirections - 1>(own, free, counter);
  }

  template <int... D>
  static HWY_INLINE Boards CountMoves(Boards own, Boards friends, Boards enemies,
                                      std::integer_sequence<int, D...> /*directions*/) {
    LaneCounter counter;
    (CountDirection<D>(own, friends, enemies, counter), ...);
    return counter.Total();
  }

  HWY_NOINLINE void CountQueued() {
    const BoardTag tag;
    Boards total = hn::Zero(tag);
    const size_t kept = queued_ % kBoardLanes;  // Too few to fill a vector.
    const size_t end = queued_ - kept;
    for (size_t i = 0; i < end; i += kBoardLanes) {
      const Boards friends = hn::Load(tag, &friends_[i]);
      const Boards moves = CountMoves(Passes ? hn::Load(tag, &own_[i]) : friends, friends,
                                      hn::Load(tag, &enemies_[i]),
                                      std::make_integer_sequence<int, abalone::kDirections>());
      total += Passes ? hn::IfThenElse(IsEmpty(moves), Splat(1), moves) : moves;
    }
    moves_ += hn::GetLane(hn::SumOfLanes(tag, total));
    for (auto* queue : {&own_, &friends_, &enemies_})
      std::memmove(queue->data(), queue->data() + end, kept * sizeof(Bitboard));
    queued_ = kept;
  }

  HWY_ALIGN_MAX std::array<Bitboard, kQueueSize> own_{};
  HWY_ALIGN_MAX std::array<Bitboard, kQueueSize> friends_{};
  HWY_ALIGN_MAX std::array<Bitboard, kQueueSize> enemies_{};
  size_t queued_ = 0;
  uint64_t moves_ = 0;
};

// Gives `counter` every unfinished position one ply short of `depth`, which is at least 1.
HWY_FLATTEN inline void Descend(const Abalone::Node& node, int depth,
                                AbaloneMoveCounter<false>& counter) {
  if (std::max(node.own_ejected, node.other_ejected) >= abalone::kEjectionsToWin) return;
  const abalone::Marbles marbles = {node.own, node.own, node.other};
  if (depth == 1) return counter.Add(marbles);
  if (depth == 2) return counter.AddChildren(node);
  MoveList moves;
  abalone::Generate(marbles, moves);
  for (const Move move : moves) Descend(Abalone::Play(node, move), depth - 1, counter);
}

template <int Seats>
void Descend(const SeatedMarbles<Seats>& table, int seat, int depth,
             AbaloneMoveCounter<true>& counter) {
  if (table.Winner() >= 0) return;
  if (depth == 1) {
    counter.Add(table.ForSeat(seat));
    return;
  }
  MoveList moves;
  abalone::Generate(table.ForSeat(seat), moves);
  if (moves.empty()) moves.Add(kPass);
  for (const Move move : moves) {
    SeatedMarbles<Seats> child = table;
    child.Play(move);
    Descend(child, (seat + 1) % Seats, depth - 1, counter);
  }
}

inline uint64_t PerftOf(std::type_identity<Abalone> /*game*/, const Position& position, int depth) {
  AbaloneMoveCounter<false> counter;
  Descend(Abalone::Root(position), depth, counter);
  return counter.Finish();
}

template <int Seats>
uint64_t PerftOf(std::type_identity<TeamAbalone<Seats>> /*game*/, const Position& position,
                 int depth) {
  AbaloneMoveCounter<true> counter;
  Descend(SeatedMarbles<Seats>::Of(position), position.seat, depth, counter);
  return counter.Finish();
}

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
