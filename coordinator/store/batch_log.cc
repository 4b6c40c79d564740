#include "coordinator/store/batch_log.h"

#include <optional>

#include "eval/storage/packing.h"

namespace sumito {
namespace {

bool UnpackColumn(Database& database, std::string_view bytes,
                  google::protobuf::MessageLite& message) {
  const bool whole = Unpack(bytes, message).ok();
  if (!whole) database.ReportDamage("a batch of games");
  return whole;
}

uint64_t RowHolding(Database& database, uint64_t job, uint64_t unit) {
  return database.Number("SELECT max(first_unit) FROM batches WHERE job = ? AND first_unit <= ?",
                         job, unit);
}

Database::Rows SummariesFrom(Database& database, uint64_t job, uint64_t from_unit) {
  return database.Query(
      "SELECT first_unit, summaries FROM batches WHERE job = ? AND first_unit >= ? ORDER BY "
      "first_unit",
      job, RowHolding(database, job, from_unit));
}

BatchRow PartOf(BatchRow row, uint64_t first_unit, uint64_t end) {
  const auto keep = [&](auto& units) {
    const auto kept_end = static_cast<int>(end - row.first_unit);
    units.DeleteSubrange(kept_end, units.size() - kept_end);
    units.DeleteSubrange(0, static_cast<int>(first_unit - row.first_unit));
  };
  keep(*row.summaries.mutable_units());
  keep(*row.results.mutable_units());
  row.first_unit = first_unit;
  return row;
}

// Visits whole rows in order, from the one that holds `from_unit`.
void ScanRows(Database& database, uint64_t job, uint64_t from_unit,
              absl::FunctionRef<bool(BatchRow&)> visit) {
  Database::Rows rows = database.Query(
      "SELECT first_unit, worker, attempt, summaries, results FROM batches WHERE job = ? AND "
      "first_unit >= ? ORDER BY first_unit",
      job, RowHolding(database, job, from_unit));
  for (BatchRow row = {.job = job}; rows.Next();) {
    row.first_unit = rows.Number(0);
    row.worker = rows.Bytes(1);
    row.attempt = static_cast<uint32_t>(rows.Number(2));
    if (!UnpackColumn(database, rows.Bytes(3), row.summaries) ||
        !UnpackColumn(database, rows.Bytes(4), row.results) || !visit(row))
      return;
  }
}

}  // namespace

PackedBatch PackBatch(const BatchRow& batch) {
  return {batch.job,     batch.first_unit,      batch.end(),        batch.worker,
          batch.attempt, Pack(batch.summaries), Pack(batch.results)};
}

void AppendBatch(Database& database, const PackedBatch& batch) {
  database.Run("INSERT INTO batches VALUES (?, ?, ?, ?, ?, ?, ?)", batch.job, batch.first_unit,
               batch.end - batch.first_unit, batch.worker, batch.attempt, Blob{batch.summaries},
               Blob{batch.results});
}

void AppendPartOfBatch(Database& database, const PackedBatch& batch, uint64_t first_unit,
                       uint64_t end) {
  if (first_unit == batch.first_unit && end == batch.end) return AppendBatch(database, batch);
  BatchRow row = {batch.job, batch.first_unit, batch.worker, batch.attempt};
  if (UnpackColumn(database, batch.summaries, row.summaries) &&
      UnpackColumn(database, batch.results, row.results)) {
    AppendBatch(database, PackBatch(PartOf(std::move(row), first_unit, end)));
  }
}

uint64_t FirstMissingUnit(Database& database, uint64_t job, uint64_t from_unit) {
  uint64_t reached = RowHolding(database, job, from_unit);
  Database::Rows rows = database.Query(
      "SELECT first_unit, units FROM batches WHERE job = ? AND first_unit >= ? ORDER BY first_unit",
      job, reached);
  while (rows.Next() && rows.Number(0) == reached) reached += rows.Number(1);
  return reached;
}

void ScanSummaries(Database& database, uint64_t job, uint64_t from_unit,
                   absl::FunctionRef<bool(uint64_t first_unit, v1::UnitSummaries&)> visit) {
  Database::Rows rows = SummariesFrom(database, job, from_unit);
  v1::UnitSummaries summaries;
  while (rows.Next() && UnpackColumn(database, rows.Bytes(1), summaries) &&
         visit(rows.Number(0), summaries)) {
  }
}

void ScanOutcomes(Database& database, uint64_t job, uint64_t from_unit,
                  absl::FunctionRef<bool(uint64_t unit, std::span<const BriefOutcome>)> visit) {
  Database::Rows rows = SummariesFrom(database, job, from_unit);
  std::string plain;
  for (bool more = true; more && rows.Next();) {
    uint64_t next = rows.Number(0);
    const auto visit_wanted = [&](std::span<const BriefOutcome> games) {
      const uint64_t unit = next++;
      return more = unit < from_unit || visit(unit, games);
    };
    if (!UnpackBytes(rows.Bytes(1), plain).ok() || !ReadBriefOutcomes(plain, visit_wanted))
      return database.ReportDamage("a batch of games");
  }
}

absl::Status ScanGames(Database& database, uint64_t job, uint64_t from_unit, uint64_t end_unit,
                       absl::FunctionRef<absl::Status(const v1::GameRecords&)> visit) {
  absl::Status status;
  ScanRows(database, job, from_unit, [&](BatchRow& row) {
    v1::GameRecords games;
    for (uint64_t unit = std::max(from_unit, row.first_unit); unit < std::min(end_unit, row.end());
         ++unit) {
      const auto index = static_cast<int>(unit - row.first_unit);
      for (int i = 0; i < row.summaries.units(index).games_size(); ++i) {
        v1::GameRecord& game = *games.add_games() =
            std::move(*row.results.mutable_units(index)->mutable_games(i));
        *game.mutable_outcome() = row.summaries.units(index).games(i);
      }
    }
    if (games.games_size() > 0) status = visit(games);
    return status.ok() && row.end() < end_unit;
  });
  return status;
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
  ScanRows(database, job, unit, [&](BatchRow& row) {
    if (row.first_unit < unit && row.end() > unit) cut = std::move(row);
    return false;
  });
  database.Run("DELETE FROM batches WHERE job = ? AND first_unit >= ?", job,
               cut ? cut->first_unit : unit);
  if (cut) AppendBatch(database, PackBatch(PartOf(*cut, cut->first_unit, unit)));
}

}  // namespace sumito
