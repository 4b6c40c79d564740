#include "coordinator/catalog/jobs/stored_jobs.h"

#include <istream>

#include "coordinator/catalog/jobs/product_names.h"
#include "coordinator/report/version1_jobs.h"
#include "coordinator/store/batch_log.h"
#include "coordinator/store/bulk_writes.h"
#include "coordinator/store/checkpoint_reader.h"
#include "coordinator/store/checksums.h"
#include "coordinator/store/schema.h"

namespace sumito {
namespace {

absl::StatusOr<std::unique_ptr<UnitLedger>> StartFromCheckpoint(Database& database,
                                                                const v1::JobStatus& job,
                                                                JobInputs& inputs) {
  SUMITO_ASSIGN_OR_RETURN(std::unique_ptr<Job> logic, StartJob(job.spec(), inputs));
  const std::optional<CheckpointRow> row = FindCheckpoint(database, job.id());
  if (!row) return std::make_unique<UnitLedger>(std::move(logic));
  CheckpointReader checkpoint(database, *row);
  if (std::istream bytes(&checkpoint); logic->Restore(bytes).ok())
    return std::make_unique<UnitLedger>(std::move(logic), checkpoint.bytes_read());
  logic.reset();
  SUMITO_ASSIGN_OR_RETURN(logic, StartJob(job.spec(), inputs));
  return std::make_unique<UnitLedger>(std::move(logic));
}

}  // namespace

absl::StatusOr<StoredJob> LoadJob(Database& database, uint64_t id) {
  SUMITO_ASSIGN_OR_RETURN(StoredJob job, LoadJobRow(database, id));
  UpgradeJob(job.status);
  return job;
}

absl::Status UpgradeStore(Database& database) {
  SUMITO_ASSIGN_OR_RETURN(const uint64_t version, ReadStoreVersion(database));
  if (version == kStoreVersion) {
    KeepChecksums(database);
    return database.TakeError();
  }
  return database.Write([&]() -> absl::Status {
    UpgradeTables(database, version);
    KeepChecksums(database);
    for (const uint64_t id : AllJobIds(database)) {
      absl::StatusOr<StoredJob> job = LoadJob(database, id);
      // One that cannot be read stays as it is, for `verify` to name.
      if (database.TakeDamage()) continue;
      SUMITO_RETURN_IF_ERROR(job.status());
      SaveJob(database, *job);
      if (!IsFinished(job->status.state())) ReserveNamesAgain(database, job->status);
      SUMITO_RETURN_IF_ERROR(database.error());
    }
    return absl::OkStatus();
  });
}

absl::StatusOr<std::unique_ptr<UnitLedger>> RebuildJob(Database& database, const v1::JobStatus& job,
                                                       JobInputs& inputs,
                                                       const std::atomic<bool>& cancelled) {
  SUMITO_ASSIGN_OR_RETURN(std::unique_ptr<UnitLedger> ledger,
                          StartFromCheckpoint(database, job, inputs));
  ledger->FoldAll();
  ScanSummaries(database, job.id(), ledger->folded(),
                [&](uint64_t first_unit, v1::UnitSummaries& summaries) {
                  ledger->Accept(first_unit, std::move(summaries));
                  ledger->FoldAll();
                  return !ledger->ended() && !cancelled;
                });
  if (cancelled) return absl::CancelledError("the coordinator is stopping");
  // Openings are made in order, and results that are stored have used them.
  if (!ledger->ended()) ledger->logic().Plannable(ledger->stored().end());
  for (const uint64_t child : ChildIds(database, job.id())) {
    SUMITO_ASSIGN_OR_RETURN(StoredJob step, LoadJob(database, child));
    ledger->logic().NoteStep(std::move(step.status));
  }
  SUMITO_RETURN_IF_ERROR(database.error());
  return ledger;
}

void DescribeWith(const Job& logic, v1::JobStatus& status) {
  logic.Describe(status);
  if (const JobKind& kind = KindOf(status.spec()); kind.conclude != nullptr)
    status.set_conclusion(kind.conclude(status));
}

absl::StatusOr<v1::JobStatus> ReadJob(Database& database, uint64_t id) {
  SUMITO_ASSIGN_OR_RETURN(StoredJob job, LoadJob(database, id));
  v1::JobStatus& status = job.status;
  const bool interrupted = status.state() == v1::RUNNING;
  if (interrupted) status.set_state(v1::INTERRUPTED);
  if ((!interrupted && status.has_result()) || KindOf(status.spec()).units == JobKind::Units::kFits)
    return status;
  // A job of another search revision may not rebuild, and then its row is all there is.
  StoreInputs inputs(database);
  if (const auto ledger = RebuildJob(database, status, inputs, /*cancelled=*/false); ledger.ok())
    DescribeWith((*ledger)->logic(), status);
  SUMITO_RETURN_IF_ERROR(database.error());
  return status;
}

}  // namespace sumito
