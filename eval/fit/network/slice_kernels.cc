#include "eval/fit/network/slice_kernels.h"

#if defined(__x86_64__)
#include <immintrin.h>
#else
#include <arm_neon.h>
#endif

#include <bit>
#include <cmath>

#include "core/board/boards.h"

namespace sumito {
namespace {

#if defined(__AVX512BW__)
using Shorts = __m512i;
Shorts AddSaturated(Shorts a, Shorts b) { return _mm512_adds_epi16(a, b); }
#elif defined(__AVX2__)
using Shorts = __m256i;
Shorts AddSaturated(Shorts a, Shorts b) { return _mm256_adds_epi16(a, b); }
#elif defined(__x86_64__)
using Shorts = __m128i;
Shorts AddSaturated(Shorts a, Shorts b) { return _mm_adds_epi16(a, b); }
#else
using Shorts = int16x8_t;
Shorts AddSaturated(Shorts a, Shorts b) { return vqaddq_s16(a, b); }
#endif
constexpr size_t kVectorBytes = sizeof(Shorts);

// As many inputs as have their usual rows of one slice in the first-level cache together.
constexpr size_t kInputsSummedTogether = 7;
constexpr size_t kInputsAddedTogether = 5;

// One item's numbers in a slice, held in registers.
template <typename T>
class Units {
 public:
  static Units Load(const T* numbers) {
    Units units;
#pragma GCC unroll 8
    for (size_t i = 0; i < kVectors; ++i)
      units.vectors_[i] = reinterpret_cast<const Vector*>(numbers)[i];
    return units;
  }

  void Store(T* numbers) const {
#pragma GCC unroll 8
    for (size_t i = 0; i < kVectors; ++i) reinterpret_cast<Vector*>(numbers)[i] = vectors_[i];
  }

  Units operator+(const Units& other) const {
    Units sum;
#pragma GCC unroll 8
    for (size_t i = 0; i < kVectors; ++i) sum.vectors_[i] = vectors_[i] + other.vectors_[i];
    return sum;
  }

  // For 16-bit numbers.
  Units SaturatedSum(const Units& other) const {
    Units sum;
#pragma GCC unroll 8
    for (size_t i = 0; i < kVectors; ++i) {
      sum.vectors_[i] = reinterpret_cast<Vector>(AddSaturated(
          reinterpret_cast<Shorts>(vectors_[i]), reinterpret_cast<Shorts>(other.vectors_[i])));
    }
    return sum;
  }

 private:
  // NOLINTNEXTLINE(modernize-use-using): GCC drops these attributes from a dependent alias.
  typedef T Vector __attribute__((vector_size(kVectorBytes), may_alias));
  static constexpr size_t kVectors = kSliceUnits * sizeof(T) / kVectorBytes;

  // NOLINTNEXTLINE(modernize-avoid-c-arrays): and from a template argument.
  Vector vectors_[kVectors] = {};
};

// Calls visit<N>(first input) for groups of at most `Most` inputs, as even in size as can be.
template <size_t Most, typename Visit>
void ForEachGroup(size_t inputs, Visit visit) {
  const size_t groups = (inputs + Most - 1) / Most;
  for (size_t group = 0; group < groups; ++group) {
    const size_t first = inputs * group / groups;
    const size_t size = inputs * (group + 1) / groups - first;
    Unroll<Most>([&](auto i) {
      if (size == i + 1) visit.template operator()<i + 1>(first);
    });
  }
}

[[gnu::flatten]] void SumRows(size_t first, size_t end, const PickedRows& picked,
                              Sliced<int16_t> rows, Sliced<int16_t> sums) {
  using Sums = Units<uint16_t>;   // They wrap, as in play.
  const PickedRows run = picked;  // A copy, which the stores below cannot change.
  for (size_t unit = 0; unit < rows.hidden; unit += kSliceUnits) {
    const auto* slice = reinterpret_cast<const uint16_t*>(rows.At(0, unit));
    ForEachGroup<kInputsSummedTogether>(run.inputs, [&]<size_t N>(size_t input) {
      auto* out = reinterpret_cast<uint16_t*>(sums.At(first, unit));
      const uint16_t* row = run.rows + first * run.stride + input;
      for (size_t p = first; p < end; ++p, row += run.stride, out += kSliceUnits) {
        Sums sum = input == 0 ? Sums() : Sums::Load(out);
#pragma GCC unroll 16
        for (size_t i = 0; i < N; ++i) sum = sum + Sums::Load(slice + row[i] * kSliceUnits);
        sum.Store(out);
      }
    });
  }
}

[[gnu::flatten]] void AddToRows(Chosen chosen, const PickedRows& picked, Sliced<int16_t> slopes,
                                Sliced<int16_t> gradient) {
  const PickedRows run = picked;
  for (size_t unit = 0; unit < gradient.hidden; unit += kSliceUnits) {
    int16_t* slice = gradient.At(0, unit);
    ForEachGroup<kInputsAddedTogether>(run.inputs, [&]<size_t N>(size_t input) {
      for (size_t k = 0; k < chosen.count; ++k) {
        const size_t p = chosen.positions[k];
        const uint16_t* row = run.rows + p * run.stride + input;
        const auto slope = Units<int16_t>::Load(slopes.At(p, unit));
#pragma GCC unroll 16
        for (size_t i = 0; i < N; ++i) {
          int16_t* at = slice + row[i] * kSliceUnits;
          Units<int16_t>::Load(at).SaturatedSum(slope).Store(at);
        }
      }
    });
  }
}

// A hidden unit before it is squared, from 0 to kHiddenOne.
[[gnu::always_inline]] inline float Clipped(int16_t sum) {
  const int16_t floored = sum > 0 ? sum : int16_t{0};
  return floored < kHiddenOne ? floored : int16_t{kHiddenOne};
}

// Adding 1.5 * 2^23 leaves the nearest integer in the low bits.
[[gnu::always_inline]] inline int16_t Rounded(float value) {
  return static_cast<int16_t>(std::bit_cast<uint32_t>(value + 0x1.8p23F));
}

constexpr float kPerSquare = 1.0F / (kHiddenOne * kHiddenOne);

// In two loops, so that the processor overlaps the positions' long chains of arithmetic.
void FindErrors(size_t first, size_t end, const float* outputs, Sliced<int16_t> sums,
                Lesson* lessons) {
  const size_t hidden = sums.hidden;
  for (size_t p = first; p < end; ++p) {
    Units<float> total;
    for (size_t unit = 0; unit < hidden; unit += kSliceUnits) {
      const int16_t* sum = sums.At(p, unit);
      const float* weights = outputs + lessons[p].stage * hidden + unit;
      alignas(64) float terms[kSliceUnits];  // NOLINT(modernize-avoid-c-arrays)
#pragma omp simd
      for (size_t i = 0; i < kSliceUnits; ++i)
        terms[i] = Clipped(sum[i]) * Clipped(sum[i]) * weights[i];
      total = total + Units<float>::Load(terms);
    }
    alignas(64) float terms[kSliceUnits];  // NOLINT(modernize-avoid-c-arrays)
    total.Store(terms);
    Unroll<5>([&](auto step) {
      constexpr size_t kHalf = kSliceUnits >> (step + 1);
#pragma omp simd
      for (size_t i = 0; i < kHalf; ++i) terms[i] += terms[kHalf + i];
    });
    lessons[p].error = terms[0] * kPerSquare + outputs[kNetworkStages * hidden + lessons[p].stage];
  }
  for (size_t p = first; p < end; ++p)
    lessons[p].error = 1 / (1 + expf(-lessons[p].error)) - lessons[p].target;
}

void FindSlopes(Chosen chosen, const float* outputs, Sliced<int16_t> sums, const Lesson* lessons,
                Sliced<int16_t> slopes) {
  const size_t hidden = sums.hidden;
  for (size_t unit = 0; unit < hidden; unit += kSliceUnits) {
    for (size_t k = 0; k < chosen.count; ++k) {
      const size_t p = chosen.positions[k];
      const int16_t* sum = sums.At(p, unit);
      const float* weights = outputs + lessons[p].stage * hidden + unit;
      const float scale = lessons[p].error * (2 * kSlopeOne / kHiddenOne);
      int16_t* slope = slopes.At(p, unit);
#pragma omp simd
      for (size_t i = 0; i < kSliceUnits; ++i) {
        const int16_t inside = static_cast<uint16_t>(sum[i]) < kHiddenOne ? sum[i] : int16_t{0};
        slope[i] = Rounded(scale * static_cast<float>(inside) * weights[i]);
      }
    }
  }
}

void AddToOutputs(Chosen chosen, Sliced<int16_t> sums, const Lesson* lessons, float* gradient) {
  for (size_t k = 0; k < chosen.count; ++k) {
    const size_t p = chosen.positions[k];
    const Lesson lesson = lessons[p];
    gradient[kNetworkStages * sums.hidden + lesson.stage] += lesson.error;
    for (size_t unit = 0; unit < sums.hidden; unit += kSliceUnits) {
      const int16_t* sum = sums.At(p, unit);
      float* out = gradient + lesson.stage * sums.hidden + unit;
#pragma omp simd
      for (size_t i = 0; i < kSliceUnits; ++i)
        out[i] += lesson.error * kPerSquare * Clipped(sum[i]) * Clipped(sum[i]);
    }
  }
}

[[gnu::flatten]] void TakeRow(Sliced<int16_t> from, size_t row, float* values) {
  for (size_t unit = 0; unit < from.hidden; unit += kSliceUnits) {
    int16_t* sums = from.At(row, unit);
#pragma omp simd
    for (size_t i = 0; i < kSliceUnits; ++i)
      values[unit + i] = static_cast<float>(sums[i]) / kSlopeOne;
    Units<int16_t>().Store(sums);
  }
}

void RoundRow(const float* values, size_t row, Sliced<int16_t> to) {
  for (size_t unit = 0; unit < to.hidden; unit += kSliceUnits) {
    int16_t* out = to.At(row, unit);
#pragma omp simd
    for (size_t i = 0; i < kSliceUnits; ++i) out[i] = Rounded(values[unit + i] * kHiddenOne);
  }
}

}  // namespace

constinit const SliceKernels SUMITO_SLICE_KERNELS = {
    SumRows, FindErrors, FindSlopes, AddToRows, AddToOutputs, TakeRow, RoundRow};

}  // namespace sumito
