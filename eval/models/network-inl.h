// The `nnue` model in play.
// Compiled once for each SIMD level; see core/simd/dispatch.h.
#if defined(SUMITO_EVAL_MODELS_NETWORK_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SUMITO_EVAL_MODELS_NETWORK_INL_H_
#undef SUMITO_EVAL_MODELS_NETWORK_INL_H_
#else
#define SUMITO_EVAL_MODELS_NETWORK_INL_H_
#endif

#include <array>
#include <cstdint>

#include "core/search/searcher.h"
#include "core/simd/lanes-inl.h"
#include "eval/models/network_shape.h"
#include "eval/models/weights.h"

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

// Keeps the hidden layer's sums for the last position at each ply, from both players' views, and
// reaches a new position from the nearest by the tiles that differ. Sums wrap at 16 bits, so the
// route taken never changes the answer.
template <typename G>
class NetworkEvaluator {
 public:
  explicit NetworkEvaluator(const Weights& weights)
      : numbers_(weights.network.data()),
        shape_(NetworkShape::Of(*weights.rules, weights.hidden_units)),
        sums_(kSlots * shape_.hidden) {
    if (shape_.hidden == 0) return;
    const auto add = [&](int row) {
      for (size_t i = 0; i < sums_.size(); ++i) {
        sums_[i] =
            static_cast<int16_t>(sums_[i] + numbers_[row * shape_.hidden + i % shape_.hidden]);
      }
    };
    add(Tiles::TallyRow(View()));
    for (const int tile : Cells(kTiles)) add(Tiles::Row(View(), tile));
  }

  HWY_INLINE int Evaluate(const View& view, int ply) {
    // Slot 2·ply + 2 is the mover's view at that ply, and the one before is the waiting side's view
    // of the position a ply earlier: the same player, one move ago.
    const size_t slot = 2 * ply + 2;
    if (ply > 0) {
      const View& parent = views_[slot - 2];
      const View turned = {parent.other, parent.own, parent.blocked, parent.other_ejected,
                           parent.own_ejected};
      if (views_[slot - 1] != turned) Update(ply > 1 ? slot - 4 : slot - 1, slot - 1, turned);
    }
    Update(ply > 0 ? slot - 1 : slot, slot, view);
    return Output(&sums_[slot * shape_.hidden], StageOfPhase(G::Phase(view)));
  }

 private:
  using Tiles = NetworkTiles<!G::Board::kHexagonal>;
  using Tag = hn::ScalableTag<int16_t>;
  static constexpr Bitboard kTiles = Tiles::All(kAllCells<typename G::Board>);
  static constexpr size_t kSlots = 2 * kMaxPly + 4;
  static constexpr size_t kLanes = hn::MaxLanes(Tag());

  struct Change {
    const int16_t* removed;
    const int16_t* added;
  };

  HWY_INLINE void Update(size_t from, size_t to, const View& view) {
    const View& old = views_[from];
    std::array<Change, kCells + 1> changes;  // Only the first `count` are read.
    size_t count = 0;
    const auto row = [&](int index) { return numbers_ + index * shape_.hidden; };
    const Bitboard differ =
        (old.own ^ view.own) | (old.other ^ view.other) | (old.blocked ^ view.blocked);
    for (const int tile : Cells(Tiles::Touching(differ) & kTiles)) {
      changes[count++] = {row(Tiles::Row(old, tile)), row(Tiles::Row(view, tile))};
    }
    if (G::kEjects && Tiles::TallyRow(old) != Tiles::TallyRow(view)) {
      changes[count++] = {row(Tiles::TallyRow(old)), row(Tiles::TallyRow(view))};
    }
    views_[to] = view;
    const int16_t* in = &sums_[from * shape_.hidden];
    int16_t* out = &sums_[to * shape_.hidden];
    const std::span<const Change> list(changes.data(), count);
    constexpr size_t kWide = kLanes == 1 ? 32 : 4 * kLanes;
    size_t i = 0;
    for (; i + kWide <= shape_.hidden; i += kWide) Apply<kWide>(list, i, in, out);
    for (; i < shape_.hidden; i += kHiddenMultiple) Apply<kHiddenMultiple>(list, i, in, out);
  }

  // Updates `Width` units, which stay in registers meanwhile.
  template <size_t Width>
  static HWY_INLINE void Apply(std::span<const Change> changes, size_t first, const int16_t* in,
                               int16_t* out) {
    const Tag tag;
    std::array<hn::Vec<Tag>, Width / kLanes> sums;
#pragma GCC unroll 32
    for (size_t v = 0; v < sums.size(); ++v) sums[v] = hn::Load(tag, in + first + v * kLanes);
    for (const Change& change : changes) {
#pragma GCC unroll 32
      for (size_t v = 0; v < sums.size(); ++v) {
        const size_t at = first + v * kLanes;
        sums[v] += hn::Load(tag, change.added + at) - hn::Load(tag, change.removed + at);
      }
    }
#pragma GCC unroll 32
    for (size_t v = 0; v < sums.size(); ++v) hn::Store(sums[v], tag, out + first + v * kLanes);
  }

  HWY_INLINE int Output(const int16_t* sums, int stage) const {
    const int16_t* weights = numbers_ + shape_.outputs_at() + stage * shape_.hidden;
#if HWY_TARGET == HWY_SCALAR
    uint32_t wrapped = 0;
    for (size_t i = 0; i < shape_.hidden; ++i) {
      const int unit = std::clamp<int>(sums[i], 0, kHiddenOne);
      wrapped += static_cast<uint32_t>(unit * unit * weights[i]);
    }
    const auto total = static_cast<int32_t>(wrapped);
#else
    const Tag tag;
    const hn::RepartitionToWide<Tag> wide;
    auto low = hn::Zero(wide);
    auto high = hn::Zero(wide);
    for (size_t i = 0; i < shape_.hidden; i += kLanes) {
      const auto unit = hn::Clamp(hn::Load(tag, sums + i), hn::Zero(tag), hn::Set(tag, kHiddenOne));
      low = hn::ReorderWidenMulAccumulate(wide, unit * hn::Load(tag, weights + i), unit, low, high);
    }
    const int32_t total = hn::GetLane(hn::SumOfLanes(wide, low + high));
#endif
    return static_cast<int>(int64_t{total} * kScoreScale /
                            (int64_t{kHiddenOne} * kHiddenOne * kOutputOne)) +
           numbers_[shape_.biases_at() + stage];
  }

  const int16_t* numbers_;
  NetworkShape shape_;
  AlignedVector<int16_t> sums_;
  std::array<View, kSlots> views_{};
};

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
