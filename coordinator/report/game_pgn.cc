#include "coordinator/report/game_pgn.h"
#include <fmt/ranges.h>

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "absl/time/time.h"
#include "eval/records/efforts.h"
#include "eval/records/limits.h"

namespace sumito {
namespace {

// The job's, if an engine plays under it, or else one that all its engines have, or else none. It
// is the same for all the job's games, so that they are rated together.
v1::Limit LimitOfJob(const v1::JobSpec& spec) {
  const std::string first = DescribeLimit(LimitFor(spec.engines(0), spec.conditions()));
  bool shared = true;
  for (const v1::Engine& engine : spec.engines()) {
    if (!IsSet(engine.limit())) return spec.conditions().limit();
    shared = shared && DescribeLimit(engine.limit()) == first;
  }
  return shared ? spec.engines(0).limit() : v1::Limit();
}

// From the start of its opening's moves, where the book gave them.
absl::StatusOr<GameState> ReplayWithOpening(const Variant& variant, const v1::GameRecord& game) {
  SUMITO_ASSIGN_OR_RETURN(GameState played, Replay(variant, game));
  if (!game.has_line()) return played;
  SUMITO_ASSIGN_OR_RETURN(const Position start, variant.Parse(game.line().start()));
  GameState whole(*variant.rules, start, /*max_plies=*/0);
  for (size_t ply = 0; ply < game.line().moves().size() / sizeof(Move); ++ply) {
    const auto move = ValueAt<Move>(game.line().moves(), ply);
    if (whole.ending() == Ending::kRules || !variant.rules->IsLegal(whole.position(), move)) break;
    whole.Play(move);
  }
  if (whole.position() != played.start())
    return BadInput("the opening's moves do not lead to the game");
  for (const Move move : played.moves()) whole.Play(move);
  return whole;
}

// As cutechess writes it, with the nodes as fastchess adds them: "+0.35/12 0.081s, n=52113".
std::string CommentOn(const v1::GameRecord& game, size_t ply) {
  const int score = ScoreAt(game, ply);
  std::string text = score == kNoScore ? "" : FormatPgnScore(score);
  const std::optional<Effort> effort = EffortAt(game, ply);
  if (!effort) return text;
  if (!text.empty()) text += effort->depth > 0 ? fmt::format("/{} ", effort->depth) : " ";
  text += fmt::format("{:.3f}s", static_cast<double>(effort->microseconds) / 1e6);
  return effort->nodes > 0 ? fmt::format("{}, n={}", text, effort->nodes) : text;
}

}  // namespace

std::string FormatPgnScore(int score) {
  if (IsDecisive(score))
    return fmt::format("{}M{}", score > 0 ? '+' : '-', std::max(0, kWinScore - std::abs(score)));
  return score == 0 ? "0.00" : fmt::format("{:+.2f}", score / 100.0);
}

absl::StatusOr<std::string> StoredGameAsPgn(const v1::JobStatus& job, uint64_t index,
                                            const v1::GameRecord& game, const PgnStyle& style) {
  const v1::JobSpec& spec = job.spec();
  const v1::Outcome& outcome = game.outcome();
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(spec.conditions().rules()));
  SUMITO_ASSIGN_OR_RETURN(const GameState state, ReplayWithOpening(variant, game));
  PgnDetails details = {
      .event =
          spec.title().empty() ? fmt::format("Sumito {} {}", job.kind(), job.id()) : spec.title(),
      .date = absl::FormatTime("%Y.%m.%d", absl::FromUnixSeconds(job.created_unix()),
                               absl::UTCTimeZone()),
      .round = std::to_string(index + 1),
      .winners = WinnersOf(outcome, variant.sides())};
  std::string identities;
  for (const uint32_t engine : outcome.engines()) {
    details.players.push_back(spec.engines(static_cast<int>(engine)).name());
    identities += (identities.empty() ? "" : " ") +
                  spec.engines(static_cast<int>(engine)).identity().substr(0, 12);
  }
  const v1::Limit limit = LimitOfJob(spec);
  const bool by_rules = outcome.termination() < v1::ADJUDICATED;
  details.tags = {
      {"Termination", std::string(TerminationName(by_rules ? v1::NORMAL : outcome.termination()))},
      {"TimeControl", HasClock(limit) ? DescribeLimit(limit).substr(3) : "-"},
      {"Identities", identities}};
  if (IsSet(limit) && !HasClock(limit)) details.tags.emplace_back("Limit", DescribeLimit(limit));
  std::vector<std::string> limits;
  for (const uint32_t engine : outcome.engines())
    limits.push_back(
        DescribeLimit(LimitFor(spec.engines(static_cast<int>(engine)), spec.conditions())));
  if (!IsSet(limit) || std::ranges::count(limits, DescribeLimit(limit)) < std::ssize(limits))
    details.tags.emplace_back("Limits", fmt::format("{}", fmt::join(limits, " ")));
  if (variant.max_plies != kDefaultMaxPlies)
    details.tags.emplace_back("MaxPlies", std::to_string(variant.max_plies));
  details.comments.assign(state.moves().size() - PliesOf(game), "book");
  for (size_t ply = 0; ply < PliesOf(game); ++ply) details.comments.push_back(CommentOn(game, ply));
  if (IsForfeit(outcome)) {
    details.last_comment =
        details.players[First(~Bitboard{details.winners})] + " " + outcome.reason();
  } else if (outcome.termination() != v1::NORMAL) {
    details.last_comment = std::string(TerminationName(outcome.termination())) +
                           (outcome.reason().empty() ? "" : " " + outcome.reason());
  }
  return FormatPgn(state, details, style);
}

}  // namespace sumito
