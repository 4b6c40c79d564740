#include "eval/data/sample.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/search/searcher.h"

namespace sumito {
namespace {

// A game of Abalone that nobody finished still says who was ahead, and by how much.
int ResultFor(const GameState& end, Winners winners, int side) {
  const Rules& rules = end.rules();
  const int to_win = rules.info().material_to_win;
  if (to_win == 0 || end.ending() == Ending::kRules || !end.over()) {
    return PointsOf(winners, side) * Sample::kWin / kGamePoints;
  }
  int rival = 0;
  for (int other = 0; other < rules.info().sides; ++other) {
    if (other != side) rival = std::max(rival, rules.Material(end.position(), other));
  }
  const int lead = rules.Material(end.position(), side) - rival;
  const int level = Sample::kWin / rules.info().sides;
  return level + lead * (lead > 0 ? Sample::kWin - level : level) / to_win;
}

}  // namespace

Sample Sample::Of(const Rules& rules, const Position& position) {
  const View view = rules.Look(position);
  return {.own = view.own,
          .other = view.other,
          .blocked = view.blocked,
          .move_number = static_cast<uint16_t>(std::min<uint32_t>(position.move_number, 65535)),
          .clock = static_cast<uint8_t>(std::min<uint32_t>(position.clock, 255)),
          .own_ejected = view.own_ejected,
          .other_ejected = view.other_ejected,
          .seat = position.seat};
}

Position Sample::ToPosition() const {
  Position position = {
      .blocked = blocked, .seat = seat, .clock = clock, .move_number = move_number};
  position.pieces[seat] = own;
  position.pieces[seat ^ 1] = other;
  position.ejected[seat] = own_ejected;
  position.ejected[seat ^ 1] = other_ejected;
  return position;
}

float Sample::Target(float score_weight) const {
  const float outcome = static_cast<float>(result) / kWin;
  if (score == kNoScore || score_weight == 0) return outcome;
  return std::lerp(outcome, 1 / (1 + std::exp(-static_cast<float>(score) / kScoreScale)),
                   score_weight);
}

absl::StatusOr<std::vector<Sample>> SamplesOf(const Variant& variant, const v1::GameRecord& game) {
  std::vector<Sample> samples;
  if (IsForfeit(game.outcome())) return samples;
  SUMITO_ASSIGN_OR_RETURN(const GameState end, Replay(variant, game));
  const Rules& rules = *variant.rules;
  std::array<uint8_t, kMaxSeats> results{};
  for (int side = 0; side < variant.sides(); ++side) {
    results[side] =
        static_cast<uint8_t>(ResultFor(end, WinnersOf(game.outcome(), variant.sides()), side));
  }
  samples.reserve(end.moves().size());
  Position position = end.start();
  for (size_t ply = 0; ply < end.moves().size(); rules.Play(position, end.moves()[ply++])) {
    if (ply < game.opening_plies() || end.moves()[ply] == kPass) continue;
    Sample& sample = samples.emplace_back(Sample::Of(rules, position));
    sample.score = ScoreAt(game, ply);
    sample.result = results[rules.SideOf(position.seat)];
  }
  if (!samples.empty()) samples.front().starts_game = true;
  return samples;
}

absl::Status SinkGames(const Variant& variant, const v1::GameRecords& games,
                       const SampleSink& sink) {
  for (const v1::GameRecord& game : games.games()) {
    SUMITO_ASSIGN_OR_RETURN(std::vector<Sample> samples, SamplesOf(variant, game));
    if (!samples.empty()) SUMITO_RETURN_IF_ERROR(sink(samples, Fingerprint(game)));
  }
  return absl::OkStatus();
}

}  // namespace sumito
