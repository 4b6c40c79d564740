#include "worker/uai/engine_check.h"

#include <chrono>

#include "core/random/random.h"

namespace sumito {
namespace {

class EngineChecker {
 public:
  EngineChecker(Player& player, const Variant& variant, int64_t timeout_ms)
      : player_(player), variant_(variant), timeout_ms_(timeout_ms) {}

  // Starts a game and, unless `plies` is 0, asks for moves.
  CheckResult Try(std::string name, const Position& start, const SearchLimits& limits, size_t plies,
                  bool required = true) {
    const auto began = std::chrono::steady_clock::now();
    absl::StatusOr<Reply> reply =
        player_.NewGame({variant_, limits, 0, no_overrides_, timeout_ms_});
    GameState state = variant_.Start(start);
    while (reply.ok() && reply->fault == v1::NORMAL && !state.over() &&
           state.moves().size() < plies) {
      reply = player_.Choose({state, limits, limits, /*margin_ms=*/500});
      if (reply->fault == v1::NORMAL) state.Play(reply->move);
      gave_score_ = gave_score_ || reply->score != kNoScore;
    }
    if (!reply.ok()) return {std::move(name), false, required, MessageOf(reply.status())};
    if (reply->fault != v1::NORMAL) {
      return {std::move(name), false, required,
              fmt::format("at {} it {}", variant_.rules->FormatPosition(state.position()),
                          reply->reason)};
    }
    const std::chrono::duration<double, std::milli> spent =
        std::chrono::steady_clock::now() - began;
    return {std::move(name), true, required, fmt::format("{:.0f} ms", spent.count())};
  }

  bool gave_score() const { return gave_score_; }

 private:
  Player& player_;
  const Variant& variant_;
  int64_t timeout_ms_;
  Settings no_overrides_;
  bool gave_score_ = false;
};

// A position from random play in which the only move is a pass, if one turns up.
std::optional<Position> FindForcedPass(const Variant& variant, const Position& start) {
  Random random(1);
  for (int game = 0; game < 200 && variant.rules->info().has_blocked_rule; ++game) {
    for (GameState state = variant.Start(start); !state.over();) {
      const MoveList moves = variant.rules->LegalMoves(state.position());
      if (moves[0] == kPass) return state.position();
      state.Play(moves[random.Below(moves.size())]);
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<CheckResult> CheckEngine(Player& player, const Variant& variant, int64_t timeout_ms) {
  EngineChecker checker(player, variant, timeout_ms);
  const Position start = *variant.Parse("");
  const SearchLimits clock = {.clock_ms = 200, .increment_ms = 2};
  std::vector<CheckResult> results = {
      checker.Try("starts, and takes its options", start, clock, 0)};
  if (!results[0].passed) return results;
  results.push_back(checker.Try("plays a game on a clock", start, clock, 200));
  if (const std::optional<Position> stuck = FindForcedPass(variant, start)) {
    results.push_back(checker.Try("passes when it must", *stuck, clock, 1));
  }
  const Position other = *variant.Parse(variant.rules->info().layouts.back().fen);
  results.push_back(checker.Try("plays another layout", other, clock, 6));
  results.push_back(
      checker.Try("obeys go movetime", start, {.movetime_ms = 50}, 2, /*required=*/false));
  results.push_back(checker.Try("obeys go depth", start, {.depth = 2}, 2, /*required=*/false));
  results.push_back(checker.Try("obeys go nodes", start, {.nodes = 1000}, 2, /*required=*/false));
  results.push_back({"reports scores", checker.gave_score(), false,
                     checker.gave_score() ? "" : "adjudication by score and explore need them"});
  return results;
}

}  // namespace sumito
