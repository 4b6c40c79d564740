// Move scoring and move counting for Abalone.
// Compiled once for each SIMD level; see core/simd/dispatch.h.
#if defined(SUMITO_CORE_GAMES_ABALONE_KERNELS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SUMITO_CORE_GAMES_ABALONE_KERNELS_INL_H_
#undef SUMITO_CORE_GAMES_ABALONE_KERNELS_INL_H_
#else
#define SUMITO_CORE_GAMES_ABALONE_KERNELS_INL_H_
#endif

#include <array>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "core/games/abalone/abalone.h"
#include "core/games/abalone/team_abalone.h"
#include "core/search/move_picker-inl.h"
#include "core/search/options.h"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

// Adds the rows that the move generator visits to a picker.
struct MeritScorer {
  MovePicker& picker;

  void operator()(int row, Bitboard cells) const {
    picker.AddRow(row, cells, &abalone::kMerits[MakeMove(row, 0)], 0);
  }
};

template <typename G>
HWY_INLINE void ScorePushes(const typename G::Node& node, MovePicker& picker) {
  G::ForEachMover(
      node, [&](const abalone::Marbles& m) { abalone::ForEachPushRow(m, MeritScorer{picker}); });
}

template <typename G>
  requires(G::kEjects)
HWY_INLINE void ScoreMoves(const typename G::Node& node, const SearchOptions& /*options*/,
                           MovePicker& picker) {
  ScorePushes<G>(node, picker);
  G::ForEachMover(
      node, [&](const abalone::Marbles& m) { abalone::ForEachQuietRow(m, MeritScorer{picker}); });
}

// Counts the moves of the positions given to it, a vector of them at a time. Where `Passes`, a seat
// may have partners and has a pass when it has nothing else.
template <bool Passes>
class AbaloneMoveCounter {
 public:
  HWY_INLINE void Add(const abalone::Marbles& marbles) {
    if (Passes) own_[queued_] = marbles.own;
    friends_[queued_] = marbles.friends;
    enemies_[queued_] = marbles.enemies;
    if (++queued_ == kQueueSize) Drain();
  }

  uint64_t Finish() {
    const size_t padding = -queued_ % kBoardLanes;
    for (size_t i = 0; i < padding; ++i) Add({});
    Drain();
    return moves_ - (Passes ? padding : 0);
  }

 private:
  static constexpr size_t kQueueSize = 256;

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

  HWY_NOINLINE void Drain() {
    const BoardTag tag;
    Boards total = hn::Zero(tag);
    for (size_t i = 0; i < queued_; i += kBoardLanes) {
      const Boards friends = hn::Load(tag, &friends_[i]);
      const Boards moves = CountMoves(Passes ? hn::Load(tag, &own_[i]) : friends, friends,
                                      hn::Load(tag, &enemies_[i]),
                                      std::make_integer_sequence<int, abalone::kDirections>());
      total += Passes ? hn::IfThenElse(IsEmpty(moves), Splat(1), moves) : moves;
    }
    moves_ += hn::GetLane(hn::SumOfLanes(tag, total));
    queued_ = 0;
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
  if (depth == 1) {
    counter.Add(marbles);
    return;
  }
  MoveList moves;
  abalone::Generate(marbles, moves);
  for (const Move move : moves) {
    const Abalone::Node child = Abalone::Play(node, move);
    if (depth > 2) {
      Descend(child, depth - 1, counter);
    } else if (child.other_ejected < abalone::kEjectionsToWin) {
      counter.Add({child.own, child.own, child.other});
    }
  }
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
