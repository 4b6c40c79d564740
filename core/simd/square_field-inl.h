// A 16-bit number for each cell of a square board, in x86's vectors.
// Compiled once for each SIMD level; see core/simd/dispatch.h.
#if defined(SUMITO_CORE_SIMD_SQUARE_FIELD_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SUMITO_CORE_SIMD_SQUARE_FIELD_INL_H_
#undef SUMITO_CORE_SIMD_SQUARE_FIELD_INL_H_
#else
#define SUMITO_CORE_SIMD_SQUARE_FIELD_INL_H_
#endif

#include <array>
#include <cstdint>

#include "core/simd/lanes-inl.h"

#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

// Each rank has 128 bits. The numbers start at zero, and sums wrap.
class SquareField {
 public:
  HWY_INLINE SquareField() {
#pragma GCC unroll 8
    for (Part& part : parts_) part = hn::Zero(Tag());
  }

  // `by_cell` is aligned for any vector.
  static HWY_INLINE SquareField Of(const int8_t* by_cell) {
    const hn::Rebind<int8_t, Tag> bytes;
    return Made([&](auto i) HWY_ATTR {
      return hn::PromoteTo(Tag(), hn::Load(bytes, by_cell + i * kLanes));
    });
  }

  // With zeros at every other cell.
  HWY_INLINE SquareField Only(Bitboard cells) const {
    return Made([&](auto i) HWY_ATTR { return hn::IfThenElseZero(MaskOf<i>(cells), parts_[i]); });
  }

  // With `value` added at each of `cells`.
  HWY_INLINE SquareField With(Bitboard cells, int value) const {
    const Part values = hn::Set(Tag(), static_cast<int16_t>(value));
    return Made([&](auto i)
                    HWY_ATTR { return hn::IfThenElseZero(MaskOf<i>(cells), values) + parts_[i]; });
  }

  HWY_INLINE SquareField Plus(const SquareField& other) const {
    return Made([&](auto i) HWY_ATTR { return parts_[i] + other.parts_[i]; });
  }

  HWY_INLINE SquareField AtMost(int16_t most) const {
    return Made([&](auto i) HWY_ATTR { return hn::Min(parts_[i], hn::Set(Tag(), most)); });
  }

  HWY_INLINE SquareField AtLeast(int16_t least) const {
    return Made([&](auto i) HWY_ATTR { return hn::Max(parts_[i], hn::Set(Tag(), least)); });
  }

  HWY_INLINE SquareField Times(int16_t factor) const {
    return Made([&](auto i) HWY_ATTR { return parts_[i] * hn::Set(Tag(), factor); });
  }

  HWY_INLINE SquareField SumOf3x3() const {
    const SquareField runs = Plus(Beside<1>());
    return runs.Plus(runs.Across<1>());
  }

  HWY_INLINE SquareField SumOf5x5() const {
    const SquareField runs = Plus(Beside<1>()).Plus(Beside<2>());
    return runs.Plus(runs.Across<1>()).Plus(runs.Across<2>());
  }

  HWY_INLINE void Store(int16_t* by_cell) const {
#pragma GCC unroll 8
    for (size_t i = 0; i < kParts; ++i) hn::Store(parts_[i], Tag(), by_cell + i * kLanes);
  }

 private:
  using Tag = hn::ScalableTag<int16_t>;
  using Part = hn::Vec<Tag>;
  static constexpr size_t kLanes = hn::MaxLanes(Tag());
  static constexpr size_t kParts = kCells / kLanes;
  static constexpr int kRanksInPart = kLanes / 8;

  template <int I = 0, typename Make>
  static HWY_INLINE SquareField Made(Make make) {
    if constexpr (I == kParts) {
      return {};
    } else {
      SquareField field = Made<I + 1>(make);
      field.parts_[I] = make(std::integral_constant<int, I>());
      return field;
    }
  }

  template <int I>
  static HWY_INLINE hn::Mask<Tag> MaskOf(Bitboard cells) {
#if HWY_TARGET <= HWY_AVX3
    return {static_cast<__mmask32>(cells >> I * kLanes)};
#else
    alignas(64) static constexpr auto kBits = [] {
      std::array<int16_t, kLanes> bits{};
      for (size_t i = 0; i < kLanes; ++i) bits[i] = static_cast<int16_t>(1 << i % 16);
      return bits;
    }();
    // Every lane takes the two bytes of `cells` in which its bit is.
    const auto bytes = hn::Set(Tag(), static_cast<int16_t>(0x0100 + 0x0101 * (I * kLanes / 8)));
    return hn::TestBit(hn::TableLookupBytes(Splat(cells), bytes), hn::Load(Tag(), kBits.data()));
#endif
  }

  // The numbers N cells to the left and to the right, added.
  template <int N>
  HWY_INLINE SquareField Beside() const {
    return Made([&](auto i) HWY_ATTR {
      return hn::ShiftLeftLanes<N>(Tag(), parts_[i]) + hn::ShiftRightLanes<N>(Tag(), parts_[i]);
    });
  }

  // The same, above and below.
  template <int N>
  HWY_INLINE SquareField Across() const {
    return Made([&](auto i) HWY_ATTR {
      return FromRank<i * kRanksInPart - N>() + FromRank<i * kRanksInPart + N>();
    });
  }

  // A vector of the ranks from this one on, with zeros for those off the board.
  template <int Rank>
  HWY_INLINE Part FromRank() const {
    constexpr int kSkipped = (Rank + 8) % kRanksInPart;
    if constexpr (kSkipped != 0) {
      const Part low = FromRank<Rank - kSkipped>();
      const Part high = FromRank<Rank - kSkipped + kRanksInPart>();
#if HWY_TARGET <= HWY_AVX3
      return Part{_mm512_alignr_epi64(high.raw, low.raw, 2 * kSkipped)};
#else
      return hn::ConcatLowerUpper(Tag(), high, low);
#endif
    } else if constexpr (Rank < 0 || Rank >= 8) {
      return hn::Zero(Tag());
    } else {
      return parts_[Rank / kRanksInPart];
    }
  }

  std::array<Part, kParts> parts_;
};

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
