#include "eval/fit/network/network_model.h"

#include <algorithm>

#include "core/games/game_types.h"
#include "core/search/searcher.h"

namespace sumito {
namespace {

template <typename Tiles>
size_t ListRows(const View& view, Bitboard board, NetworkModel::Rows& rows) {
  size_t count = 0;
  rows[count++] = static_cast<uint16_t>(Tiles::TallyRow(view));
  for (const int tile : Cells(Tiles::All(board)))
    rows[count++] = static_cast<uint16_t>(Tiles::Row(view, tile));
  return count;
}

}  // namespace

NetworkModel::NetworkModel(const Rules& rules, size_t hidden_units, uint64_t seed)
    : rules_(rules),
      shape_(NetworkShape::Of(rules, hidden_units)),
      phase_(WithGame(rules, []<typename G>(std::type_identity<G>) { return &G::Phase; })),
      values_(shape_.size()) {
  Random random(seed);
  const auto noise = [&](double size) {
    return static_cast<float>((2 * random.Uniform() - 1) * size);
  };
  // Only rows that positions without blocked cells use get noise. The rest stay zero until a
  // position needs them.
  std::vector<bool> done(shape_.rows);
  Rows rows{};
  for (int i = 0; i < 2000; ++i) {
    const Bitboard pieces = (random.Next() | random.Next()) & rules.grid().cells();
    const Bitboard own = pieces & random.Next();
    const NetworkExample example = Describe({own, pieces ^ own}, rows);
    for (const uint16_t row : std::span(rows).first(example.row_count).subspan(1)) {
      if (done[row]) continue;
      done[row] = true;
      std::generate_n(&values_[row * shape_.hidden], shape_.hidden, [&] { return noise(0.04); });
    }
  }
  // The tally rows start every unit inside its range, and all stages start alike.
  std::fill(&values_[rows[0] * shape_.hidden], &values_[shape_.outputs_at()], 0.3F);
  for (size_t i = shape_.outputs_at(); i < shape_.biases_at(); ++i) {
    values_[i] = i < shape_.outputs_at() + shape_.hidden ? noise(0.3) : values_[i - shape_.hidden];
  }
}

float NetworkModel::UnitAt(size_t index) const {
  if (index < shape_.outputs_at()) return kHiddenOne;
  return index < shape_.biases_at() ? kOutputOne : kScoreScale;
}

void NetworkModel::Import(const v1::WeightsFile& file) {
  for (size_t i = 0; i < values_.size(); ++i)
    values_[i] = static_cast<float>(ValueAt<int16_t>(file.values(), i)) / UnitAt(i);
}

v1::WeightsFile NetworkModel::Export() const {
  std::vector<int16_t> values(values_.size());
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<int16_t>(std::lround(values_[i] * UnitAt(i)));
  v1::WeightsFile file;
  file.set_game(std::string(rules_.name()));
  file.set_model(v1::NNUE);
  file.set_hidden_units(static_cast<uint32_t>(shape_.hidden));
  file.set_values(std::string(AsBytes(std::span<const int16_t>(values))));
  return file;
}

void NetworkModel::ReadUnknownBlocksAsEmpty(std::span<const uint8_t> learnt) {
  const bool hexagonal = rules_.grid().hexagonal();
  const size_t per_tile =
      hexagonal ? NetworkTiles<false>::kRowsPerTile : NetworkTiles<true>::kRowsPerTile;
  const size_t tiles = hexagonal ? NetworkTiles<false>::kTiles : NetworkTiles<true>::kTiles;
  // A blocked cell sets its bit for both players, which lie this far apart in a row's number.
  const int apart = hexagonal ? 1 : 2;
  const size_t own_bits = hexagonal ? 0x01 : 0x33;
  for (size_t row = 0; row < tiles * per_tile; ++row) {
    const size_t blocked = row & row >> apart & own_bits;
    if (blocked == 0 || learnt[row] != 0) continue;
    const size_t open = row ^ blocked ^ blocked << apart;
    std::copy_n(&values_[open * shape_.hidden], shape_.hidden, &values_[row * shape_.hidden]);
  }
}

NetworkExample NetworkModel::Describe(const View& view, Rows& rows) const {
  const Grid& grid = rules_.grid();
  const size_t count = grid.hexagonal() ? ListRows<NetworkTiles<false>>(view, grid.cells(), rows)
                                        : ListRows<NetworkTiles<true>>(view, grid.cells(), rows);
  return {rows.data(), count, static_cast<size_t>(StageOfPhase(phase_(view))), 0};
}

float NetworkModel::Logit(const View& view, const FitKernels& kernels) const {
  Rows rows{};
  return kernels.network_pass(numbers(), Describe(view, rows), nullptr);
}

}  // namespace sumito
