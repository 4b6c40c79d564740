#include "coordinator/report/explain/phases.h"

#include <algorithm>

namespace sumito {

// Only the signs of scores are used, since engines' scales differ. Both engines have a vote, which
// cancels what each adds for having the move.
double Phases::Standing(const SeenGame& game, size_t ply) const {
  if (ply >= game.movers.size()) return game.score();
  if (rules_->info().sides == 2 && ply > 0 && game.movers[ply - 1] != game.movers[ply]) {
    const bool moves = game.movers[ply] == game.side;
    const int own = ScoreAt(*game.record, moves ? ply : ply - 1);
    const int other = ScoreAt(*game.record, moves ? ply - 1 : ply);
    if (own != kNoScore && other != kNoScore)
      return 0.5 + (std::clamp(own, -1, 1) - std::clamp(other, -1, 1)) / 4.0;
  }
  const Winners leaders = rules_->Leaders(game.positions[ply]);
  return static_cast<double>(PointsOf(leaders, game.side)) / kGamePoints;
}

void Phases::AddUnit(std::span<const SeenGame> games) {
  const auto sides = static_cast<double>(games.size());
  std::vector<double> changes(phases_.size());
  for (const SeenGame& game : games) {
    // Whatever the opening gives one side, the engine has each side once.
    double before = 1 / sides;
    for (size_t i = 0; i < phases_.size(); ++i) {
      const double after = i < ends_.size() ? Standing(game, ends_[i]) : game.score();
      changes[i] += (after - before) / sides;
      if (before >= 1 / sides && after == 0 && game.score() == 0)
        NoteExample(game.number, phases_[i].row);
      before = after;
    }
  }
  for (size_t i = 0; i < phases_.size(); ++i) phases_[i].change.Add(changes[i]);
}

void Phases::Report(v1::Explanation& out, std::vector<Suspicion>& suspicions) const {
  double ahead = out.level();
  for (size_t i = 0; i < phases_.size(); ++i) {
    v1::Explanation::Phase& row = *out.add_phase() = phases_[i].row;
    const RunningMean& change = phases_[i].change;
    row.set_min_plies(i > 0 ? ends_[i - 1] + 1 : 1);
    if (i < ends_.size()) row.set_max_plies(ends_[i]);
    row.set_name(row.has_max_plies()
                     ? fmt::format("plies {} to {}", row.min_plies(), row.max_plies())
                     : fmt::format("plies {} to the end", row.min_plies()));
    row.set_change(change.mean());
    row.set_ahead(std::clamp(ahead + change.mean(), 0.0, 1.0));
    SetInterval(change.Interval(), row);
    Suspect("phase", row, change.ChanceOf(0),
            fmt::format("It {} ground in {}: it is ahead in {:.1f}% of games before, and {:.1f}% "
                        "after",
                        change.mean() < 0 ? "loses" : "gains", row.name(), 100 * ahead,
                        100 * row.ahead()),
            suspicions);
    ahead = row.ahead();
  }
}

}  // namespace sumito
