#include "eval/models/pattern_layout.h"

#include <algorithm>
#include <array>

#include "core/games/game_types.h"

namespace sumito {
namespace {

Bitboard SetOf(std::span<const int> cells) {
  Bitboard set = 0;
  for (const int cell : cells) set |= Bit(cell);
  return set;
}

}  // namespace

View ViewOfPattern(std::span<const int> cells, uint32_t number) {
  View view;
  for (const int cell : cells) {
    view.own |= Bitboard{number % 3 == 1} << cell;
    view.other |= Bitboard{number % 3 == 2} << cell;
    number /= 3;
  }
  return view;
}

uint32_t NumberOfPattern(std::span<const int> cells, const View& view) {
  uint32_t number = 0;
  for (size_t i = cells.size(); i-- > 0;) {
    number = 3 * number + (view.own >> cells[i] & 1) + 2 * (view.other >> cells[i] & 1);
  }
  return number;
}

PatternLayout::PatternLayout(const Grid& grid, std::span<const Bitboard> groups) : grid_(grid) {
  for (const Bitboard cells : groups) AddGroup(cells);
  const size_t width = Padded(groups_.size());
  rows_.resize(width * (kChunks << kChunkBits));
  const auto row = [&](int chunk, int value) {
    return &rows_[width * (chunk << kChunkBits | value)];
  };
  for (size_t g = 0; g < groups_.size(); ++g) {
    uint16_t power = 1;
    for (const int cell : groups_[g].cells) {
      row(cell / kChunkBits, 1 << cell % kChunkBits)[g] = power;
      power *= 3;
    }
    offsets_.push_back(groups_[g].offset);
  }
  for (int chunk = 0; chunk < kChunks; ++chunk) {
    for (int value = 1; value < 1 << kChunkBits; ++value) {
      const uint16_t* rest = row(chunk, value & (value - 1));
      std::transform(rest, rest + width, row(chunk, value & -value), row(chunk, value),
                     std::plus<>());
    }
  }
}

void PatternLayout::AddGroup(Bitboard cells) {
  for (const Group& model : groups_) {
    if (!model.first_of_table) continue;
    for (const Symmetry& symmetry : grid_.symmetries()) {
      if (Transform(symmetry, SetOf(model.cells)) != cells) continue;
      Group image = {model.cells, model.offset, model.size, false};
      for (int& cell : image.cells) cell = symmetry[cell];
      groups_.push_back(std::move(image));
      return;
    }
  }
  Group& group = groups_.emplace_back(Group{{}, entries_, 1, true});
  for (const int cell : Cells(cells)) {
    group.cells.push_back(cell);
    group.size *= 3;
  }
  entries_ += group.size;
}

const PatternLayout& PatternLayout::WindowsOf(const Rules& rules) {
  return *WithGame(rules, [&]<typename G>(std::type_identity<G>) {
    static const PatternLayout kLayout(rules.grid(), G::Shapes().windows);
    return &kLayout;
  });
}

PatternLayout PatternLayout::PartsOf(const Rules& rules) {
  return {rules.grid(),
          WithGame(rules, []<typename G>(std::type_identity<G>) { return G::Shapes().parts; })};
}

bool PatternLayout::Group::IsInside(const Group& larger) const {
  return (SetOf(cells) & ~SetOf(larger.cells)) == 0;
}

size_t PatternLayout::CountHolders(const Group& part) const {
  return std::ranges::count_if(groups_, [&](const Group& group) { return part.IsInside(group); });
}

void PatternLayout::Find(const View& view, uint32_t* entries) const {
  const size_t width = Padded(groups_.size());
  for (size_t first = 0; first < width; first += 32) {
    std::array<uint16_t, 32> numbers{};
    for (int chunk = 0; chunk < kChunks; ++chunk) {
      const auto row = [&](Bitboard cells) {
        const size_t value = cells >> (chunk * kChunkBits) & ((1 << kChunkBits) - 1);
        return &rows_[width * (chunk << kChunkBits | value) + first];
      };
      const uint16_t* own = row(view.own);
      const uint16_t* other = row(view.other);
      for (size_t i = 0; i < numbers.size(); ++i) numbers[i] += own[i] + 2 * other[i];
    }
    for (size_t g = first; g < std::min(first + 32, groups_.size()); ++g)
      entries[g] = offsets_[g] + numbers[g - first];
  }
}

std::vector<uint32_t> PatternLayout::CanonicalEntries() const {
  std::vector<uint32_t> canonical(entries_, entries_);
  for (const Group& group : groups_) {
    if (!group.first_of_table) continue;
    for (const Symmetry& symmetry : grid_.symmetries()) {
      std::vector<int> image = group.cells;
      for (int& cell : image) cell = symmetry[cell];
      if (SetOf(image) != SetOf(group.cells)) continue;
      for (uint32_t number = 0; number < group.size; ++number) {
        uint32_t& least = canonical[group.offset + number];
        least = std::min(least,
                         group.offset + NumberOfPattern(image, ViewOfPattern(group.cells, number)));
      }
    }
  }
  return canonical;
}

}  // namespace sumito
