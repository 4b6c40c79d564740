#include "coordinator/repair/damage.h"

#include <algorithm>
#include <set>

#include "coordinator/catalog/jobs/stored_jobs.h"
#include "coordinator/jobs/engines.h"
#include "coordinator/store/batch_log.h"
#include "coordinator/store/bulk_writes.h"
#include "coordinator/store/catalog_tables.h"
#include "coordinator/store/checkpoint_reader.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

bool HasRow(const std::vector<Damage>& found, const RowId& id) {
  return std::ranges::any_of(found, [&](const Damage& damage) {
    return damage.row && damage.row->id.kind == id.kind && damage.row->id.key == id.key &&
           damage.row->id.subkey == id.subkey;
  });
}

class Inspection {
 public:
  explicit Inspection(Database& database) : database_(database) {}

  std::vector<Damage> Run() {
    Look("the file's structure", [&] { CheckStructure(); });
    for (int number = 0; number < kRowKinds; ++number) {
      const auto kind = static_cast<RowKind>(number);
      Look(fmt::format("the rows of the kind {}", RowKindName(kind)), [&] { CheckEntries(kind); });
    }
    std::vector<uint64_t> jobs;
    Look("the list of jobs", [&] { jobs = AllJobIds(database_); });
    for (const uint64_t id : jobs) Look(fmt::format("job {}", id), [&] { CheckJob(id); }, id);
    for (const DamagedRow& row : bad_batches_) {
      if (!surveyed_.contains(row.id.number())) Add(row);
    }
    Look("the engines", [&] { CheckEngines(); });
    std::vector<std::string> files;
    Look("the list of files", [&] { files = AllFiles(database_); });
    for (const std::string& sha256 : files) Look("the files", [&] { CheckFile(sha256); });
    return std::move(found_);
  }

 private:
  void Look(const std::string& subject, absl::FunctionRef<void()> look, uint64_t job = 0) {
    const absl::Status status = database_.Read([&] {
      look();
      return absl::OkStatus();
    });
    if (status.ok()) return;
    const std::string cause = MessageOf(status);
    found_.push_back(
        {fmt::format("cannot read {}: {}", subject, cause.substr(0, cause.find("; `"))), job});
  }

  uint64_t JobOf(const RowId& id) {
    switch (id.kind) {
      case RowKind::kJob:
      case RowKind::kResult:
      case RowKind::kBatch:
      case RowKind::kTreeSnapshot:
      case RowKind::kCheckpoint:
      case RowKind::kAudit:
        return id.number();
      case RowKind::kStep:
        return id.subkey;
      case RowKind::kTreePage:
        return database_.Number(
            "SELECT job FROM tree_snapshots WHERE id = ?1 UNION SELECT id FROM jobs WHERE id = ?1",
            id.number());
      case RowKind::kCheckpointPart:
        return database_.Number("SELECT job FROM checkpoints WHERE id = ?", id.number());
      default:
        return 0;
    }
  }

  void Add(const DamagedRow& row) {
    constexpr std::array<std::string_view, 3> kFaults = {"is damaged", "is missing",
                                                         "has no checksum"};
    const uint64_t job = JobOf(row.id);
    const bool names_no_job =
        row.id.kind == RowKind::kTreePage || row.id.kind == RowKind::kCheckpointPart;
    found_.push_back({fmt::format("{}{} {}", row.id.Describe(),
                                  names_no_job && job != 0 ? fmt::format(" of job {}", job) : "",
                                  kFaults[static_cast<size_t>(row.fault)]),
                      job, row});
  }

  void AddOnce(const RowId& id, RowFault fault) {
    if (!HasRow(found_, id)) Add({id, fault});
  }

  void CheckStructure() {
    for (Database::Rows rows = database_.Query("PRAGMA main.integrity_check(20)"); rows.Next();) {
      if (rows.Bytes(0) != "ok") found_.push_back({fmt::format("SQLite: {}", rows.Bytes(0))});
    }
  }

  void CheckEntries(RowKind kind) {
    std::vector<DamagedRow> rows = FindDamagedRows(database_, kind);
    if (kind == RowKind::kBatch) {
      bad_batches_ = std::move(rows);
      return;
    }
    for (const DamagedRow& row : rows) {
      // One lost row of `jobs` is named once.
      const bool is_part_of_job = kind == RowKind::kResult || kind == RowKind::kStep;
      if (!is_part_of_job || !HasRow(found_, {RowKind::kJob, JobOf(row.id)})) Add(row);
    }
  }

  bool HasWholeCheckpoint(uint64_t job) {
    const std::optional<CheckpointRow> row = FindCheckpoint(database_, job);
    return row && CheckpointReader(database_, *row).CheckRest();
  }

  void CheckJob(uint64_t id) {
    const absl::StatusOr<StoredJob> job = LoadJobRow(database_, id);
    if (database_.TakeDamage()) {
      if (!HasRow(found_, {RowKind::kResult, id})) AddOnce({RowKind::kJob, id}, RowFault::kChanged);
      return;
    }
    if (!job.ok()) return;
    for (const std::string& sha256 : FilesOfJob(job->status)) CheckPresent(sha256);
    if (database_.Number("SELECT 1 FROM checkpoints WHERE job = ?", id) != 0 &&
        !HasWholeCheckpoint(id)) {
      AddOnce({RowKind::kCheckpoint, id}, RowFault::kChanged);
    }
    const LogSurvey log = SurveyLog(database_, id, bad_batches_);
    if (!database_.error().ok()) return;
    surveyed_.insert(id);
    RangeSet lost;
    for (const Range units : log.lost) {
      lost.Add(units);
      found_.push_back({fmt::format("units {} to {} of job {} are missing or damaged", units.begin,
                                    units.end - 1, id),
                        id, DamagedRow{{RowKind::kBatch, id, units.begin}, RowFault::kChanged},
                        units});
    }
    for (const DamagedRow& row : log.bad_rows) {
      if (!lost.Contains(row.id.subkey)) Add(row);
    }
  }

  void CheckEngines() {
    const std::vector<v1::NamedEngine> engines = AllEngines(database_);
    const auto is_engine = [](const Damage& damage) {
      return damage.row && damage.row->id.kind == RowKind::kEngine;
    };
    if (std::ranges::any_of(found_, is_engine)) database_.TakeDamage();
    for (const v1::NamedEngine& named : engines) {
      for (const std::string& sha256 : FilesOf(named.engine())) CheckPresent(sha256);
    }
  }

  void CheckPresent(const std::string& sha256) {
    if (!HasFile(database_, sha256) && database_.error().ok())
      AddOnce({RowKind::kFile, sha256}, RowFault::kMissing);
  }

  void CheckFile(const std::string& sha256) {
    LoadFile(database_, sha256).IgnoreError();
    if (database_.TakeDamage()) AddOnce({RowKind::kFile, sha256}, RowFault::kChanged);
  }

  Database& database_;
  std::vector<Damage> found_;
  std::vector<DamagedRow> bad_batches_;
  std::set<uint64_t> surveyed_;
};

}  // namespace

LogSurvey SurveyLog(Database& database, uint64_t job, const std::vector<DamagedRow>& bad_entries) {
  LogSurvey survey;
  std::set<uint64_t> bad;
  for (const DamagedRow& row : bad_entries) {
    if (row.id.number() == job && bad.insert(row.id.subkey).second) survey.bad_rows.push_back(row);
  }
  RangeSet whole;
  for (const SurveyedBatch& batch : SurveyBatches(database, job)) {
    if (bad.contains(batch.first_unit)) continue;
    if (batch.whole && batch.first_unit >= whole.end()) {
      whole.Add({batch.first_unit, batch.end});
    } else {
      survey.bad_rows.push_back({{RowKind::kBatch, job, batch.first_unit}, RowFault::kChanged});
    }
  }
  const uint64_t counted = CountedUnits(database, job);
  for (Range gap = whole.FirstGap({0, counted}); !gap.empty();
       gap = whole.FirstGap({gap.end, counted}))
    survey.lost.push_back(gap);
  return survey;
}

std::vector<Damage> FindDamage(Database& database) { return Inspection(database).Run(); }

Json DescribeDamage(const Damage& damage) {
  Json json = {{"what", ToUtf8(damage.what)},
               {"kind", damage.row ? RowKindName(damage.row->id.kind) : "structure"},
               {"job", damage.job != 0 ? Json(damage.job) : Json()}};
  if (!damage.units.empty()) {
    json["first_unit"] = damage.units.begin;
    json["units"] = damage.units.size();
  }
  return json;
}

}  // namespace sumito
