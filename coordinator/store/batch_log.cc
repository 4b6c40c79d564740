#include "coordinator/store/batch_log.h"

#include <algorithm>
#include <array>
#include <optional>

#include "coordinator/store/checksums.h"
#include "coordinator/store/job_table.h"
#include "eval/storage/packing.h"

namespace sumito {
namespace {

// By Kept: what a pruned row has in the column `results`. A zstd frame is longer than any of them.
constexpr std::array<std::string_view, 4> kPrunedMarks = {"", "summaries", "ratings", "count"};
constexpr uint64_t kMaxMarkBytes = 9;

Kept KeptBy(std::string_view results) {
  const auto* mark = std::ranges::find(kPrunedMarks, results);
  return mark == kPrunedMarks.end() ? Kept::kGames : static_cast<Kept>(mark - kPrunedMarks.begin());
}

bool UnpackRow(std::string_view summaries, std::string_view results, BatchRow& row) {
  row.kept = KeptBy(results);
  row.results.Clear();
  return Unpack(summaries, row.summaries).ok() && row.summaries.units_size() > 0 &&
         (row.kept != Kept::kGames || Unpack(results, row.results).ok());
}

uint64_t RowHolding(Database& database, uint64_t job, uint64_t unit) {
  return database.Number(
      "SELECT max(ifnull((SELECT max(first_unit) FROM batches WHERE job = ?1 AND first_unit <= "
      "?2), "
      "0), ifnull((SELECT max(subkey) FROM checksums WHERE kind = ?3 AND key = ?1 AND subkey <= "
      "?2), 0))",
      job, unit, static_cast<uint64_t>(RowKind::kBatch));
}

// Steps through a job's rows and their checksums together, from the one that holds `from_unit`. The
// first columns are first_unit, summaries and, at least for a pruned row, results. No unit before
// `needed` may be missing.
class BatchCursor {
 public:
  BatchCursor(Database& database, const char* sql, uint64_t job, uint64_t from_unit,
              uint64_t needed)
      : database_(database),
        job_(job),
        from_unit_(from_unit),
        needed_(needed),
        reached_(from_unit == 0 ? 0 : RowHolding(database, job, from_unit)),
        rows_(database.Query(sql, job, reached_, kMaxMarkBytes)),
        entries_(EntriesFrom(database, {RowKind::kBatch, job, reached_})) {}

  // Call Pass() before calling it again.
  bool Next() {
    const bool more = rows_.Next();
    first_unit_ = more ? rows_.Number(0) : kNoUnit;
    summaries_ = more ? rows_.Bytes(1) : "";
    if (database_.has_checksums()) {
      const uint64_t listed = entries_.Next() ? entries_.Number(0) : kNoUnit;
      if (listed < first_unit_) return ReportLossAt(listed);
      if (more && (listed != first_unit_ ||
                   static_cast<uint32_t>(entries_.Number(1)) != FrameChecksum(summaries_))) {
        return ReportDamage();
      }
    }
    if (first_unit_ < reached_) return ReportDamage();
    const uint64_t wanted = std::max(reached_, from_unit_);
    return first_unit_ > wanted && wanted < needed_ ? ReportLossAt(wanted) : more;
  }

  // Whether the row has this much. If not, that is the connection's error.
  bool Has(Kept wanted) {
    if (KeptBy(rows_.Bytes(2)) <= wanted) return true;
    database_.ReportError(GamesWerePruned(job_));
    return false;
  }

  void Pass(uint64_t units) { reached_ = first_unit_ + units; }
  // Returns false.
  bool ReportDamage() {
    database_.ReportDamage(RowId(RowKind::kBatch, job_, first_unit_).Describe());
    return false;
  }

  uint64_t first_unit() const { return first_unit_; }
  std::string_view summaries() const { return summaries_; }
  const Database::Rows& row() const { return rows_; }

 private:
  static constexpr uint64_t kNoUnit = ~uint64_t{0};

  bool ReportLossAt(uint64_t unit) {
    database_.ReportLoss(RowId(RowKind::kBatch, job_, unit).Describe());
    return false;
  }

  Database& database_;
  uint64_t job_;
  uint64_t from_unit_;
  uint64_t needed_;
  uint64_t reached_;
  Database::Rows rows_;
  Database::Rows entries_;
  uint64_t first_unit_ = 0;
  std::string_view summaries_;
};

BatchCursor SummariesFrom(Database& database, uint64_t job, uint64_t from_unit, uint64_t counted) {
  return {
      database,
      "SELECT first_unit, summaries, iif(length(results) <= ?3, results, '') FROM batches WHERE "
      "job = ?1 AND first_unit >= ?2 ORDER BY first_unit",
      job, from_unit, counted};
}

BatchRow PartOf(BatchRow row, uint64_t first_unit, uint64_t end) {
  const auto keep = [&](auto& units) {
    const auto kept_end = static_cast<int>(end - row.first_unit);
    units.DeleteSubrange(kept_end, units.size() - kept_end);
    units.DeleteSubrange(0, static_cast<int>(first_unit - row.first_unit));
  };
  keep(*row.summaries.mutable_units());
  if (row.kept == Kept::kGames) keep(*row.results.mutable_units());
  row.first_unit = first_unit;
  return row;
}

}  // namespace

PackedBatch PackBatch(const BatchRow& batch) {
  const bool whole = batch.kept == Kept::kGames;
  return {batch.job,
          batch.first_unit,
          batch.end(),
          batch.worker,
          batch.attempt,
          Pack(batch.summaries),
          whole ? Pack(batch.results) : std::string(kPrunedMarks[static_cast<size_t>(batch.kept)])};
}

void AppendBatch(Database& database, const PackedBatch& batch) {
  database.set_subject(batch.job);
  database.Run("INSERT INTO batches VALUES (?, ?, ?, ?, ?, ?, ?)", batch.job, batch.first_unit,
               batch.end - batch.first_unit, batch.worker, batch.attempt, Blob{batch.summaries},
               Blob{batch.results});
}

void AppendPartOfBatch(Database& database, const PackedBatch& batch, uint64_t first_unit,
                       uint64_t end) {
  if (first_unit == batch.first_unit && end == batch.end) return AppendBatch(database, batch);
  BatchRow row = {batch.job, batch.first_unit, batch.worker, batch.attempt};
  database.set_subject(batch.job);
  if (!UnpackRow(batch.summaries, batch.results, row))
    return database.ReportDamage("a batch of games in memory");
  AppendBatch(database, PackBatch(PartOf(std::move(row), first_unit, end)));
}

uint64_t FirstMissingUnit(Database& database, uint64_t job, uint64_t from_unit, uint64_t enough) {
  uint64_t reached = from_unit;
  ScanSummaries(database, job, from_unit, [&](uint64_t first_unit, v1::UnitSummaries& summaries) {
    if (first_unit > reached) return false;
    reached = std::max(reached, first_unit + summaries.units_size());
    return reached < enough;
  });
  return reached;
}

uint64_t EndOfRows(Database& database, uint64_t job, uint64_t from_unit, uint64_t end_unit,
                   uint64_t bytes) {
  Database::Rows rows = database.Query(
      "SELECT first_unit, length(summaries) + length(results) FROM batches WHERE job = ? AND "
      "first_unit >= ? ORDER BY first_unit",
      job, from_unit);
  for (uint64_t taken = 0; rows.Next() && rows.Number(0) < end_unit; taken += rows.Number(1)) {
    if (taken >= bytes && rows.Number(0) > from_unit) return rows.Number(0);
  }
  return end_unit;
}

bool HasUnit(Database& database, uint64_t job, uint64_t unit) {
  const uint64_t first_unit = RowHolding(database, job, unit);
  return CheckRow(database, {RowKind::kBatch, job, first_unit}) &&
         unit - first_unit <
             database.Number("SELECT units FROM batches WHERE job = ? AND first_unit = ?", job,
                             first_unit);
}

std::vector<SurveyedBatch> SurveyBatches(Database& database, uint64_t job) {
  std::vector<SurveyedBatch> batches;
  Database::Rows rows = database.Query(
      "SELECT first_unit, units, summaries, results FROM batches WHERE job = ? ORDER BY first_unit",
      job);
  for (BatchRow row; rows.Next();) {
    row.first_unit = rows.Number(0);
    const bool whole = UnpackRow(rows.Bytes(2), rows.Bytes(3), row) &&
                       row.end() == row.first_unit + rows.Number(1);
    batches.push_back({row.first_unit, row.end(), whole});
  }
  return batches;
}

void ScanSummaries(Database& database, uint64_t job, uint64_t from_unit,
                   absl::FunctionRef<bool(uint64_t first_unit, v1::UnitSummaries&)> visit) {
  BatchCursor rows = SummariesFrom(database, job, from_unit, CountedUnits(database, job));
  for (v1::UnitSummaries summaries; rows.Next() && rows.Has(Kept::kSummaries);) {
    if (!Unpack(rows.summaries(), summaries).ok() && !rows.ReportDamage()) return;
    rows.Pass(summaries.units_size());
    if (!visit(rows.first_unit(), summaries)) return;
  }
}

void ScanOutcomes(Database& database, uint64_t job, uint64_t from_unit, uint64_t counted,
                  absl::FunctionRef<bool(uint64_t unit, std::span<const BriefOutcome>)> visit) {
  BatchCursor rows = SummariesFrom(database, job, from_unit, counted);
  std::string plain;
  for (bool more = true; more && rows.Next() && rows.Has(Kept::kRatings);) {
    uint64_t next = rows.first_unit();
    const auto visit_wanted = [&](std::span<const BriefOutcome> games) {
      const uint64_t unit = next++;
      return more = unit < from_unit || visit(unit, games);
    };
    if (!UnpackBytes(rows.summaries(), plain).ok() || !ReadBriefOutcomes(plain, visit_wanted))
      more = rows.ReportDamage();
    rows.Pass(next - rows.first_unit());
  }
}

void ScanBatches(Database& database, uint64_t job, uint64_t from_unit, uint64_t needed,
                 absl::FunctionRef<bool(BatchRow&)> visit) {
  BatchCursor rows(
      database,
      "SELECT first_unit, summaries, results, worker, attempt FROM batches WHERE job = "
      "? AND first_unit >= ? ORDER BY first_unit",
      job, from_unit, needed);
  for (BatchRow row = {.job = job}; rows.Next();) {
    row.first_unit = rows.first_unit();
    row.worker = rows.row().Bytes(3);
    row.attempt = static_cast<uint32_t>(rows.row().Number(4));
    if (!UnpackRow(rows.summaries(), rows.row().Bytes(2), row) && !rows.ReportDamage()) return;
    rows.Pass(row.summaries.units_size());
    if (!visit(row)) return;
  }
}

absl::Status ScanWholeBatches(Database& database, uint64_t job, uint64_t from_unit,
                              uint64_t end_unit, absl::FunctionRef<absl::Status(BatchRow&)> visit) {
  absl::Status status;
  if (from_unit >= end_unit) return status;
  ScanBatches(database, job, from_unit, end_unit, [&](BatchRow& row) {
    const uint64_t end = row.end();
    status = row.kept == Kept::kGames ? visit(row) : GamesWerePruned(job);
    return status.ok() && end < end_unit;
  });
  return status.ok() ? database.error() : status;
}

absl::Status ScanGames(Database& database, uint64_t job, uint64_t from_unit, uint64_t end_unit,
                       absl::FunctionRef<absl::Status(const v1::GameRecords&)> visit) {
  return ScanWholeBatches(database, job, from_unit, end_unit, [&](BatchRow& row) {
    v1::GameRecords games;
    games.set_worker(row.worker);
    for (uint64_t unit = std::max(from_unit, row.first_unit); unit < std::min(end_unit, row.end());
         ++unit) {
      const auto index = static_cast<int>(unit - row.first_unit);
      for (int i = 0; i < row.summaries.units(index).games_size(); ++i) {
        v1::GameRecord& game = *games.add_games() =
            std::move(*row.results.mutable_units(index)->mutable_games(i));
        *game.mutable_outcome() = row.summaries.units(index).games(i);
      }
    }
    return games.games_size() > 0 ? visit(games) : absl::OkStatus();
  });
}

absl::Status GamesWerePruned(uint64_t job) {
  return Error(absl::StatusCode::kFailedPrecondition,
               "the games of job {} have been pruned; only its result remains", job);
}

// A log is pruned from its start.
bool IsPruned(Database& database, uint64_t job) {
  return database.Number(
             "SELECT length(results) <= ? FROM batches WHERE job = ? ORDER BY first_unit LIMIT 1",
             kMaxMarkBytes, job) != 0;
}

std::optional<uint64_t> FirstRowWithGames(Database& database, uint64_t job, uint64_t from_unit) {
  Database::Rows rows = database.Query(
      "SELECT first_unit FROM batches WHERE job = ? AND first_unit >= ? AND length(results) > ? "
      "ORDER BY first_unit LIMIT 1",
      job, from_unit, kMaxMarkBytes);
  return rows.Next() ? std::optional(rows.Number(0)) : std::nullopt;
}

std::map<uint64_t, uint64_t> FirstUnitsBy(Database& database, const std::string& worker) {
  Database::Rows rows = database.Query(
      "SELECT job, min(first_unit) FROM batches WHERE worker = ? GROUP BY job", worker);
  std::map<uint64_t, uint64_t> first_units;
  while (rows.Next()) first_units[rows.Number(0)] = rows.Number(1);
  return first_units;
}

void DeleteBatchesBy(Database& database, uint64_t job, const std::string& worker) {
  database.Run("DELETE FROM batches WHERE job = ? AND worker = ?", job, worker);
}

void DeleteUnitsFrom(Database& database, uint64_t job, uint64_t unit) {
  std::optional<BatchRow> cut;
  ScanBatches(database, job, unit, /*needed=*/0, [&](BatchRow& row) {
    if (row.first_unit < unit && row.end() > unit) cut = std::move(row);
    return false;
  });
  database.Run("DELETE FROM batches WHERE job = ? AND first_unit >= ?", job,
               cut ? cut->first_unit : unit);
  if (cut) AppendBatch(database, PackBatch(PartOf(*cut, cut->first_unit, unit)));
}

}  // namespace sumito
