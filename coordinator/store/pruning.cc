#include "coordinator/store/pruning.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "coordinator/store/bulk_writes.h"

namespace sumito {
namespace {

constexpr uint64_t kBytesPrunedAtOnce = 2 << 20;

v1::UnitSummary KeptPartOf(v1::UnitSummary unit, Kept kept) {
  if (kept == Kept::kSummaries) return unit;
  v1::UnitSummary part;
  if (kept == Kept::kCount) return part;
  for (const v1::Outcome& game : unit.games()) {
    v1::Outcome& rated = *part.add_games();
    *rated.mutable_engines() = game.engines();
    *rated.mutable_points() = game.points();
    rated.set_fingerprint(game.fingerprint());
  }
  return part;
}

uint64_t BytesOfRows(Database& database, uint64_t job, uint64_t first_unit, uint64_t end) {
  return database.Number(
      "SELECT sum(length(summaries) + length(results)) FROM batches WHERE job = ? AND first_unit "
      ">= ? AND first_unit < ?",
      job, first_unit, end);
}

}  // namespace

// Rows are joined, since a short one costs more than what it keeps. A new one starts at each
// worker's first unit, which is all that FirstUnitsBy() needs if that worker is later found faulty.
PrunedRows LogPruner::Next(Database& database) {
  const std::optional<uint64_t> first = FirstRowWithGames(database, job_, next_);
  if (!first) return {};
  PrunedRows pruned = {job_, *first, *first};
  const uint64_t stop = EndOfRows(database, job_, *first, ~uint64_t{0}, kBytesPrunedAtOnce);
  std::vector<BatchRow> joined;
  ScanBatches(database, job_, *first, counted_, [&](BatchRow& row) {
    if (row.kept != Kept::kGames) return false;
    if (row.first_unit < counted_ && (workers_.insert(row.worker).second || joined.empty()))
      joined.push_back({job_, row.first_unit, row.worker, row.attempt, {}, {}, kept_});
    for (uint64_t unit = row.first_unit; unit < std::min(row.end(), counted_); ++unit) {
      v1::UnitSummary& summary =
          *row.summaries.mutable_units(static_cast<int>(unit - row.first_unit));
      pruned.games += summary.games_size();
      *joined.back().summaries.add_units() = KeptPartOf(std::move(summary), kept_);
    }
    pruned.end = row.end();
    return row.end() < stop;
  });
  next_ = pruned.end;
  pruned.bytes_freed = BytesOfRows(database, job_, pruned.first_unit, pruned.end);
  for (const BatchRow& row : joined) {
    const PackedBatch& packed = pruned.kept.emplace_back(PackBatch(row));
    pruned.bytes_freed -=
        std::min(pruned.bytes_freed, packed.summaries.size() + packed.results.size());
  }
  return pruned;
}

void ReplaceRows(Database& database, const PrunedRows& rows) {
  database.Run("DELETE FROM batches WHERE job = ? AND first_unit >= ? AND first_unit < ?", rows.job,
               rows.first_unit, rows.end);
  for (const PackedBatch& row : rows.kept) AppendBatch(database, row);
}

uint64_t CheckpointBytesOf(Database& database, uint64_t job) {
  return database.Number(
      "SELECT sum(length(bytes)) FROM checkpoint_parts WHERE id = (SELECT id FROM checkpoints "
      "WHERE job = ?)",
      job);
}

uint64_t StoredBytesOf(Database& database, uint64_t job) {
  return BytesOfRows(database, job, 0, std::numeric_limits<int64_t>::max()) +
         CheckpointBytesOf(database, job) +
         database.Number("SELECT sum(length(nodes)) FROM tree_pages WHERE job = ?",
                         TreeSnapshotOf(database, job));
}

}  // namespace sumito
