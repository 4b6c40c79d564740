// Counting, for every bit of a vector at once, how many sets hold it.
// Compiled once for each SIMD level; see core/simd/dispatch.h.
#if defined(SUMITO_CORE_SIMD_SET_TALLY_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SUMITO_CORE_SIMD_SET_TALLY_INL_H_
#undef SUMITO_CORE_SIMD_SET_TALLY_INL_H_
#else
#define SUMITO_CORE_SIMD_SET_TALLY_INL_H_
#endif

#include <array>
#include <bit>
#include <cstdint>

#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

// Adds two sets to a binary digit, and returns the carry.
HWY_INLINE Boards AddToDigit(Boards a, Boards b, Boards& digit) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL
  // The carry is found from the new digit, so that neither instruction needs a copy.
  constexpr int kCarry = 0xd4;
  digit = hn::Xor3(digit, a, b);
  return Boards{_mm512_ternarylogic_epi64(a.raw, b.raw, digit.raw, kCarry)};
#else
  const Boards carry = hn::OrAnd(a & b, a ^ b, digit);
  digit ^= a ^ b;
  return carry;
#endif
}

// `digits` gets a set for each binary digit of the counts.
template <size_t N>
HWY_INLINE void AddUpSets(const std::array<Boards, N>& sets, Boards* digits) {
  *digits = sets[0];
  if constexpr (N > 1) {
    std::array<Boards, N / 2> carries;
#pragma GCC unroll 16
    for (size_t i = 0; i < carries.size(); ++i)
      carries[i] = AddToDigit(sets[2 * i + 1], 2 * i + 2 < N ? sets[2 * i + 2] : Splat(0), *digits);
    AddUpSets(carries, digits + 1);
  }
}

// For more sets than fit the registers, where no count reaches `Limit`. A set waits at each digit
// for a second one. In unrolled code the compiler knows which digits have one, and drops the tests.
template <unsigned Limit>
class SetTally {
 public:
  HWY_INLINE SetTally() {
    UnrollInline<kDigits>([&](auto i)
                              SUMITO_INLINE_LAMBDA { digits_[i] = waiting_[i] = Splat(0); });
  }

  HWY_INLINE void Add(Boards set) { AddAt<0>(set, added_++); }

  // Takes in the sets that wait. The functions below see only those taken in.
  HWY_INLINE void Settle() {
    Boards carry = Splat(0);
    UnrollInline<kDigits>([&](auto i) SUMITO_INLINE_LAMBDA {
      carry = AddToDigit((added_ >> i & 1) != 0 ? waiting_[i] : Splat(0), carry, digits_[i]);
    });
    added_ = 0;
  }

  // The union of the sets.
  HWY_INLINE Boards Any() const {
    Boards any = Splat(0);
    UnrollInline<kDigits>([&](auto i) SUMITO_INLINE_LAMBDA { any |= digits_[i]; });
    return any;
  }

  // The sum of their sizes.
  HWY_INLINE uint64_t Total() const {
    Boards total = Splat(0);
    UnrollInline<kDigits>([&](auto i) SUMITO_INLINE_LAMBDA {
      total += hn::ShiftLeft<i>(hn::PopulationCount(digits_[i]));
    });
    return hn::GetLane(hn::SumOfLanes(BoardTag(), total));
  }

 private:
  static constexpr int kDigits = std::bit_width(Limit - 1);

  template <int Digit>
  HWY_INLINE void AddAt(Boards set, unsigned added) {
    if ((added >> Digit & 1) == 0) {
      waiting_[Digit] = set;
    } else if constexpr (Digit + 1 < kDigits) {
      AddAt<Digit + 1>(AddToDigit(waiting_[Digit], set, digits_[Digit]), added);
    }
  }

  std::array<Boards, kDigits> digits_;
  std::array<Boards, kDigits> waiting_;
  unsigned added_ = 0;  // Since Settle(), and fewer than `Limit`.
};

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
