#include "coordinator/jobs/playing/game_job.h"

#include <algorithm>
#include <cmath>

#include "coordinator/jobs/checkpoint.h"
#include "core/text/strings.h"

namespace sumito {

GameJob::GameJob(const v1::JobSpec& spec, const Variant& variant)
    : Job(spec), variant_(variant), records_(spec.engines_size()) {}

void GameJob::Plan(Range units, v1::Batch& task) const {
  for (uint64_t unit = units.begin; unit < units.end; ++unit) PlanUnit(unit, *task.add_units());
}

void GameJob::FoldUnit(const v1::UnitSummary& unit) {
  digest_.Add(unit.fingerprint());
  for (const v1::Outcome& game : unit.games()) CountGame(game);
  FoldResult(unit);
}

void GameJob::CountGame(const v1::Outcome& game) {
  ++games_;
  ++terminations_[game.termination()];
  for (int side = 0; side < game.engines_size(); ++side) {
    EngineRecord& record = records_[game.engines(side)];
    if (std::find(game.engines().begin(), game.engines().end(), game.engines(side)) ==
        game.engines().begin() + side)
      ++record.games;
    if (!IsForfeit(game) || game.points(side) > 0) continue;
    ++record.forfeits;
    ++record.by_reason[game.termination()];
    record.last_reason = game.reason();
    // Clearly more than half, so that an unlucky start does not end the job.
    const auto played = static_cast<double>(record.games);
    if (record.forfeits >= 12 && !ExpectsForfeits() &&
        static_cast<double>(record.forfeits) > played / 2 + std::sqrt(played)) {
      Fail(Failure("the engine {} forfeited {} of its {} games; in the last it {}",
                   Quote(NameOf(game.engines(side))), record.forfeits, record.games,
                   game.reason()));
    }
  }
}

void GameJob::Transfer(Checkpoint& checkpoint) {
  checkpoint(games_, digest_, records_, terminations_);
  TransferState(checkpoint);
}

double GameJob::Progress() const {
  return static_cast<double>(folded()) /
         static_cast<double>(std::max<uint64_t>(1, ExpectedUnits()));
}

void GameJob::ReportProgress(v1::JobStatus& status) const {
  status.clear_expected_games();
  if (HasAllUnits() && !HasSlowWork()) return status.set_progress(1);
  const std::optional<double> left = ExpectedUnitsLeft();
  if (!left) return status.set_progress(Progress());
  const auto done = static_cast<double>(folded());
  const double all =
      std::min(static_cast<double>(ExpectedUnits()), done + std::max(1.0, std::round(*left)));
  status.set_expected_games(static_cast<uint64_t>(all) * variant_.sides());
  status.set_progress(done / all);
}

void GameJob::Report(v1::JobStatus& status) const {
  v1::GameTally tally;
  tally.set_games(games_);
  tally.set_digest(digest_.Hex());
  for (int reason = 0; reason < v1::Termination_ARRAYSIZE; ++reason) {
    const std::string name(TerminationName(static_cast<v1::Termination>(reason)));
    if (terminations_[reason] > 0) {
      v1::NamedNumber& count = *tally.add_terminations();
      count.set_name(name);
      count.set_whole(static_cast<int64_t>(terminations_[reason]));
    }
    for (size_t engine = 0; engine < records_.size(); ++engine) {
      if (records_[engine].by_reason[reason] == 0) continue;
      v1::GameTally::Forfeits& forfeits = *tally.add_forfeits();
      forfeits.set_engine(NameOf(engine));
      forfeits.set_reason(name);
      forfeits.set_games(records_[engine].by_reason[reason]);
    }
  }
  status.set_games(games_);
  ReportProgress(status);
  ReportResult(tally, status);
  for (size_t engine = 0; engine < records_.size(); ++engine) {
    const EngineRecord& record = records_[engine];
    if (record.forfeits == 0) continue;
    status.add_warnings(fmt::format("{} forfeited {} of {} games; in the last it {}",
                                    NameOf(engine), record.forfeits, record.games,
                                    record.last_reason));
  }
}

uint32_t PairPoints(const v1::UnitSummary& unit) {
  uint32_t points = 0;
  for (int game = 0; game < unit.games_size(); ++game) points += unit.games(game).points(game);
  return points;
}

}  // namespace sumito
