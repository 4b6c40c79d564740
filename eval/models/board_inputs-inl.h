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

  static constexpr size_t kRanks = Board::kSize - 1;
  using Rows = std::array<uint64_t, kRanks>;

  HWY_INLINE const int16_t* Sum(const View& view, int /*ply*/) {
    Rows rows;
    FindRows(view, rows);
    const size_t hidden = hidden_;
    ForEachStretch(hidden, [&](auto width, size_t first) HWY_ATTR {
      HiddenUnits<width> units(numbers_ + Tiles::TallyRow(view) * hidden + first);
      for (size_t rank = 0; rank < kRanks; ++rank) AddRank(rows, rank, hidden, first, units);
      units.Store(&sums_[first]);
    });
    return sums_.data();
  }

  static HWY_INLINE void FindRows(const View& view, Rows& rows) {
    rows = TileRowsByRank<kRanks>(view);
    // Bytes are quicker to read back from memory than to shift out of registers.
    asm volatile("" : "+m"(rows));
  }

  // Adds a rank's tiles to the units from `first` on, of `hidden` in all.
  template <size_t Width>
  HWY_INLINE void AddRank(const Rows& rows, size_t rank, size_t hidden, size_t first,
                          HiddenUnits<Width>& units) const {
    const auto* row = reinterpret_cast<const uint8_t*>(&rows[rank]);
    const size_t tile_size = Tiles::kRowsPerTile * hidden;
    const int16_t* tile = tiles_ + first + 8 * tile_size * rank;
#pragma GCC unroll 8
    for (size_t file = 0; file < kRanks; ++file, tile += tile_size)
      units.Add(tile + row[file] * hidden);
  }

 private:
  using Tiles = NetworkTiles<true>;
  static_assert(std::endian::native == std::endian::little);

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
