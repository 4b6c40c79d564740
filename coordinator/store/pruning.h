// Replacing a finished job's rows of the log with what little must be kept of them.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "coordinator/store/batch_log.h"
#include "coordinator/store/database.h"

namespace sumito {

// The rows of a range of units, and those that will take their place.
struct PrunedRows {
  uint64_t job = 0;
  uint64_t first_unit = 0;
  uint64_t end = 0;
  std::vector<PackedBatch> kept;
  uint64_t games = 0;
  uint64_t bytes_freed = 0;

  bool empty() const { return end == first_unit; }
};

// Goes through one job's log, a few megabytes at a time.
class LogPruner {
 public:
  // The units past `counted` are surplus, and nothing is kept of them.
  LogPruner(uint64_t job, uint64_t counted, Kept kept)
      : job_(job), counted_(counted), kept_(kept) {}

  // The next rows that have their games; empty at the end. It only reads.
  PrunedRows Next(Database& database);

 private:
  uint64_t job_;
  uint64_t counted_;
  Kept kept_;
  uint64_t next_ = 0;
  std::set<std::string> workers_;  // Met so far.
};

// In a transaction.
void ReplaceRows(Database& database, const PrunedRows& rows);

// Of the job's own rows: its log, its checkpoint and its tree.
uint64_t StoredBytesOf(Database& database, uint64_t job);
uint64_t CheckpointBytesOf(Database& database, uint64_t job);

}  // namespace sumito
