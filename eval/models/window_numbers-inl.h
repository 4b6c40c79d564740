// Reading each window of a position as a number.
// Compiled once for each SIMD level; see core/simd/dispatch.h.
#if defined(SUMITO_EVAL_MODELS_WINDOW_NUMBERS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SUMITO_EVAL_MODELS_WINDOW_NUMBERS_INL_H_
#undef SUMITO_EVAL_MODELS_WINDOW_NUMBERS_INL_H_
#else
#define SUMITO_EVAL_MODELS_WINDOW_NUMBERS_INL_H_
#endif

#include <array>
#include <bit>
#include <cstdint>

#include "core/games/game.h"
#include "core/simd/lanes-inl.h"
#include "eval/models/pattern_layout.h"

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

template <Game G>
class WindowNumbers {
 public:
  using Numbers = std::array<uint16_t, PatternLayout::Padded(G::kWindows)>;

  // The hexagon's tables are so few that a 16-bit number can say which it is in. Elsewhere a number
  // counts from its window's offset.
  static constexpr bool kOneTable = G::Board::kHexagonal;

  WindowNumbers() = default;
  explicit WindowNumbers(const PatternLayout& layout) : rows_(layout.rows()) {
    for (auto& cells : digit_cells_) cells.fill(kCells - 1);  // Always empty on the hexagon.
    for (size_t i = 0; i < G::kWindows; ++i) {
      const PatternLayout::Group& window = layout.groups()[i];
      if (kOneTable) offsets_[i] = static_cast<uint16_t>(window.offset);
      // Widening bytes takes the lower or the upper half of every sixteen.
      for (size_t digit = 0; digit < window.cells.size(); ++digit)
        digit_cells_[digit][i % 8 + i / 8 % 4 * 16 + i / 32 * 8] =
            static_cast<uint8_t>(window.cells[digit]);
    }
  }

  // `numbers` is aligned for any vector.
  HWY_INLINE void Find(const View& view, Numbers& numbers) const {
    Compute(view, numbers);
    // Reading the numbers back from memory is much faster than extracting them from the vector,
    // which the compiler would otherwise do.
    asm volatile("" : "+m"(numbers));
  }

 private:
  static constexpr size_t kWidth = Numbers().size();
  static constexpr size_t kMaxDigits = 9;

  HWY_INLINE void Compute(const View& view, Numbers& numbers) const {
#if HWY_TARGET == HWY_AVX3_DL
    if constexpr (G::Board::kHexagonal) return PickDigits(view, numbers);
#endif
    constexpr int kBits = PatternLayout::kChunkBits;
    constexpr int kChunks = (std::bit_width(kAllCells<typename G::Board>) + kBits - 1) / kBits;
    // No number overflows 16 bits, so they can be added four to a lane.
    for (size_t first = 0; first < G::kWindows; first += 4 * kBoardLanes) {
      Boards own = kOneTable ? LoadNumbers(&offsets_[first]) : Splat(0);
      Boards other = Splat(0);
#pragma GCC unroll 16
      for (int chunk = 0; chunk < kChunks; ++chunk) {
        const uint16_t* rows = rows_ + kWidth * (chunk << kBits) + first;
        own += LoadNumbers(rows + kWidth * (view.own >> (chunk * kBits) & ((1 << kBits) - 1)));
        other += LoadNumbers(rows + kWidth * (view.other >> (chunk * kBits) & ((1 << kBits) - 1)));
      }
      hn::Store(own + other + other, BoardTag(), reinterpret_cast<uint64_t*>(&numbers[first]));
    }
  }

#if HWY_TARGET == HWY_AVX3_DL
  // With a byte for each cell, one instruction picks a digit of every window, and the cache is left
  // to the weights. Five digits fit a byte.
  HWY_INLINE void PickDigits(const View& view, Numbers& numbers) const {
    static_assert(kWidth == kCells);
    const auto digit = [&](size_t place, char power) HWY_ATTR {
      const __m512i board =
          _mm512_mask_mov_epi8(_mm512_maskz_mov_epi8(view.own, _mm512_set1_epi8(power)), view.other,
                               _mm512_set1_epi8(static_cast<char>(2 * power)));
      return hn::Vec512<uint8_t>{
          _mm512_permutexvar_epi8(_mm512_load_si512(digit_cells_[place].data()), board)};
    };
    const auto low = (digit(0, 1) + digit(1, 3)) + (digit(2, 9) + digit(3, 27)) + digit(4, 81);
    const auto high = (digit(5, 1) + digit(6, 3)) + (digit(7, 9) + digit(8, 27));
    // Side by side the two bytes are low + 256 high, and the number is low + 243 high.
    const auto store = [&](__m512i both, size_t first) HWY_ATTR {
      const __m512i excess = _mm512_maddubs_epi16(both, _mm512_set1_epi16((256 - 243) << 8));
      const __m512i placed = _mm512_add_epi16(both, _mm512_load_si512(&offsets_[first]));
      _mm512_store_si512(&numbers[first], _mm512_sub_epi16(placed, excess));
    };
    store(_mm512_unpacklo_epi8(low.raw, high.raw), 0);
    store(_mm512_unpackhi_epi8(low.raw, high.raw), 32);
  }
#endif

  static HWY_INLINE Boards LoadNumbers(const uint16_t* numbers) {
    return hn::Load(BoardTag(), reinterpret_cast<const uint64_t*>(numbers));
  }

  alignas(64) Numbers offsets_{};
  alignas(64) std::array<std::array<uint8_t, kCells>, kMaxDigits> digit_cells_{};
  const uint16_t* rows_ = nullptr;
};

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
