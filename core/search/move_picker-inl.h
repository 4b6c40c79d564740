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
#include <span>

#include "core/rules/position.h"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

// Where a move is in a table that keeps each cell's moves together. The game has under 64 rows.
constexpr Move SlotByCell(Move move) {
  return MakeMove(MoveCell(move), std::min(MoveRow(move), 63));
}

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
    AddListed<0>(_mm512_maskz_compress_epi8(cells, hn::Iota(hn::ScalableTag<uint8_t>(), 0).raw),
                 Count(cells), merits, history, base);
#else
    for (const int cell : Cells(cells))
      keys_[size_++] = (merits[cell] + history[cell]) * 65536 + base + cell;
#endif
  }

  // AddRow() for a square board, where `cells` are all within `Ranks` ranks from `first_rank`.
  template <int Ranks>
  HWY_INLINE void AddRanks(int row, Bitboard cells, [[maybe_unused]] int first_rank,
                           const int16_t* merits, int bonus) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
    const int first = 8 * first_rank;
    const int16_t* history = history_ + MakeMove(row, first);
    auto base = hn::Set(EightKeys(), bonus * 65536 + MakeMove(row, first));
    int32_t* out = keys_ + size_;
    size_ += Count(cells);
    cells >>= first;
#pragma GCC unroll 8
    for (size_t rank = 0; rank < Ranks; ++rank, base += hn::Set(EightKeys(), 8)) {
      const Bitboard files = cells >> 8 * rank & 255;
      hn::StoreU(PickEight(files, merits + first + 8 * rank, history + 8 * rank) + base,
                 EightKeys(), out);
      out += Count(files);
    }
#else
    AddRow(row, cells, merits, bonus);
#endif
  }

  // Adds one move, whose history is at `slot`.
  HWY_INLINE void Add(Move move, Move slot, int merit) {
    keys_[size_++] = (merit + history_[slot]) * 65536 + move;
  }

#if HWY_TARGET == HWY_AVX3_DL
  // Adds a move from `cell` for each bit of `moves`, in the row that `rows` gives for that bit. The
  // merits and the history are by SlotByCell().
  HWY_INLINE void AddCell(int cell, Bitboard moves, const uint8_t* rows, const int16_t* merits) {
    const size_t first = SlotByCell(MakeMove(0, cell));
    AddListed<6>(_mm512_maskz_compress_epi8(moves, _mm512_load_si512(rows)), Count(moves),
                 merits + first, history_ + first, cell);
  }
#endif

  // Adds change_of(move) to the score of each move so far.
  HWY_INLINE void Rescore(const auto& change_of) {
    for (int32_t& key : std::span(keys_, size_)) key += change_of(static_cast<Move>(key)) * 65536;
  }

  // Call once, after the last move is added.
  HWY_INLINE void Close(bool pass_if_empty) {
    if (size_ == 0 && pass_if_empty) keys_[size_++] = kPass;
#pragma GCC unroll 8
    for (int i = 0; i < kStride; i += kLanes)
      hn::StoreU(hn::Set(KeyTag(), kNoKey), KeyTag(), keys_ + size_ + i);
    left_ = size_;
    FindUpcoming();
  }

  // kNoMove after the last.
  HWY_INLINE Move Next() {
    if (left_ == 0) return kNoMove;
    --left_;
    last_ = upcoming_;
    FindUpcoming();
    return static_cast<Move>(last_);
  }

  // What Next() will give, or after the last move any code. It is found a turn early, so that the
  // processor has it when a wrongly predicted branch leads here.
  Move upcoming() const { return static_cast<Move>(upcoming_); }

  // Next() for a list that is seldom longer than a few moves, and needs no Close().
  HWY_INLINE Move NextOfFew() {
    if (size_ == 0) return kNoMove;
    int32_t best = keys_[--size_];
    for (int i = 0; i < size_; ++i) {
      const int32_t key = keys_[i];
      keys_[i] = std::min(key, best);
      best = std::max(key, best);
    }
    return static_cast<Move>(best);
  }

  // Of the move that Next() last gave.
  int score() const { return last_ >> 16; }

  // Where the next ply's picker may start.
  int32_t* end() const { return keys_ + size_ + 32; }

 private:
  using KeyTag = hn::ScalableTag<int32_t>;
  static constexpr int32_t kNoKey = std::numeric_limits<int32_t>::min();

  static constexpr int kLanes = hn::MaxLanes(KeyTag());
  // Keys are read this many at a time, so that most lists take the same branches.
  static constexpr int kStride = kLanes < 8 ? kLanes : 32;

  // Subtracting without sign puts the keys below the last above all others.
  HWY_INLINE void FindUpcoming() {
    const hn::RebindToUnsigned<KeyTag> tag;
    const auto* keys = reinterpret_cast<const uint32_t*>(keys_);
    const auto last = static_cast<uint32_t>(upcoming_);
    const auto best_from = [&](int first) HWY_ATTR {
      auto some = hn::LoadU(tag, keys + first) - hn::Set(tag, last);
#pragma GCC unroll 8
      for (int i = kLanes; i < kStride; i += kLanes)
        some = hn::Max(some, hn::LoadU(tag, keys + first + i) - hn::Set(tag, last));
      return some;
    };
    auto best = best_from(0);
    for (int first = kStride; first < size_; first += kStride)
      best = hn::Max(best, best_from(first));
    upcoming_ = static_cast<int32_t>(hn::GetLane(hn::MaxOfLanes(tag, best)) + last);
  }

#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  using EightKeys = hn::Full256<int32_t>;

  // For each bit of `wanted` in turn: its merit and history in the upper half, and its place below.
  static HWY_INLINE hn::Vec256<int32_t> PickEight(Bitboard wanted, const int16_t* merits,
                                                  const int16_t* history) {
    // The byte indices of a shuffle. Those with their top bit set give zero, whatever the rest.
    alignas(64) static constexpr auto kPicks = [] {
      std::array<std::array<int32_t, 8>, 256> picks{};
      for (size_t bits = 0; bits < picks.size(); ++bits) {
        size_t count = 0;
        for (const int place : Cells(bits)) picks[bits][count++] = 0x01008080 + 0x02020001 * place;
      }
      return picks;
    }();
    const hn::Full256<int16_t> scores;
    const auto picks = hn::Load(EightKeys(), kPicks[wanted].data());
    const auto sums = hn::LoadDup128(scores, merits) + hn::LoadDup128(scores, history);
    return hn::TableLookupBytesOr0(sums, picks) | (picks & hn::Set(EightKeys(), 7));
  }
#elif HWY_TARGET == HWY_AVX3_DL
  // Each byte of `listed` picks a merit and a history, and goes into the code `Shift` bits up.
  template <int Shift>
  HWY_INLINE void AddListed(__m512i listed, int count, const int16_t* merits,
                            const int16_t* history, int32_t base) {
    const __m512i low = _mm512_add_epi16(_mm512_loadu_si512(merits), _mm512_loadu_si512(history));
    const __m512i high =
        _mm512_add_epi16(_mm512_loadu_si512(merits + 32), _mm512_loadu_si512(history + 32));
    int32_t* out = keys_ + size_;
    size_ += count;
    do {
      const __m512i index = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(listed));
      const __m512i score = _mm512_slli_epi32(_mm512_permutex2var_epi16(low, index, high), 16);
      const __m512i code = Shift == 0 ? index : _mm512_slli_epi32(index, Shift);
      _mm512_storeu_si512(out,
                          _mm512_add_epi32(_mm512_add_epi32(code, _mm512_set1_epi32(base)), score));
      listed = _mm512_alignr_epi32(listed, listed, 4);
      out += 16;
    } while (HWY_UNLIKELY(out < keys_ + size_));
  }
#endif

  int32_t* keys_;
  const int16_t* history_;
  int size_ = 0;
  int left_ = 0;
  int32_t last_ = std::numeric_limits<int32_t>::max();
  int32_t upcoming_ = last_;
};

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
