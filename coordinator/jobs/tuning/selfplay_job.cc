#include "coordinator/jobs/tuning/selfplay_job.h"

#include "core/random/random.h"

namespace sumito {

// Unless a start is given, Abalone is played from all its layouts: an engine that only counts
// marbles never meets the other side from the standard one.
void SelfPlayJob::Plan(uint64_t unit, v1::Unit& out) const {
  const GameInfo& game = variant().rules->info();
  Random random(Mix(spec().seed() + 2, unit));
  out.set_kind(v1::Unit::SELF_PLAY);
  out.add_engines(0);
  if (openings_.from_book()) {
    out.set_start(openings_.At(unit));
  } else if (game.ejects && spec().openings().start().empty()) {
    // The first two, the standard layout and the Belgian daisy, have half the games.
    const size_t choices =
        random.Below(5) < 2 ? std::min<size_t>(2, game.layouts.size()) : game.layouts.size();
    out.set_start(std::string(game.layouts[random.Below(choices)].fen));
  } else {
    out.set_start(spec().openings().start().empty() ? std::string(game.layouts[0].fen)
                                                    : spec().openings().start());
  }
  const uint32_t usual = game.ejects
                             ? game.seats * (2 + random.Below(10)) + random.Below(game.seats)
                             : 6 + random.Below(6);
  const uint32_t after_book = 2 + random.Below(3);
  out.set_random_plies(openings_.from_book() ? after_book : usual);
  if (spec().openings().has_random_plies()) out.set_random_plies(spec().openings().random_plies());
}

void SelfPlayJob::FoldResult(const v1::UnitSummary& unit) {
  const v1::Outcome& game = unit.games(0);
  const auto add = [](std::array<double, 2>& sums, double value) {
    sums = {sums[0] + value, sums[1] + value * value};
  };
  positions_ += unit.positions();
  first_wins_ += game.points(0) == kGamePoints ? 1 : 0;
  draws_ += Count(WinnersOf(game, variant().sides())) > 1 ? 1 : 0;
  add(score_, static_cast<double>(game.points(0)) / kGamePoints);
  add(plies_, game.plies());
}

std::string SelfPlayJob::Report(Json& report, v1::JobStatus& /*status*/) const {
  const auto count = static_cast<double>(std::max<uint64_t>(1, games()));
  const auto add = [&](const std::string& key, const std::array<double, 2>& sums) {
    const double mean = sums[0] / count;
    report[key] = mean;
    report[key + "95"] = kZ95 * std::sqrt(std::max(0.0, sums[1] / count - mean * mean) / count);
  };
  report["positions"] = positions_;
  report["first_player_wins"] = first_wins_;
  report["draws"] = draws_;
  add("first_player_score", score_);
  add("plies", plies_);
  return fmt::format("{} positions", positions_);
}

}  // namespace sumito
