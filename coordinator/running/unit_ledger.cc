#include "coordinator/running/unit_ledger.h"

#include "coordinator/jobs/job_kinds.h"
#include "coordinator/store/batch_log.h"
#include "coordinator/store/catalog_tables.h"

namespace sumito {

absl::StatusOr<std::unique_ptr<UnitLedger>> UnitLedger::Rebuild(Database& database,
                                                                const v1::JobStatus& job) {
  const std::string& book_hash = job.spec().openings().book();
  SUMITO_ASSIGN_OR_RETURN(const std::string book,
                          book_hash.empty() ? std::string() : LoadFile(database, book_hash));
  SUMITO_ASSIGN_OR_RETURN(std::unique_ptr<UnitJob> logic, MakeUnitJob(job.spec(), book));
  if (logic == nullptr) return std::unique_ptr<UnitLedger>();
  auto ledger = std::make_unique<UnitLedger>(std::move(logic));
  ScanSummaries(database, job.id(), 0, [&](uint64_t first_unit, v1::UnitSummaries& summaries) {
    ledger->Accept(first_unit, std::move(summaries));
    return !ledger->ended();
  });
  SUMITO_RETURN_IF_ERROR(database.TakeError());
  return ledger;
}

Range UnitLedger::Unclaimed(uint64_t most) {
  if (ended()) return {};
  const Range gap = claimed_.FirstGap({0, logic_->folded() + kMaxUnitsAhead});
  return {gap.begin, logic_->Plannable(std::min(gap.end, gap.begin + most))};
}

void UnitLedger::Release(Range range) {
  for (Range gap = stored_.FirstGap(range); !gap.empty();
       gap = stored_.FirstGap({gap.end, range.end}))
    claimed_.Remove(gap);
}

void UnitLedger::Accept(uint64_t first_unit, v1::UnitSummaries summaries) {
  const Range range = {first_unit, first_unit + summaries.units_size()};
  stored_.Add(range);
  claimed_.Add(range);
  ahead_[first_unit] = std::move(summaries);
  while (!ahead_.empty() && ahead_.begin()->first == logic_->folded()) {
    for (const v1::UnitSummary& unit : ahead_.begin()->second.units()) {
      if (!ended()) logic_->Fold(unit);
    }
    ahead_.erase(ahead_.begin());
  }
}

absl::StatusOr<v1::JobStatus> ReadJob(Database& database, uint64_t id) {
  SUMITO_ASSIGN_OR_RETURN(StoredJob job, LoadJob(database, id));
  if (job.status.state() != v1::RUNNING) return job.status;
  job.status.set_state(v1::INTERRUPTED);
  // A job of another search revision may not rebuild, and then its checkpoint is all there is.
  if (const auto ledger = UnitLedger::Rebuild(database, job.status);
      ledger.ok() && *ledger != nullptr)
    (*ledger)->logic().Describe(job.status);
  return job.status;
}

}  // namespace sumito
