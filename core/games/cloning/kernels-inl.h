// Move scoring for the cloning games. Late moves are pruned hard, so the order decides much of
// the search's strength. The terms are those that best predict which move a network prefers.
// Compiled once for each SIMD level; see core/simd/dispatch.h.
#if defined(SUMITO_CORE_GAMES_CLONING_KERNELS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SUMITO_CORE_GAMES_CLONING_KERNELS_INL_H_
#undef SUMITO_CORE_GAMES_CLONING_KERNELS_INL_H_
#else
#define SUMITO_CORE_GAMES_CLONING_KERNELS_INL_H_
#endif

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>

#include "core/games/cloning/cloning.h"
#include "core/search/move_picker-inl.h"
#include "core/search/options.h"
#include "core/simd/lanes-inl.h"
#include "core/simd/square_field-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

// What it is worth to arrive at each empty cell.
template <typename G>
struct TargetMerits {
  using Board = typename G::Board;
  static constexpr int kMaxMerit = 20000;

  HWY_ALIGN_MAX std::array<int16_t, kCells> clones;
  HWY_ALIGN_MAX std::array<int16_t, kCells> jumps;

  // `enclosed` cells have no empty neighbour, and `closing` cells have at most one.
  HWY_INLINE TargetMerits(const typename G::Node& node, const SearchOptions& options,
                          Bitboard targets, Bitboard enclosed, Bitboard closing) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR
    if constexpr (!Board::kHexagonal) {
      ScoreEveryCell(node, options, enclosed, closing);
      return;
    }
#endif
    for (const int cell : Cells(targets)) {
      const Bitboard own = G::kNear[cell] & node.own;
      const Bitboard taken = G::kNear[cell] & node.other;
      const int merit =
          std::min(kMaxMerit, options.order_capture * Count(taken) +
                                  options.order_rim * Count(taken & kRim) +
                                  options.order_seal * Count(taken & closing) +
                                  options.order_shield * Count(own & closing) -
                                  options.order_crowd * Count(kRing[cell] & node.other) +
                                  options.order_contact * (taken != 0) +
                                  options.order_fill * Count(enclosed & Bit(cell)));
      clones[cell] = static_cast<int16_t>(merit);
      jumps[cell] = static_cast<int16_t>(merit - options.order_jump_capture * Count(taken) -
                                         options.order_jump_own * Count(own));
    }
  }

 private:
  static constexpr Bitboard kRim = kRings<Board>[0];
  // The cells two steps from each cell.
  static constexpr std::array<Bitboard, kCells> kRing = [] {
    std::array<Bitboard, kCells> ring{};
    for (const int cell : Cells(kAllCells<Board>))
      ring[cell] = Grow<Board>(Grow<Board>(Bit(cell))) ^ Grow<Board>(Bit(cell));
    return ring;
  }();

#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR
  HWY_INLINE void ScoreEveryCell(const typename G::Node& node, const SearchOptions& options,
                                 Bitboard enclosed, Bitboard closing) {
    // The ring is the 5x5 square less the 3x3 one.
    const SquareField sum =
        SquareField()
            .With(node.other, options.order_capture + options.order_crowd)
            .With(node.other & kRim, options.order_rim)
            .With(node.other & closing, options.order_seal)
            .With(node.own & closing, options.order_shield)
            .SumOf3x3()
            .Plus(SquareField().With(node.other, -options.order_crowd).SumOf5x5())
            .With(Grow<Board>(node.other), options.order_contact)
            .With(enclosed, options.order_fill);
    const SquareField clone = sum.AtMost(kMaxMerit);
    const SquareField jump = SquareField()
                                 .With(node.other, -options.order_jump_capture)
                                 .With(node.own, -options.order_jump_own)
                                 .SumOf3x3()
                                 .Plus(clone);
    clone.Store(clones.data());
    jump.Store(jumps.data());
  }
#endif
};

// Adds each clone to one of `targets`, and each jump, to which bonus_of(source) is added.
template <typename G>
HWY_INLINE void AddCloningMoves(const typename G::Node& node, Bitboard targets,
                                const int16_t* clone_merits, int clone_bonus,
                                const int16_t* jump_merits, const auto& bonus_of,
                                MovePicker& picker) {
  using Board = typename G::Board;
  const Bitboard clones = Grow<Board>(node.own) & targets;
  if constexpr (Board::kHexagonal) {
    picker.AddRow(kCloneRow, clones, clone_merits, clone_bonus);
  } else {
    picker.AddRanks<Board::kSize>(kCloneRow, clones, 0, clone_merits, clone_bonus);
  }
  for (const int source : Cells(node.own & Reach<typename G::Geometry>(targets))) {
    const Bitboard jumps = G::kFar[source] & targets;
    if constexpr (Board::kHexagonal) {
      picker.AddRow(source, jumps, jump_merits, bonus_of(source));
    } else {
      picker.AddRanks<5>(source, jumps, std::clamp(source / 8 - 2, 0, 3), jump_merits,
                         bonus_of(source));
    }
  }
}

// A clone adds a stone. A jump leaves a hole, which matters most where the opponent can reach it
// and the stones beside it were safe.
template <typename G>
  requires std::derived_from<G, Cloning<typename G::Geometry>>
HWY_INLINE void ScoreMoves(const typename G::Node& node, const SearchOptions& options,
                           MovePicker& picker) {
  using Board = typename G::Board;
  using Geometry = typename G::Geometry;
  const Bitboard targets = Reach<Geometry>(node.own) & node.empty;
  const NeighbourCounts gaps = CountNeighbours<Board>(node.empty);
  const Bitboard enclosed = ~gaps.AtLeast(1);
  const TargetMerits<G> merits(node, options, targets, enclosed, ~gaps.AtLeast(2));
  const Bitboard reached = Reach<Geometry>(node.other);
  const Bitboard safe = node.own & ~Grow<Board>(reached & node.empty);
  const auto bonus_of = [&](int source) SUMITO_INLINE_LAMBDA {
    const Bitboard near = G::kNear[source];
    return options.order_unseal * Count(near & node.other & enclosed) -
           options.order_hole * Count(near & node.own) -
           options.order_expose * Count(near & safe) * Count(reached & Bit(source)) -
           options.order_inner * Count(enclosed & Bit(source));
  };
  AddCloningMoves<G>(node, targets, merits.clones.data(), options.order_clone, merits.jumps.data(),
                     bonus_of, picker);
}

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
