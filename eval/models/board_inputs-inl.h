// What the board adds to a network's hidden layer.
// Compiled once for each SIMD level; see core/simd/dispatch.h.
#if defined(SUMITO_EVAL_MODELS_BOARD_INPUTS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SUMITO_EVAL_MODELS_BOARD_INPUTS_INL_H_
#undef SUMITO_EVAL_MODELS_BOARD_INPUTS_INL_H_
#else
#define SUMITO_EVAL_MODELS_BOARD_INPUTS_INL_H_
#endif

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "core/search/searcher.h"
#include "eval/models/hidden_units-inl.h"
#include "eval/models/weights.h"

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

// A move changes about a third of a square board's tiles, each by two rows, so adding up every
// tile afresh is no more work than an update, and has no branches to mispredict.
template <typename Board>
class SquareInputs {
 public:
  explicit SquareInputs(const Weights& weights)
      : numbers_(weights.network.data()),
        tiles_(weights.tiles.data()),
        hidden_(weights.hidden_units) {}

  HWY_INLINE const int16_t* Sum(const View& view, int /*ply*/) {
    std::array<uint64_t, kSide> ranks = RowsByRank(view);
    // Bytes are quicker to read back from memory than to shift out of registers.
    asm volatile("" : "+m"(ranks));
    const size_t hidden = hidden_;
    const size_t tile_size = Tiles::kRowsPerTile * hidden;
    ForEachStretch(hidden, [&](auto width, size_t first) HWY_ATTR {
      HiddenUnits<width> units(numbers_ + Tiles::TallyRow(view) * hidden + first);
      for (size_t rank = 0; rank < kSide; ++rank) {
        const auto* rows = reinterpret_cast<const uint8_t*>(&ranks[rank]);
        const int16_t* tile = tiles_ + first + 8 * tile_size * rank;
#pragma GCC unroll 8
        for (int file = 0; file < kSide; ++file, tile += tile_size)
          units.Add(tile + rows[file] * hidden);
      }
      units.Store(&sums_[first]);
    });
    return sums_.data();
  }

 private:
  using Tiles = NetworkTiles<true>;
  static constexpr int kSide = Board::kSize - 1;
  // For the cells of a rank: in each byte, the bits of that cell and of the next.
  static constexpr std::array<uint64_t, 256> kPairs = [] {
    std::array<uint64_t, 256> pairs{};
    for (uint64_t cells = 0; cells < pairs.size(); ++cells) {
      for (int file = 0; file < 8; ++file) pairs[cells] |= (cells >> file & 3) << 8 * file;
    }
    return pairs;
  }();

  // NetworkTiles' scattered row within each tile, one in each byte.
  static HWY_INLINE std::array<uint64_t, kSide> RowsByRank(const View& view) {
    static_assert(std::endian::native == std::endian::little);
    const auto pairs = [&](int rank) {
      return kPairs[(view.own | view.blocked) >> 8 * rank & 255] |
             kPairs[(view.other | view.blocked) >> 8 * rank & 255] << 2;
    };
    std::array<uint64_t, kSide> ranks{};
#pragma GCC unroll 8
    for (int rank = 0; rank < kSide; ++rank) {
      const uint64_t tiles = 0x0706050403020100 + rank * uint64_t{0x0808080808080808};
      ranks[rank] = (pairs(rank) | pairs(rank + 1) << 4) ^ tiles;
    }
    return ranks;
  }

  alignas(64) std::array<int16_t, kMaxHiddenUnits> sums_{};
  const int16_t* numbers_;
  const int16_t* tiles_;
  size_t hidden_;
};

// A move changes few of the hexagon's cells. So this keeps the sums for the last position at each
// ply, from both players' views, and reaches a new position from the nearest.
class HexagonInputs {
 public:
  explicit HexagonInputs(const Weights& weights)
      : numbers_(weights.network.data()), hidden_(weights.hidden_units), sums_(kSlots * hidden_) {
    const auto add = [&](int row) {
      for (size_t i = 0; i < sums_.size(); ++i)
        sums_[i] = static_cast<int16_t>(sums_[i] + numbers_[row * hidden_ + i % hidden_]);
    };
    add(Tiles::TallyRow(View()));
    for (const int tile : Cells(kAllCells<HexBoard>)) add(Tiles::Row(View(), tile));
  }

  HWY_INLINE const int16_t* Sum(const View& view, int ply) {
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
    return &sums_[slot * hidden_];
  }

 private:
  using Tiles = NetworkTiles<false>;
  static constexpr size_t kSlots = 2 * kMaxPly + 4;

  struct Change {
    const int16_t* removed;
    const int16_t* added;
  };

  HWY_INLINE void Update(size_t from, size_t to, const View& view) {
    const View& old = views_[from];
    std::array<Change, kCells + 1> changes;  // Only the first `count` are read.
    size_t count = 0;
    const auto row = [&](int index) { return numbers_ + index * hidden_; };
    const Bitboard differ =
        (old.own ^ view.own) | (old.other ^ view.other) | (old.blocked ^ view.blocked);
    for (const int tile : Cells(differ & kAllCells<HexBoard>))
      changes[count++] = {row(Tiles::Row(old, tile)), row(Tiles::Row(view, tile))};
    if (Tiles::TallyRow(old) != Tiles::TallyRow(view))
      changes[count++] = {row(Tiles::TallyRow(old)), row(Tiles::TallyRow(view))};
    views_[to] = view;
    ForEachStretch(hidden_, [&](auto width, size_t first) HWY_ATTR {
      HiddenUnits<width> units(&sums_[from * hidden_ + first]);
      for (const Change& change : std::span(changes).first(count))
        units.Replace(change.removed + first, change.added + first);
      units.Store(&sums_[to * hidden_ + first]);
    });
  }

  const int16_t* numbers_;
  size_t hidden_;
  AlignedVector<int16_t> sums_;
  std::array<View, kSlots> views_{};
};

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
