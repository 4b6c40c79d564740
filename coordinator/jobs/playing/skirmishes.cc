#include "coordinator/jobs/playing/skirmishes.h"

#include <array>
#include <map>
#include <numeric>

#include "core/games/games.h"
#include "core/random/random.h"

namespace sumito {
namespace {

constexpr int kSkirmishSide = 4;

const std::vector<uint32_t>& LevelCandidates(const Rules& rules) {
  static const auto kByGame = [] {
    std::map<const Rules*, std::vector<uint32_t>> games;
    for (const Rules* game : AllGames()) {
      std::vector<uint32_t>& numbers = games[game];
      const std::string_view bits = ShippedSkirmishes(*game);
      for (uint32_t byte = 0; byte < bits.size(); ++byte) {
        for (const int bit : Cells(static_cast<uint8_t>(bits[byte])))
          numbers.push_back(8 * byte + bit);
      }
    }
    return games;
  }();
  return kByGame.at(&rules);
}

}  // namespace

std::optional<Position> MakeSkirmish(const Rules& rules, uint32_t number) {
  Random random(Mix(number));
  const Grid& grid = rules.grid();
  Position position = rules.DefaultStart();
  const auto row = static_cast<int>(random.Below(grid.size() - kSkirmishSide + 1));
  const auto column = static_cast<int>(random.Below(grid.size() - kSkirmishSide + 1));
  std::array<int, size_t{kSkirmishSide} * kSkirmishSide> room{};
  size_t left = 0;
  for (int i = 0; i < std::ssize(room); ++i) {
    const std::optional<int> cell =
        grid.CellAt({row + i / kSkirmishSide, column + i % kSkirmishSide});
    if (cell && (position.blocked & Bit(*cell)) == 0) room[left++] = *cell;
  }
  for (const uint32_t seat : {0, 1}) {
    position.pieces[seat] = 0;
    for (uint32_t stones = 2 + seat + random.Below(2); stones > 0; --stones) {
      if (left == 0) return std::nullopt;
      int& cell = room[random.Below(left)];
      position.pieces[seat] |= Bit(cell);
      cell = room[--left];
    }
  }
  return position;
}

Skirmishes::Skirmishes(const Rules& rules, uint64_t seed)
    : rules_(&rules),
      numbers_(&LevelCandidates(rules)),
      first_(Mix(seed, 0) >> 32),
      stride_(Mix(seed, 1) >> 40) {
  while (size() > 0 && std::gcd(stride_, size()) != 1) ++stride_;
}

Position Skirmishes::At(uint64_t index) const {
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): only a position is ever marked level.
  return *MakeSkirmish(*rules_, (*numbers_)[(first_ + index * stride_) % size()]);
}

}  // namespace sumito
