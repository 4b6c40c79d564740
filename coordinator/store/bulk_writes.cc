#include "coordinator/store/bulk_writes.h"

#include "coordinator/store/checksums.h"
#include "eval/storage/packing.h"

namespace sumito {
namespace {

// The `state` of a row of `garbage`.
constexpr uint64_t kBeingWritten = 0;
constexpr uint64_t kReplaced = 1;
constexpr uint64_t kDeleted = 2;

void MarkGarbage(Database& database, uint64_t id, uint64_t state) {
  if (id != 0) database.Run("INSERT OR REPLACE INTO garbage VALUES (?, ?)", id, state);
}

// Damage to what can be made again, or to what is being removed, is no reason to stop.
bool IsWhole(Database& database, const RowId& row) {
  if (!database.error().ok()) return false;
  const bool whole = CheckRow(database, row);
  return !database.TakeDamage() && whole;
}

uint64_t CheckpointIdOf(Database& database, uint64_t job) {
  if (!IsWhole(database, {RowKind::kCheckpoint, job})) return 0;
  return database.Number("SELECT id FROM checkpoints WHERE job = ?", job);
}

// Makes garbage of its pages, wherever they are known to be.
void DropTree(Database& database, uint64_t job, uint64_t state) {
  const RowId snapshot(RowKind::kTreeSnapshot, job);
  if (IsWhole(database, snapshot)) {
    MarkGarbage(database, TreeSnapshotOf(database, job), state);
  } else {
    MarkGarbage(database, job, state);
  }
  DropRow(database, snapshot);
}

// Returns whether it removed anything. `share` is from 1 to 8.
bool SweepRows(Database& database, uint64_t id, bool with_batches, uint64_t share) {
  const uint64_t before = database.Number("SELECT total_changes()");
  if (with_batches) {
    database.Run(
        "DELETE FROM batches WHERE rowid IN (SELECT rowid FROM batches WHERE job = ? LIMIT ?)", id,
        8 * share);
  }
  database.Run(
      "DELETE FROM tree_pages WHERE rowid IN (SELECT rowid FROM tree_pages WHERE job = ? LIMIT ?)",
      id, 4 * share * share);
  database.Run(
      "DELETE FROM checkpoint_parts WHERE rowid IN (SELECT rowid FROM checkpoint_parts WHERE id = "
      "? "
      "LIMIT ?)",
      id, share);
  return database.Number("SELECT total_changes()") != before;
}

// Returns whether the file shrank.
bool ReturnFreePages(Database& database, bool gently) {
  const uint64_t before = database.Number("PRAGMA freelist_count");
  database.Run(gently ? "PRAGMA incremental_vacuum(8)" : "PRAGMA incremental_vacuum(256)");
  return database.Number("PRAGMA freelist_count") < before;
}

}  // namespace

// Its ids are far above those of jobs, which name rows in the same tables.
BulkWrite::BulkWrite(uint64_t job, uint64_t unique, uint64_t units, RowSpool rows)
    : job_(job),
      id_((unique >> 3 | uint64_t{1} << 61) << 1),
      units_(units),
      rows_(std::move(rows)) {}

void BulkWrite::WriteSlice(Database& database) const {
  database.set_subject(job_);
  rows_.ForEachRow(written_, [&](const RowSpool::Row& row) {
    if (row.is_tree_page) {
      database.Run("INSERT INTO tree_pages VALUES (?, ?, ?)", id_ + 1, SignedOrder(row.key),
                   Blob{row.bytes});
    } else {
      database.Run("INSERT INTO checkpoint_parts VALUES (?, ?, ?)", id_, row.key, Blob{row.bytes});
    }
  });
  if (!is_last_slice()) {
    for (const uint64_t id : {id_, id_ + 1}) MarkGarbage(database, id, kBeingWritten);
    return;
  }
  database.Run("DELETE FROM garbage WHERE id IN (?1, ?1 + 1)", id_);
  if (rows_.parts() > 0) {
    DropCheckpoint(database, job_);
    database.Run("INSERT OR REPLACE INTO checkpoints VALUES (?, ?, ?, ?)", job_, id_, units_,
                 rows_.parts());
  }
  if (!rows_.has_tree()) return;
  DropTree(database, job_, kReplaced);
  database.Run("INSERT OR REPLACE INTO tree_snapshots VALUES (?, ?)", job_, id_ + 1);
}

std::optional<CheckpointRow> FindCheckpoint(Database& database, uint64_t job) {
  if (CheckpointIdOf(database, job) == 0) return std::nullopt;
  Database::Rows row =
      database.Query("SELECT id, units, parts FROM checkpoints WHERE job = ?", job);
  if (!row.Next()) return std::nullopt;
  return CheckpointRow{row.Number(0), row.Number(1), row.Number(2)};
}

std::optional<std::string> LoadCheckpointPart(Database& database, const CheckpointRow& row,
                                              uint64_t part) {
  if (!IsWhole(database, {RowKind::kCheckpointPart, row.id, part})) return std::nullopt;
  Database::Rows found =
      database.Query("SELECT bytes FROM checkpoint_parts WHERE id = ? AND part = ?", row.id, part);
  const std::string_view chunk = found.Next() ? found.Bytes(0) : "";
  if (chunk.size() < sizeof(ChunkHeader) ||
      !CheckChunk(ValueAt<ChunkHeader>(chunk, 0), chunk.substr(sizeof(ChunkHeader))).ok()) {
    return std::nullopt;
  }
  return std::string(chunk.substr(sizeof(ChunkHeader)));
}

void DropCheckpoint(Database& database, uint64_t job, uint64_t unit) {
  if (database.Number("SELECT 1 FROM checkpoints WHERE job = ? AND units > ?", job, unit) == 0)
    return;
  MarkGarbage(database, CheckpointIdOf(database, job), kReplaced);
  database.Run("DELETE FROM checkpoints WHERE job = ?", job);
}

// Version 1 of the store kept a tree's pages under its job's id.
uint64_t TreeSnapshotOf(Database& database, uint64_t job) {
  CheckRow(database, {RowKind::kTreeSnapshot, job});
  const uint64_t id = database.Number("SELECT id FROM tree_snapshots WHERE job = ?", job);
  return id != 0 ? id : job;
}

void DropJobData(Database& database, uint64_t job) {
  for (const uint64_t id : {job, CheckpointIdOf(database, job)})
    MarkGarbage(database, id, kDeleted);
  DropRow(database, {RowKind::kCheckpoint, job});
  DropTree(database, job, kDeleted);
}

void AbandonBulkWrite(Database& database, uint64_t id) {
  database.Run("UPDATE garbage SET state = ?1 WHERE state = ?2 AND (?3 = 0 OR id IN (?3, ?3 + 1))",
               kReplaced, kBeingWritten, id);
}

// No row has this id: it is above those of jobs, and below those of bulk writes.
void MarkFreePages(Database& database) { MarkGarbage(database, uint64_t{1} << 60, kDeleted); }

bool HasGarbage(Database& database) {
  return database.Number("SELECT 1 FROM garbage WHERE state != ?", kBeingWritten) != 0;
}

// A second pass finds that a small heap is gone, so that it takes one transaction in all.
void SweepGarbage(Database& database, bool gently) {
  for (int passes_with_work = 0, pass = 0; passes_with_work < (gently ? 1 : 2) && pass < 64;
       ++pass) {
    Database::Rows rows =
        database.Query("SELECT id, state FROM garbage WHERE state != ? LIMIT 1", kBeingWritten);
    if (!rows.Next()) return;
    const uint64_t id = rows.Number(0);
    const bool deleted = rows.Number(1) == kDeleted;
    rows.Next();
    database.set_subject(id);
    // A damaged note may name rows that are in use.
    if (!IsWhole(database, {RowKind::kGarbage, id})) {
      GiveUpGarbage(database, id);
    } else if (SweepRows(database, id, deleted, gently ? 1 : 8) ||
               (deleted && ReturnFreePages(database, gently))) {
      ++passes_with_work;
    } else {
      if (deleted) ForgetRows(database, RowKind::kBatch, std::to_string(id));
      for (const RowKind kind : {RowKind::kTreePage, RowKind::kCheckpointPart, RowKind::kGarbage})
        ForgetRows(database, kind, std::to_string(id));
      database.Run("DELETE FROM garbage WHERE id = ?", id);
    }
  }
}

bool GiveUpGarbage(Database& database, uint64_t id) {
  const bool noted = database.Number("SELECT 1 FROM garbage WHERE id = ?", id) != 0;
  DropRow(database, {RowKind::kGarbage, id});
  return noted;
}

void CollectOrphans(Database& database) {
  database.Run(
      "INSERT OR IGNORE INTO garbage SELECT id, ? FROM (SELECT job AS id FROM tree_pages UNION "
      "SELECT id FROM checkpoint_parts EXCEPT SELECT id FROM tree_snapshots EXCEPT SELECT id FROM "
      "checkpoints EXCEPT SELECT id FROM jobs)",
      kReplaced);
}

}  // namespace sumito
