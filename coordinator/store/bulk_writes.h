// Checkpoints and tree snapshots, which may be too large for one short transaction, and the removal
// of rows that nothing refers to any more.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "coordinator/store/database.h"
#include "coordinator/store/row_spool.h"

namespace sumito {

// The rows are written a slice at a time under a new id, which readers do not know. The last slice
// makes them the job's, and its old ones garbage.
class BulkWrite {
 public:
  // `unique` is a number that no other write has. Without a checkpoint, or without a tree, the old
  // one stays.
  BulkWrite(uint64_t job, uint64_t unique, uint64_t units, RowSpool rows);

  uint64_t bytes() const { return rows_.bytes(); }
  bool is_last_slice() const { return written_ + 1 == rows_.slices(); }
  bool has_begun() const { return written_ > 0; }
  uint64_t id() const { return id_; }

  // In a transaction. Once that has committed, call NextSlice().
  void WriteSlice(Database& database) const;
  void NextSlice() { ++written_; }

 private:
  uint64_t job_;
  uint64_t id_;  // The checkpoint's. The tree's is the next.
  uint64_t units_;
  RowSpool rows_;
  size_t written_ = 0;
};

struct CheckpointRow {
  uint64_t id = 0;
  uint64_t units = 0;
  uint64_t parts = 0;
};

// These two give nothing if it is not there, or is damaged: the log can always make it again.
std::optional<CheckpointRow> FindCheckpoint(Database& database, uint64_t job);
std::optional<std::string> LoadCheckpointPart(Database& database, const CheckpointRow& row,
                                              uint64_t part);
// Makes it garbage, if it includes this unit.
void DropCheckpoint(Database& database, uint64_t job, uint64_t unit = 0);

// The value of `job` in the rows of tree_pages that are this job's.
uint64_t TreeSnapshotOf(Database& database, uint64_t job);

// Makes garbage of a job's batches, checkpoint and tree. Their space goes back to the disk.
void DropJobData(Database& database, uint64_t job);
// Makes garbage of a write that will not be finished or, with 0, of all of them.
void AbandonBulkWrite(Database& database, uint64_t id);
// Has the next sweep give the pages that are free back to the disk.
void MarkFreePages(Database& database);
bool HasGarbage(Database& database);
// Removes a megabyte or so or, with `gently`, as little as a full disk has room to note.
void SweepGarbage(Database& database, bool gently = false);
// Leaves these rows where they are, because damage keeps them from being removed. Returns whether
// they were garbage.
bool GiveUpGarbage(Database& database, uint64_t id);
// Makes garbage of the checkpoints and trees that no job refers to. No BulkWrite may be under way.
void CollectOrphans(Database& database);

}  // namespace sumito
