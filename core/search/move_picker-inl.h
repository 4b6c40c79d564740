// Scores moves and hands them out best first.
// Compiled once for each SIMD level; see core/simd/dispatch.h.
#if defined(SUMITO_CORE_SEARCH_MOVE_PICKER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SUMITO_CORE_SEARCH_MOVE_PICKER_INL_H_
#undef SUMITO_CORE_SEARCH_MOVE_PICKER_INL_H_
#else
#define SUMITO_CORE_SEARCH_MOVE_PICKER_INL_H_
#endif

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

#include "core/rules/position.h"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

// A move's key is its score above its code, so keys are distinct and the order is the same at
// every level. Nothing is sorted: most nodes look at only the first few moves.
class MovePicker {
 public:
  // The most keys that a picker writes, padding included.
  static constexpr int kCapacity = kMaxMoves + 32;

  // `history` has a score for each move code.
  MovePicker(int32_t* keys, const int16_t* history) : keys_(keys), history_(history) {}

  // Adds a move to each of `cells`, scored bonus + merits[cell] + its history.
  HWY_INLINE void AddRow(int row, Bitboard cells, const int16_t* merits, int bonus) {
    const int16_t* history = history_ + MakeMove(row, 0);
    const int32_t base = bonus * 65536 + MakeMove(row, 0);
#if HWY_TARGET == HWY_AVX3_DL
    const __m512i low = _mm512_add_epi16(_mm512_loadu_si512(merits), _mm512_loadu_si512(history));
    const __m512i high =
        _mm512_add_epi16(_mm512_loadu_si512(merits + 32), _mm512_loadu_si512(history + 32));
    __m512i listed = _mm512_maskz_compress_epi8(cells, hn::Iota(hn::ScalableTag<uint8_t>(), 0).raw);
    int32_t* out = keys_ + size_;
    size_ += Count(cells);
    do {
      const __m512i cell = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(listed));
      const __m512i score = _mm512_slli_epi32(_mm512_permutex2var_epi16(low, cell, high), 16);
      _mm512_storeu_si512(out,
                          _mm512_add_epi32(_mm512_add_epi32(cell, _mm512_set1_epi32(base)), score));
      listed = _mm512_alignr_epi32(listed, listed, 4);
      out += 16;
    } while (out < keys_ + size_);
#else
    for (const int cell : Cells(cells))
      keys_[size_++] = (merits[cell] + history[cell]) * 65536 + base + cell;
#endif
  }

  // Call after the last AddRow().
  HWY_INLINE void Close(bool pass_if_empty) {
    if (size_ == 0 && pass_if_empty) keys_[size_++] = kPass;
    hn::StoreU(hn::Set(KeyTag(), kNoKey), KeyTag(), keys_ + size_);
    left_ = size_;
  }

  // kNoMove after the last.
  HWY_INLINE Move Next() {
    if (left_ == 0) return kNoMove;
    --left_;
    const KeyTag tag;
    const auto ceiling = hn::Set(tag, last_);
    const auto none = hn::Set(tag, kNoKey);
    auto best = none;
    for (int i = 0; i < size_; i += static_cast<int>(hn::Lanes(tag))) {
      const auto keys = hn::LoadU(tag, keys_ + i);
      best = hn::Max(best, hn::IfThenElse(hn::Lt(keys, ceiling), keys, none));
    }
    last_ = hn::GetLane(hn::MaxOfLanes(tag, best));
    return static_cast<Move>(last_);
  }

  // Of the move that Next() last gave.
  int score() const { return last_ >> 16; }

  // Where the next ply's picker may start.
  int32_t* end() const { return keys_ + size_ + 16; }

 private:
  using KeyTag = hn::ScalableTag<int32_t>;
  static constexpr int32_t kNoKey = std::numeric_limits<int32_t>::min();

  int32_t* keys_;
  const int16_t* history_;
  int size_ = 0;
  int left_ = 0;
  int32_t last_ = std::numeric_limits<int32_t>::max();
};

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
