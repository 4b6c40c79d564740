// Adding up a network's rows, a few registers of units at a time.
// Compiled once for each SIMD level; see core/simd/dispatch.h.
#if defined(SUMITO_EVAL_MODELS_HIDDEN_UNITS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SUMITO_EVAL_MODELS_HIDDEN_UNITS_INL_H_
#undef SUMITO_EVAL_MODELS_HIDDEN_UNITS_INL_H_
#else
#define SUMITO_EVAL_MODELS_HIDDEN_UNITS_INL_H_
#endif

#include <algorithm>
#include <array>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "core/simd/lanes-inl.h"
#include "eval/models/network_shape.h"

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

// The sums of `Width` hidden units. They wrap at 16 bits, so the order of adding never matters.
template <size_t Width>
class HiddenUnits {
 public:
  HWY_INLINE explicit HiddenUnits(const int16_t* row) {
#pragma GCC unroll 32
    for (size_t v = 0; v < sums_.size(); ++v) sums_[v] = At(row, v);
  }

  HWY_INLINE void Add(const int16_t* row) {
#pragma GCC unroll 32
    for (size_t v = 0; v < sums_.size(); ++v) {
      auto sum = sums_[v] + At(row, v);
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR
      // Otherwise the compiler regroups a long sum, and runs out of registers.
      auto raw = sum.raw;
      asm("" : "+v"(raw));
      sum.raw = raw;
#endif
      sums_[v] = sum;
    }
  }

  HWY_INLINE void Replace(const int16_t* removed, const int16_t* added) {
#pragma GCC unroll 32
    for (size_t v = 0; v < sums_.size(); ++v) sums_[v] += At(added, v) - At(removed, v);
  }

  HWY_INLINE void Store(int16_t* out) const {
#pragma GCC unroll 32
    for (size_t v = 0; v < sums_.size(); ++v) hn::Store(sums_[v], Tag(), out + v * kLanes);
  }

  // The clipped and squared units times `weights`, summed with wrapping.
  HWY_INLINE uint32_t Output(const int16_t* weights) const {
#if HWY_TARGET == HWY_SCALAR
    uint32_t total = 0;
    for (size_t i = 0; i < Width; ++i) {
      const int unit = std::clamp<int>(hn::GetLane(sums_[i]), 0, kHiddenOne);
      total += static_cast<uint32_t>(unit * unit * weights[i]);
    }
    return total;
#else
    const hn::RepartitionToWide<Tag> wide;
    auto low = hn::Zero(wide);
    auto high = hn::Zero(wide);
#pragma GCC unroll 32
    for (size_t v = 0; v < sums_.size(); ++v) {
      const auto unit = hn::Clamp(sums_[v], hn::Zero(Tag()), hn::Set(Tag(), kHiddenOne));
      low = hn::ReorderWidenMulAccumulate(wide, unit * At(weights, v), unit, low, high);
    }
    return static_cast<uint32_t>(hn::GetLane(hn::SumOfLanes(wide, low + high)));
#endif
  }

 private:
  using Tag = hn::ScalableTag<int16_t>;
  static constexpr size_t kLanes = hn::MaxLanes(Tag());

  static HWY_INLINE hn::Vec<Tag> At(const int16_t* row, size_t v) {
    return hn::Load(Tag(), row + v * kLanes);
  }

  std::array<hn::Vec<Tag>, Width / kLanes> sums_;
};

// Covers a layer in stretches that fit the registers: visit(width, first), with a constant width.
template <typename Visit>
HWY_INLINE void ForEachStretch(size_t hidden, Visit visit) {
  constexpr size_t kWide =
      std::clamp<size_t>(8 * hn::MaxLanes(hn::ScalableTag<int16_t>()), kHiddenMultiple, 128);
  size_t first = 0;
  for (; first + kWide <= hidden; first += kWide)
    visit(std::integral_constant<size_t, kWide>(), first);
  if constexpr (kWide > 64) {
    if (first + 64 <= hidden)
      visit(std::integral_constant<size_t, 64>(), std::exchange(first, first + 64));
  }
  if constexpr (kWide > kHiddenMultiple) {
    if (first < hidden) visit(std::integral_constant<size_t, kHiddenMultiple>(), first);
  }
}

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
