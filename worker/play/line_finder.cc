#include "worker/play/line_finder.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace sumito {
namespace {

// No game is at stake, so an engine that oversteps its time is waited for.
constexpr int64_t kAnalysisMarginMs = 5000;

Move FirstMoveOf(const SearchLine& line) { return line.moves[0]; }

bool HasLineFor(const std::vector<SearchLine>& lines, Move move) {
  return std::ranges::count(lines, move, FirstMoveOf) > 0;
}

class LineFinder {
 public:
  LineFinder(Player& player, const GameSetup& setup) : player_(player), setup_(setup) {}

  absl::StatusOr<std::vector<SearchLine>> Find(const GameState& state, LineRequest wanted) {
    const MoveList legal = state.rules().LegalMoves(state.position());
    std::vector<Move> choices = wanted.moves;
    if (choices.empty()) choices.assign(legal.begin(), legal.end());
    wanted.count = std::min(wanted.count, choices.size());
    SUMITO_RETURN_IF_ERROR(player_.NewGame(setup_).status());
    std::vector<SearchLine> lines;
    if (player_.RanksMoves()) {
      SUMITO_ASSIGN_OR_RETURN(lines, AskForAll(state, wanted));
    } else if (wanted.count == 1 && wanted.moves.empty()) {
      SUMITO_ASSIGN_OR_RETURN(lines.emplace_back(), BestLine(state, setup_.limits));
      // Two moves are compared only by searches of the same kind.
      if (wanted.also != kNoMove) choices = {FirstMoveOf(lines[0]), wanted.also};
    }
    if (lines.size() < wanted.count ||
        (wanted.also != kNoMove && !HasLineFor(lines, wanted.also))) {
      lines.clear();
      for (const Move move : choices) {
        SUMITO_ASSIGN_OR_RETURN(lines.emplace_back(), LineAfter(state, move, setup_.limits));
      }
    }
    std::ranges::stable_sort(lines, std::greater<>(), &SearchLine::score);
    KeepWanted(wanted, lines);
    return lines;
  }

 private:
  static void KeepWanted(const LineRequest& wanted, std::vector<SearchLine>& lines) {
    const auto rest = lines.begin() + static_cast<ptrdiff_t>(std::min(wanted.count, lines.size()));
    lines.erase(std::remove_if(rest, lines.end(),
                               [&](const auto& line) { return FirstMoveOf(line) != wanted.also; }),
                lines.end());
  }

  absl::StatusOr<Reply> Ask(const GameState& state, const SearchLimits& limits,
                            const LineRequest& wanted) {
    Reply reply;
    for (int attempt = 0; attempt < 3 && reply.move == kNoMove; ++attempt) {
      SUMITO_ASSIGN_OR_RETURN(reply, player_.NewGame(setup_));
      if (reply.fault != v1::NORMAL) continue;
      reply = player_.Choose({.state = state,
                              .own = limits,
                              .other = limits,
                              .margin_ms = kAnalysisMarginMs,
                              .wanted = &wanted});
    }
    if (reply.fault == v1::NORMAL) return reply;
    return Failure("at {} the engine {}", state.rules().FormatPosition(state.position()),
                   reply.reason);
  }

  // Too few, if the engine does not do as it is asked.
  absl::StatusOr<std::vector<SearchLine>> AskForAll(const GameState& state,
                                                    const LineRequest& wanted) {
    SUMITO_ASSIGN_OR_RETURN(Reply reply, Ask(state, setup_.limits, wanted));
    std::vector<SearchLine>& lines = reply.lines;
    std::erase_if(lines, [&](const SearchLine& line) {
      return !wanted.moves.empty() && std::ranges::count(wanted.moves, FirstMoveOf(line)) == 0;
    });
    // A UAI engine also leaves lines from depths at which other moves led.
    std::ranges::stable_sort(lines, std::greater<>(), [](const SearchLine& line) {
      return std::pair(line.depth, line.score);
    });
    const int depth = lines.empty() ? 0 : lines[std::min(wanted.count, lines.size()) - 1].depth;
    std::erase_if(lines, [&](const SearchLine& line) { return line.depth < depth; });
    KeepWanted(wanted, lines);
    if (wanted.also == kNoMove || HasLineFor(lines, wanted.also) || lines.size() < wanted.count)
      return lines;
    SUMITO_ASSIGN_OR_RETURN(const std::vector<SearchLine> other,
                            AskForAll(state, {.moves = {wanted.also}}));
    lines.insert(lines.end(), other.begin(), other.end());
    return lines;
  }

  absl::StatusOr<SearchLine> BestLine(const GameState& state, const SearchLimits& limits) {
    // Some engines answer a forced move without a search.
    const MoveList legal = state.rules().LegalMoves(state.position());
    if (legal.size() == 1) return LineAfter(state, legal[0], limits);
    SUMITO_ASSIGN_OR_RETURN(const Reply reply, Ask(state, limits, {}));
    if (reply.score == kNoScore) {
      return BadInput("at {} the engine gave no score, which an analysis needs",
                      state.rules().FormatPosition(state.position()));
    }
    const auto line = std::ranges::find(reply.lines, reply.move, FirstMoveOf);
    return line != reply.lines.end() ? *line : SearchLine{{reply.move}, reply.score};
  }

  absl::StatusOr<SearchLine> LineAfter(GameState state, Move move, SearchLimits limits) {
    const int side = state.side();
    state.Play(move);
    if (state.over()) {
      const int sign = PointsOf(state.winners(), side) / (kGamePoints / 2) - 1;
      return SearchLine{{move}, sign * (kWinScore - 1), 1};
    }
    if (limits.depth > 1) --limits.depth;
    SUMITO_ASSIGN_OR_RETURN(SearchLine line, BestLine(state, limits));
    line.moves.insert(line.moves.begin(), move);
    line.moves.resize(std::min<size_t>(line.moves.size(), kMaxPly));
    if (IsDecisive(line.score)) line.score += line.score > 0 ? -1 : 1;
    line.score = -line.score;
    if (line.depth > 0) ++line.depth;
    return line;
  }

  Player& player_;
  const GameSetup& setup_;
};

}  // namespace

absl::StatusOr<LineRequest> ToLineRequest(const v1::WantedLines& wanted, const GameState& state) {
  LineRequest request = {.count = wanted.count(), .full_width = wanted.full_width()};
  for (const Move move : state.rules().LegalMoves(state.position())) {
    if (std::ranges::count(wanted.moves(), move) > 0) {
      request.moves.push_back(move);
    } else if (!wanted.moves().empty()) {
      continue;
    }
    if (wanted.has_also() && wanted.also() == move) request.also = move;
  }
  if (request.count == 0 || std::cmp_not_equal(request.moves.size(), wanted.moves_size()) ||
      wanted.has_also() != (request.also != kNoMove)) {
    return BadInput("the lines that are wanted are not those of legal moves");
  }
  return request;
}

absl::StatusOr<std::vector<SearchLine>> FindLines(Player& player, GameSetup setup,
                                                  const GameState& state,
                                                  const LineRequest& wanted) {
  setup.lines = wanted.count;
  return LineFinder(player, setup).Find(state, wanted);
}

}  // namespace sumito
