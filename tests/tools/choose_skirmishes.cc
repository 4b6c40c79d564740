// choose_skirmishes GAME COUNT FILE writes the bits of that many level skirmishes.
#include <cstdlib>
#include <set>

#include "coordinator/jobs/playing/skirmishes.h"
#include "core/files/files.h"
#include "core/games/games.h"
#include "core/rules/canonical.h"
#include "core/text/strings.h"
#include "eval/engines/searchers.h"

namespace sumito {
namespace {

// A quick search turns down most of those that the longer one would.
bool IsLevel(Searcher& searcher, const Rules& rules, const Position& position) {
  const auto is_within = [&](int score, uint64_t nodes) {
    searcher.NewGame(DefaultSearchOptions(rules), {.nodes = nodes});
    return std::abs(searcher.Search({rules, position}, {.nodes = nodes}, {}).score) <= score;
  };
  return rules.Judge(position) == 0 && is_within(200, 500) && is_within(80, 3000);
}

absl::Status Choose(std::string_view game, size_t count, const std::string& path) {
  SUMITO_ASSIGN_OR_RETURN(const Rules* rules, FindGame(game));
  SUMITO_ASSIGN_OR_RETURN(const SharedWeights weights,
                          LoadWeights(FirstShippedWeights(*rules), *rules));
  SUMITO_ASSIGN_OR_RETURN(const SimdLevel level, ChooseSimdLevel());
  const std::unique_ptr<Searcher> searcher = MakeSearcher(weights, level);
  std::set<uint64_t> seen;
  std::string bits;
  for (uint32_t number = 0; count > 0; ++number) {
    if (number > 100 * (seen.size() + 100)) return Failure("{} has too few skirmishes", game);
    bits.resize(number / 8 + 1);
    const std::optional<Position> position = MakeSkirmish(*rules, number);
    if (!position || !seen.insert(CanonicalKey(*rules, *position)).second ||
        !IsLevel(*searcher, *rules, *position))
      continue;
    bits.back() = static_cast<char>(bits.back() | 1 << number % 8);
    --count;
  }
  return WriteBytes(path, bits);
}

}  // namespace
}  // namespace sumito

int main(int argc, char** argv) {
  const std::optional<size_t> count = sumito::ParseNumber<size_t>(argc == 4 ? argv[2] : "");
  const absl::Status status = count ? sumito::Choose(argv[1], *count, argv[3])
                                    : sumito::BadInput("usage: choose_skirmishes GAME COUNT FILE");
  if (!status.ok()) fmt::print(stderr, "{}\n", sumito::MessageOf(status));
  return status.ok() ? 0 : 2;
}
