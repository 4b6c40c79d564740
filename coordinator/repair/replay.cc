#include "coordinator/repair/replay.h"

#include <algorithm>

#include "coordinator/catalog/jobs/stored_jobs.h"
#include "coordinator/jobs/spec.h"
#include "coordinator/repair/damage.h"
#include "coordinator/report/job_report.h"
#include "coordinator/scheduling/results/verification.h"
#include "coordinator/store/batch_log.h"
#include "coordinator/store/bulk_writes.h"
#include "eval/storage/digest.h"

namespace sumito {
namespace {

// In place of a worker's name.
constexpr std::string_view kRepairer = "verify --repair";
constexpr uint64_t kUnitsInReplayedBatch = 128;

// Folds a job from its first unit, since a lost unit of an adaptive job is planned from all before.
class Replayer {
 public:
  Replayer(Database& database, const v1::JobStatus& job, Job& logic, const PlayBatch& play)
      : database_(database), job_(job), logic_(logic), play_(play) {}

  absl::Status FoldStored(uint64_t end) {
    if (logic_.folded() >= end) return absl::OkStatus();
    ScanSummaries(database_, job_.id(), logic_.folded(),
                  [&](uint64_t /*first_unit*/, v1::UnitSummaries& summaries) {
                    Fold(summaries, end);
                    return logic_.folded() < end;
                  });
    return database_.error();
  }

  absl::Status PlayAgain(uint64_t end) {
    while (logic_.folded() < end) {
      while (logic_.HasSlowWork()) logic_.RunSlowWork();
      const uint64_t first = logic_.folded();
      const Range units = {first, logic_.Plannable(std::min(end, first + kUnitsInReplayedBatch))};
      if (units.empty()) return Failure("unit {} cannot be planned again", first);
      const v1::Batch batch = MakeBatch(units);
      v1::BatchResult result = play_(batch);
      if (!result.error().empty()) return Failure("{}", result.error());
      SUMITO_ASSIGN_OR_RETURN(CheckedTask checked, VerifyTask(job_.spec(), first, batch, result));
      BatchRow row = {job_.id(), first, std::string(kRepairer), 1, std::move(checked.summaries)};
      if (row.end() != units.end) return Failure("unit {} was not played", row.end());
      row.results.mutable_units()->Swap(result.mutable_units());
      AppendBatch(database_, PackBatch(row));
      Fold(row.summaries, end);
    }
    return database_.error();
  }

 private:
  void Fold(const v1::UnitSummaries& summaries, uint64_t end) {
    for (const v1::UnitSummary& unit : summaries.units()) {
      if (logic_.folded() == end) break;
      while (logic_.HasSlowWork()) logic_.RunSlowWork();
      logic_.Fold(unit);
    }
  }

  v1::Batch MakeBatch(Range units) const {
    v1::Batch batch;
    logic_.Plan(units, batch);
    batch.mutable_lease()->set_job(job_.id());
    batch.mutable_lease()->set_first_unit(units.begin);
    *batch.mutable_conditions() = job_.spec().conditions();
    batch.set_seed(job_.spec().seed());
    for (int engine = 0; engine < job_.spec().engines_size(); ++engine)
      (*batch.mutable_engines())[engine] = job_.spec().engines(engine);
    return batch;
  }

  Database& database_;
  const v1::JobStatus& job_;
  Job& logic_;
  const PlayBatch& play_;
};

absl::Status Replay(Database& database, const v1::JobStatus& job, const std::vector<Range>& lost,
                    const PlayBatch& play) {
  StoreInputs inputs(database);
  SUMITO_ASSIGN_OR_RETURN(const std::unique_ptr<Job> logic, StartJob(job.spec(), inputs));
  Replayer replayer(database, job, *logic, play);
  for (const Range units : lost) {
    SUMITO_RETURN_IF_ERROR(replayer.FoldStored(units.begin));
    SUMITO_RETURN_IF_ERROR(replayer.PlayAgain(units.end));
  }
  SUMITO_RETURN_IF_ERROR(replayer.FoldStored(job.units()));
  while (logic->HasSlowWork()) logic->RunSlowWork();
  v1::JobStatus again = job;
  logic->Describe(again);
  if (!job.has_result() || ReportOf(job)["digest"] == ReportOf(again)["digest"])
    return absl::OkStatus();
  return Failure("playing its lost units again gave another digest, so they were not kept");
}

// Whoever reads the job next works its result out from the log.
void CountAgainFrom(Database& database, StoredJob job, uint64_t unit) {
  DropCheckpoint(database, job.status.id(), unit);
  if (IsAdaptive(job.status.spec())) {
    DeleteUnitsFrom(database, job.status.id(), unit);
    job.key = UniqueNumber();
  }
  job.status.set_games(job.status.games() / job.status.units() * unit);
  job.status.set_units(unit);
  job.status.clear_result();
  job.status.clear_headline();
  SaveJob(database, job);
}

}  // namespace

absl::Status MendLog(Database& database, uint64_t id, const PlayBatch& play) {
  SUMITO_ASSIGN_OR_RETURN(const StoredJob job, LoadJob(database, id));
  const v1::JobSpec& spec = job.status.spec();
  const LogSurvey log = SurveyLog(database, id, FindDamagedRows(database, RowKind::kBatch));
  for (const DamagedRow& row : log.bad_rows) DropRow(database, row.id);
  if (log.lost.empty()) return absl::OkStatus();
  const bool is_fit = KindOf(spec).units == JobKind::Units::kFits;
  if (!is_fit && IsReproducible(spec)) return Replay(database, job.status, log.lost, play);
  if (IsFinished(job.status.state()) || !ChildIds(database, id).empty()) {
    return Failure("{} cannot be repeated exactly; `sumito jobs delete` removes the job",
                   is_fit ? "a fit" : "games with a clock or a UAI engine");
  }
  CountAgainFrom(database, job, log.lost.front().begin);
  return absl::OkStatus();
}

}  // namespace sumito
