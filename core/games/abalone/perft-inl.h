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
#include <span>
#include <type_traits>

#include "core/games/abalone/abalone.h"
#include "core/games/abalone/rows-inl.h"
#include "core/games/abalone/slices-inl.h"
#include "core/games/abalone/team_abalone.h"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

// Counts the moves of the positions given to it, a batch of them at a time. Where `Passes`, a seat
// may have partners and has a pass when it has nothing else.
template <bool Passes>
class AbaloneMoveCounter {
 public:
  HWY_INLINE void Add(const abalone::Marbles& marbles) {
    if (Passes) own_[queued_] = marbles.own;
    friends_[queued_] = marbles.friends;
    enemies_[queued_] = marbles.enemies;
    if (++queued_ == kBatch) CountQueued();
  }

  // Adds the position after each move, unless it wins, from each of some two-player positions. They
  // are `node` with each of `others` for the opponent's marbles. The mover's marbles are the
  // same in all, so its quiet moves are generated once.
  HWY_INLINE void AddChildren(const Abalone::Node& node, const Bitboard* others, size_t count) {
    const bool last_marble = node.own_ejected + 1 == abalone::kEjectionsToWin;
    Bitboard always_taken = kAllCells<HexBoard>;
    for (const Bitboard other : std::span(others, count)) {
      always_taken &= other;
      ForEachPush({node.own, node.own, other}, /*only_ejections=*/false, [&](Move move) HWY_ATTR {
        const abalone::Effect& e = abalone::kEffects[move];
        if (!last_marble || !e.Ejects())
          Add({0, other ^ e.pushed ^ e.pushed_after, node.own ^ e.group ^ e.group_after});
      });
    }
    MoveList moves;
    abalone::ForEachQuietRow({node.own, node.own, always_taken},
                             [&](int row, Bitboard cells) { moves.AddRow(row, cells); });
    for (const Move move : moves) {
      const abalone::Effect& e = abalone::kEffects[move];
      const size_t added = CopyThoseWithout(e.group_after, others, count, &friends_[queued_]);
      for (size_t i = 0; i < count; i += kBoardLanes)
        hn::StoreU(Splat(node.own ^ e.group ^ e.group_after), BoardTag(), &enemies_[queued_ + i]);
      queued_ += added;
      if (queued_ >= kBatch) CountQueued();
    }
  }

  uint64_t Finish() {
    const size_t padding = -queued_ % kBatch;
    for (size_t i = 0; i < padding; ++i) Add({});
    return moves_ - (Passes ? padding : 0);
  }

 private:
  static constexpr size_t kBatch = AbaloneSlices<Passes>::kPositions;
  static constexpr size_t kQueueSize = kBatch + kMaxMoves + kBoardLanes;

  // Copies the sets that have none of `cells`, and returns how many. It may write a vector past
  // them.
  static HWY_INLINE size_t CopyThoseWithout(Bitboard cells, const Bitboard* sets, size_t count,
                                            Bitboard* out) {
    size_t copied = 0;
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL
    // GCC copies the whole table of Highway's Compress() at each call.
    for (size_t i = 0; i < count; i += kBoardLanes) {
      const auto present = hn::FirstN(BoardTag(), std::min(count - i, kBoardLanes));
      const Boards some = hn::MaskedLoad(present, BoardTag(), sets + i);
      const auto kept = hn::And(present, IsEmpty(some & Splat(cells)));
      _mm512_storeu_si512(out + copied, _mm512_maskz_compress_epi64(kept.raw, some.raw));
      copied += hn::CountTrue(BoardTag(), kept);
    }
#else
#pragma GCC unroll 4
    for (const Bitboard set : std::span(sets, count)) {
      out[copied] = set;
      copied += (set & cells) == 0 ? 1 : 0;
    }
#endif
    return copied;
  }

  // Counts whole batches from the end of the queue.
  HWY_NOINLINE void CountQueued() {
    while (queued_ >= kBatch) {
      queued_ -= kBatch;
      moves_ += slices_.CountMoves(&own_[queued_], &friends_[queued_], &enemies_[queued_]);
    }
  }

  AbaloneSlices<Passes> slices_;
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
  std::array<Bitboard, kMaxMoves> others;  // Only the first `count` are read.
  size_t count = 0;
  Abalone::Node parent = node;
  if (depth == 2) {
    others[count++] = node.other;
  } else {
    MoveList moves;
    abalone::Generate(marbles, moves);
    for (const Move move : moves) {
      const Abalone::Node child = Abalone::Play(node, move);
      if (depth > 3 || Abalone::Pushes(move)) {
        Descend(child, depth - 1, counter);
      } else {
        parent = child;
        others[count++] = child.other;
      }
    }
  }
  if (count > 0) counter.AddChildren(parent, others.data(), count);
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
