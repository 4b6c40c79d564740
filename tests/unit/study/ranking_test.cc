#include "eval/engines/built_in.h"
#include "eval/engines/searchers.h"
#include "tests/unit/support.h"

namespace sumito {
namespace {

// Every move to a fixed depth, with no window and no table.
class PlainMinimax {
 public:
  PlainMinimax(const Rules& rules, SharedWeights weights)
      : rules_(rules), weights_(std::move(weights)) {}

  // For the mover, in the order of the legal moves.
  std::vector<int> ScoreMoves(const Position& position, int depth) {
    path_.push_back(rules_.Hash(position));
    const int ply = static_cast<int>(path_.size());
    std::vector<int> scores;
    std::vector<View> views;
    std::vector<size_t> places;
    for (const Move move : rules_.LegalMoves(position)) {
      Position child = position;
      rules_.Play(child, move);
      int& score = scores.emplace_back();
      if (const Winners winners = rules_.Judge(child); winners != 0) {
        score = (PointsOf(winners, position.seat) / 30 - 1) * (kWinScore - ply);
      } else if (rules_.info().can_repeat && std::ranges::count(path_, rules_.Hash(child)) > 0) {
        score = 0;
      } else if (depth > 1) {
        score = -std::ranges::max(ScoreMoves(child, depth - 1));
      } else {
        views.push_back(rules_.Look(child));
        places.push_back(scores.size() - 1);
      }
    }
    const std::vector<int> values = EvaluateViews(weights_, views, SupportedSimdLevels().back());
    for (size_t i = 0; i < places.size(); ++i)
      scores[places[i]] = -std::clamp(values[i], -kMaxEvaluation, kMaxEvaluation);
    path_.pop_back();
    return scores;
  }

 private:
  const Rules& rules_;
  SharedWeights weights_;
  std::vector<uint64_t> path_;
};

void CheckRanking(const Rules& rules, const SharedWeights& weights, const Position& position,
                  int depth, Random& random) {
  SCOPED_TRACE(
      fmt::format("{} {} at depth {}", rules.name(), rules.FormatPosition(position), depth));
  const MoveList legal = rules.LegalMoves(position);
  const std::vector<int> scores = PlainMinimax(rules, weights).ScoreMoves(position, depth);
  const auto searcher = MakeSearcher(weights, SupportedSimdLevels().back());
  for (const size_t count : {size_t{kMaxMoves}, size_t{3}}) {
    LineRequest request = {.count = count, .full_width = true};
    std::map<Move, int> allowed;
    for (int i = 0; i < legal.size(); ++i) {
      if (count == 3 && i > 0 && random.Below(2) == 0) continue;
      allowed[request.moves.emplace_back(legal[i])] = scores[i];
    }
    request.also = legal[0];
    searcher->NewGame(TunedSearchOptions(rules), {.depth = depth});
    const std::vector<SearchLine> lines =
        searcher->RankMoves(GameState(rules, position, 0), {.depth = depth}, {}, request);
    std::vector<int> best;
    best.reserve(allowed.size());
    for (const auto& [move, score] : allowed) best.push_back(score);
    std::ranges::sort(best, std::greater<>());
    ASSERT_GE(lines.size(), std::min(count, allowed.size()));
    for (size_t i = 0; i < lines.size(); ++i) {
      ASSERT_EQ(lines[i].score, allowed.at(lines[i].moves[0]));
      ASSERT_TRUE(i < count ? lines[i].score == best[i] : lines[i].moves[0] == request.also);
      allowed.erase(lines[i].moves[0]);
    }
    EXPECT_FALSE(allowed.contains(request.also));
  }
}

TEST(RankMoves, WithoutPruningAgreesWithMinimaxInEveryTwoPlayerGame) {
  Random random(4);
  for (const Rules* rules : AllGames()) {
    if (rules->info().seats > 2) continue;
    const std::vector<Position> positions = RandomPositions(*rules, 3);
    for (const SharedWeights& weights :
         {MaterialWeights(*rules), *LoadWeights(ShippedWeights(*rules), *rules)}) {
      for (size_t trial = 0; trial < 8; ++trial) {
        // The start, the last plies of a game, and any others.
        const size_t index = trial == 0  ? 0
                             : trial < 4 ? positions.size() - 2 * trial
                                         : random.Below(positions.size());
        const int moves = rules->LegalMoves(positions[index]).size();
        if (moves == 0) continue;
        const int depth = moves <= 4 && !rules->info().ejects ? 5
                          : moves <= 16                       ? 4
                          : moves <= 48                       ? 3
                                                              : 2;
        CheckRanking(*rules, weights, positions[index], depth, random);
      }
    }
  }
}

}  // namespace
}  // namespace sumito
