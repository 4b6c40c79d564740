// Searches a position with the shipped weights: best_move GAME [POSITION].
#include "core/games/games.h"
#include "eval/engines/searchers.h"

namespace sumito {
namespace {

absl::Status PrintBestMove(std::string_view game, std::string_view fen) {
  SUMITO_ASSIGN_OR_RETURN(const Rules* rules, FindGame(game));
  SUMITO_ASSIGN_OR_RETURN(const Position position,
                          fen.empty() ? rules->DefaultStart() : rules->ParsePosition(fen));
  const GameState state(*rules, position);
  if (state.over()) return BadInput("the game is over");

  SUMITO_ASSIGN_OR_RETURN(const SharedWeights weights, LoadWeights(ShippedWeights(*rules), *rules));
  SUMITO_ASSIGN_OR_RETURN(const SimdLevel level, ChooseSimdLevel());
  const std::unique_ptr<Searcher> searcher = MakeSearcher(weights, level);
  const SearchLimits limits = {.nodes = 100'000};
  searcher->NewGame(DefaultSearchOptions(*rules), limits);
  const SearchResult result = searcher->Search(state, limits, {});
  fmt::print("{} scores {} at depth {}\n", rules->FormatMove(result.move, Notation::kAbaPro),
             result.score, result.depth);
  return absl::OkStatus();
}

}  // namespace
}  // namespace sumito

int main(int argc, char** argv) {
  const absl::Status status =
      sumito::PrintBestMove(argc > 1 ? argv[1] : "ataxx", argc > 2 ? argv[2] : "");
  if (!status.ok()) fmt::print(stderr, "{}\n", sumito::MessageOf(status));
  return status.ok() ? 0 : 2;
}
