#include "eval/fit/network/network_model.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/games/game_types.h"
#include "core/search/searcher.h"
#include "eval/models/loading.h"

namespace sumito {
namespace {

template <typename G>
NetworkExample DescribeIn(const View& view, NetworkModel::Rows& rows) {
  using Tiles = NetworkTiles<!G::Board::kHexagonal>;
  size_t count = 0;
  rows[count++] = static_cast<uint16_t>(Tiles::TallyRow(view));
  if constexpr (G::Board::kHexagonal) {
    for (const int tile : Cells(kAllCells<HexBoard>))
      rows[count++] = static_cast<uint16_t>(Tiles::Row(view, tile));
  } else {
    constexpr size_t kSide = G::Board::kSize - 1;
    const auto bytes = std::bit_cast<std::array<uint8_t, 8 * kSide>>(TileRowsByRank<kSide>(view));
    // A whole rank of eight is one vector. What lies past the board is written over.
#pragma GCC unroll 8
    for (size_t rank = 0; rank < kSide; ++rank, count += kSide) {
      for (size_t file = 0; file < 8; ++file) {
        const size_t tile = 8 * rank + file;
        rows[count + file] = static_cast<uint16_t>(tile * Tiles::kRowsPerTile + bytes[tile]);
      }
    }
  }
  if constexpr (HasTactics<G>) {
    static_assert(G::kTacticSizes.size() <= kMaxTactics);
    const auto tactics = G::Tactics(view);
    for (size_t i = 0; i < tactics.size(); ++i)
      rows[count++] = static_cast<uint16_t>(Tiles::kRows + kTacticRows<G>[i] + tactics[i]);
  }
  return {rows.data(), count, static_cast<size_t>(StageOfPhase(G::Phase(view))), 0};
}

#ifdef __x86_64__
template <typename G>
[[gnu::target("popcnt,bmi,bmi2"), gnu::flatten]] NetworkExample DescribeWithBitCounts(
    const View& view, NetworkModel::Rows& rows) {
  return DescribeIn<G>(view, rows);
}
#endif

auto DescriberFor(const Rules& rules, [[maybe_unused]] SimdLevel level) {
  return WithGame(rules, [&]<typename G>(std::type_identity<G>) {
#ifdef __x86_64__
    if (level != SimdLevel::kScalar) return &DescribeWithBitCounts<G>;
#endif
    return &DescribeIn<G>;
  });
}

}  // namespace

NetworkModel::NetworkModel(const Rules& rules, size_t hidden_units, uint64_t seed, SimdLevel level)
    : rules_(rules),
      tactic_rows_(TacticRowsOf(rules)),
      shape_(ShapeFor(rules, hidden_units)),
      describe_(DescriberFor(rules, level)),
      values_(shape_.size()) {
  Random random(seed);
  const auto noise = [&](double size) {
    return static_cast<float>((2 * random.Uniform() - 1) * size);
  };
  // Only tiles that positions without blocked cells use get noise. Other rows stay zero until a
  // position needs them.
  const size_t board_rows = shape_.rows - tactic_rows_;
  std::vector<bool> done(shape_.rows);
  Rows rows{};
  for (int i = 0; i < 2000; ++i) {
    const Bitboard pieces = (random.Next() | random.Next()) & rules.grid().cells();
    const Bitboard own = pieces & random.Next();
    const NetworkExample example = Describe({own, pieces ^ own}, rows);
    for (const uint16_t row : std::span(rows).first(example.row_count).subspan(1)) {
      if (row >= board_rows || done[row]) continue;
      done[row] = true;
      std::generate_n(&values_[row * shape_.hidden], shape_.hidden, [&] { return noise(0.04); });
    }
  }
  // The tally rows start every unit inside its range, and all stages start alike.
  std::fill(&values_[rows[0] * shape_.hidden], &values_[board_rows * shape_.hidden], 0.3F);
  for (size_t i = shape_.outputs_at(); i < shape_.biases_at(); ++i) {
    values_[i] = i < shape_.outputs_at() + shape_.hidden ? noise(0.3) : values_[i - shape_.hidden];
  }
}

NetworkShape NetworkModel::ShapeFor(const Rules& rules, size_t hidden_units) {
  return NetworkShape::Of(rules, hidden_units, TacticRowsOf(rules));
}

size_t NetworkModel::Scattered(size_t row) const {
  return rules_.grid().hexagonal() ? row : NetworkTiles<true>::Scattered(static_cast<int>(row));
}

void NetworkModel::ForEachStored(const NetworkShape& file,
                                 const std::function<void(size_t, size_t, float)>& visit) const {
  for (size_t row = 0; row < file.rows; ++row) {
    for (size_t i = 0; i < file.hidden; ++i)
      visit(Scattered(row) * shape_.hidden + i, row * file.hidden + i, kHiddenOne);
  }
  for (size_t stage = 0; stage < kNetworkStages; ++stage) {
    for (size_t i = 0; i < file.hidden; ++i)
      visit(shape_.outputs_at() + stage * shape_.hidden + i,
            file.outputs_at() + stage * file.hidden + i, kOutputOne);
    visit(shape_.biases_at() + stage, file.biases_at() + stage, kScoreScale);
  }
}

void NetworkModel::Import(const v1::WeightsFile& file) {
  // Units that the file lacks know nothing of blocks.
  ReadUnknownBlocksAsEmpty(std::vector<uint8_t>(shape_.rows));
  // They come in twins whose outputs cancel. With no output at all, a unit would have only noise to
  // learn from, and would drift out of its range for good.
  for (size_t unit = file.hidden_units(); unit < shape_.hidden; unit += 2) {
    for (size_t at = unit; at < shape_.biases_at(); at += shape_.hidden)
      values_[at + 1] = at < shape_.outputs_at() ? values_[at] : -values_[at];
  }
  ForEachStored(NetworkShape::Of(rules_, file.hidden_units(), file.tactic_rows()),
                [&](size_t at, size_t file_at, float unit) {
                  values_[at] = static_cast<float>(ValueAt<int16_t>(file.values(), file_at)) / unit;
                });
}

v1::WeightsFile NetworkModel::Export() const {
  std::vector<int16_t> values(values_.size());
  ForEachStored(shape_, [&](size_t at, size_t file_at, float unit) {
    values[file_at] = static_cast<int16_t>(std::lround(values_[at] * unit));
  });
  v1::WeightsFile file;
  file.set_game(std::string(rules_.name()));
  file.set_model(v1::NNUE);
  file.set_hidden_units(static_cast<uint32_t>(shape_.hidden));
  file.set_tactic_rows(static_cast<uint32_t>(tactic_rows_));
  file.set_values(std::string(AsBytes(std::span<const int16_t>(values))));
  return file;
}

void NetworkModel::ForEachUnknownBlock(std::span<const uint8_t> learnt,
                                       const std::function<void(size_t, size_t)>& visit) const {
  const bool hexagonal = rules_.grid().hexagonal();
  const size_t per_tile =
      hexagonal ? NetworkTiles<false>::kRowsPerTile : NetworkTiles<true>::kRowsPerTile;
  const size_t tiles = hexagonal ? NetworkTiles<false>::kTiles : NetworkTiles<true>::kTiles;
  // A blocked cell sets its bit for both players, which lie this far apart in a row's number.
  const int apart = hexagonal ? 1 : 2;
  const size_t own_bits = hexagonal ? 0x01 : 0x33;
  for (size_t row = 0; row < tiles * per_tile; ++row) {
    const size_t blocked = row & row >> apart & own_bits;
    if (blocked == 0 || learnt[Scattered(row)] != 0) continue;
    const size_t open = row ^ blocked ^ blocked << apart;
    for (size_t i = 0; i < shape_.hidden; ++i)
      visit(Scattered(row) * shape_.hidden + i, Scattered(open) * shape_.hidden + i);
  }
}

void NetworkModel::ReadUnknownBlocksAsEmpty(std::span<const uint8_t> learnt) {
  ForEachUnknownBlock(learnt, [&](size_t at, size_t open_at) { values_[at] = values_[open_at]; });
}

void NetworkModel::RestoreBlocks(const NetworkModel& before, std::span<const uint8_t> learnt) {
  ForEachUnknownBlock(learnt, [&](size_t at, size_t open_at) {
    values_[at] += before.values_[at] - before.values_[open_at];
  });
}

std::vector<uint8_t> NetworkModel::RowsThatKnowBlocks() const {
  std::vector<uint8_t> known(shape_.rows);
  ForEachUnknownBlock(std::vector<uint8_t>(shape_.rows), [&](size_t at, size_t open_at) {
    if (values_[at] != values_[open_at]) known[at / shape_.hidden] = 1;
  });
  return known;
}

NetworkExample NetworkModel::Describe(const View& view, Rows& rows) const {
  return describe_(view, rows);
}

float NetworkModel::Logit(const View& view, const FitKernels& kernels) const {
  Rows rows{};
  return kernels.network_pass(numbers(), Describe(view, rows), nullptr);
}

}  // namespace sumito
