#include "coordinator/repair/repair.h"

#include <algorithm>
#include <set>

#include "coordinator/catalog/jobs/product_names.h"
#include "coordinator/catalog/jobs/stored_jobs.h"
#include "coordinator/catalog/trees/job_rows.h"
#include "coordinator/store/bulk_writes.h"
#include "coordinator/store/catalog_tables.h"
#include "coordinator/store/tree_table.h"
#include "eval/storage/digest.h"

namespace sumito {
namespace {

class Repairer {
 public:
  Repairer(Database& database, const PlayBatch& play, RepairReport& report)
      : database_(database), play_(play), report_(report) {}

  // An index that disagrees with its table would mislead every later step.
  void RebuildIndexes() {
    Try("the indexes", [&] { database_.RunScript("REINDEX;"); });
  }

  // With no row of its kind missing, a row without a checksum is not another row under a changed
  // key: only its entry was lost.
  void RestoreEntries() {
    for (int kind = 0; kind < kRowKinds; ++kind) {
      Try("the checksums", [&] {
        const std::vector<DamagedRow> rows = FindDamagedRows(database_, static_cast<RowKind>(kind));
        if (std::ranges::count(rows, RowFault::kMissing, &DamagedRow::fault) > 0) return;
        for (const DamagedRow& row : rows) {
          if (row.fault == RowFault::kUnlisted) AcceptRow(database_, row.id);
        }
      });
    }
  }

  void Repair(const std::vector<Damage>& found) {
    std::set<uint64_t> logs;
    std::set<uint64_t> results;
    std::map<uint64_t, std::vector<RowId>> trees;
    for (const Damage& damage : found) {
      if (!damage.row) continue;
      const RowId& id = damage.row->id;
      if (id.kind == RowKind::kBatch) {
        logs.insert(damage.job);
      } else if (id.kind == RowKind::kResult) {
        results.insert(damage.job);
      } else if (id.kind == RowKind::kTreePage || id.kind == RowKind::kTreeSnapshot) {
        trees[damage.job].push_back(id);
      } else {
        Attempt(id.Describe(), [&] { return RepairRow(damage); });
      }
    }
    const auto name = [](uint64_t job) { return fmt::format("job {}", job); };
    for (const uint64_t job : logs) Attempt(name(job), [&] { return RepairLog(job); });
    for (const uint64_t job : results) Attempt(name(job), [&] { return RemakeResult(job); });
    for (const auto& tree : trees)
      Attempt(name(tree.first), [&] { return RemakeTree(tree.first, tree.second); });
    Try("unused rows", [&] {
      CollectOrphans(database_);
      while (HasGarbage(database_)) SweepGarbage(database_);
    });
  }

 private:
  void Attempt(const std::string& subject, absl::FunctionRef<absl::Status()> change) {
    const absl::Status status = database_.Write(change);
    const std::string note = MessageOf(Within(subject, status));
    if (!status.ok() && std::ranges::count(report_.notes, note) == 0) report_.notes.push_back(note);
  }

  void Try(const std::string& subject, absl::FunctionRef<void()> change) {
    Attempt(subject, [&] {
      change();
      return absl::OkStatus();
    });
  }

  bool IsNoJob(uint64_t job) { return absl::IsNotFound(LoadJobRow(database_, job).status()); }

  absl::Status RepairRow(const Damage& damage) {
    const RowId& id = damage.row->id;
    switch (id.kind) {
      case RowKind::kJob:
        return Failure("only a backup has it; `sumito jobs delete {}` removes what is left",
                       id.key);
      case RowKind::kStep:
        AcceptRow(database_, id);
        return absl::OkStatus();
      case RowKind::kFile:
        if (LoadFile(database_, id.key).ok()) {
          AcceptRow(database_, id);  // Its hash shows that only its entry is at fault.
          return absl::OkStatus();
        }
        database_.TakeDamage();
        // Without its bad bytes, the store takes the file again when it is next uploaded.
        DeleteFile(database_, id.key);
        report_.notes.push_back(
            id.Describe() + ": if it is still needed, add or submit it again from the original");
        return absl::OkStatus();
      case RowKind::kQuarantine:
        if (damage.row->fault == RowFault::kUnlisted) break;
        SaveQuarantine(database_, id.key, "the record of its quarantine was damaged");
        report_.notes.push_back(id.Describe() + " stands, but its reason is lost");
        return absl::OkStatus();
      case RowKind::kCheckpointPart:
        DropRow(database_, {RowKind::kCheckpoint, damage.job});
        break;
      case RowKind::kAlias:
      case RowKind::kEngine:
      case RowKind::kToken:
      case RowKind::kSetting:
        report_.dropped.push_back(id.Describe());
        break;
      default:
        break;
    }
    DropRow(database_, id);
    // A certificate and its key are made together.
    if (id.kind == RowKind::kSetting && id.key == "key")
      DropRow(database_, {RowKind::kSetting, "certificate"});
    if (id.kind == RowKind::kTree || id.kind == RowKind::kReservation) RestoreNames();
    return absl::OkStatus();
  }

  // Each job's spec says which names are its own.
  void RestoreNames() {
    for (const uint64_t id : AllJobIds(database_)) {
      absl::StatusOr<StoredJob> job = LoadJob(database_, id);
      if (database_.TakeDamage() || !job.ok()) continue;
      if (!IsFinished(job->status.state())) ReserveNamesAgain(database_, job->status);
      NameTreeAgain(database_, job->status);
    }
  }

  absl::Status RepairLog(uint64_t job) {
    if (!IsNoJob(job)) return MendLog(database_, job, play_);
    for (const DamagedRow& row : FindDamagedRows(database_, RowKind::kBatch)) {
      if (row.id.number() == job) DropRow(database_, row.id);
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::unique_ptr<UnitLedger>> Rebuild(const v1::JobStatus& job) {
    StoreInputs inputs(database_);
    return RebuildJob(database_, job, inputs, /*cancelled=*/false);
  }

  absl::Status RemakeResult(uint64_t id) {
    database_.Run("UPDATE jobs SET report = '' WHERE id = ?", id);
    if (IsNoJob(id)) {
      ForgetRows(database_, RowKind::kResult, std::to_string(id));
      return absl::OkStatus();
    }
    SUMITO_ASSIGN_OR_RETURN(StoredJob job, LoadJob(database_, id));
    if (KindOf(job.status.spec()).units == JobKind::Units::kFits)
      return Failure("the report of a fit cannot be made again");
    SUMITO_ASSIGN_OR_RETURN(const std::unique_ptr<UnitLedger> ledger, Rebuild(job.status));
    // A tree's values are up to date only once it has been written out.
    ledger->logic().WriteTree([](uint64_t /*last_key*/, std::string_view /*page*/) {});
    DescribeWith(ledger->logic(), job.status);
    SaveJob(database_, job);
    return absl::OkStatus();
  }

  absl::Status RemakeTree(uint64_t id, const std::vector<RowId>& damaged) {
    for (const RowId& row : damaged) DropRow(database_, row);
    if (IsNoJob(id)) return absl::OkStatus();
    SUMITO_ASSIGN_OR_RETURN(const StoredJob job, LoadJob(database_, id));
    SUMITO_ASSIGN_OR_RETURN(const std::unique_ptr<UnitLedger> ledger, Rebuild(job.status));
    RowSpool rows = SpoolJobRows(ledger->logic(), database_.path(), /*with_checkpoint=*/false,
                                 /*with_tree=*/true);
    if (!rows.has_tree()) return absl::OkStatus();
    BulkWrite write(id, UniqueNumber(), ledger->folded(), std::move(rows));
    for (; !write.is_last_slice(); write.NextSlice()) write.WriteSlice(database_);
    write.WriteSlice(database_);
    return absl::OkStatus();
  }

  Database& database_;
  const PlayBatch& play_;
  RepairReport& report_;
};

}  // namespace

RepairReport RepairStore(Database& database, const PlayBatch& play) {
  RepairReport report;
  const std::vector<Damage> found = FindDamage(database);
  if (found.empty()) return report;
  Repairer repairer(database, play, report);
  if (std::ranges::any_of(found, [](const Damage& damage) { return !damage.row; }))
    repairer.RebuildIndexes();
  repairer.RestoreEntries();
  repairer.Repair(FindDamage(database));
  report.remaining = FindDamage(database);
  for (const Damage& damage : found) {
    if (std::ranges::count(report.remaining, damage.what, &Damage::what) == 0)
      report.repaired.push_back(damage);
  }
  return report;
}

}  // namespace sumito
