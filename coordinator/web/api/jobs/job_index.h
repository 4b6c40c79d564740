// What searches need to know of every stored job, kept in memory.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "coordinator/store/database.h"
#include "core/process/mutex.h"
#include "sumito/v1/job.pb.h"

namespace sumito {

struct IndexedJob {
  struct Engine {
    std::string name;
    std::string identity;
  };

  uint64_t id = 0;
  uint64_t parent = 0;
  v1::JobState state = v1::FAILED;
  std::string kind = "damaged";
  std::string game;
  std::string pool;  // Empty unless its games are rated.
  std::vector<Engine> engines;
  uint64_t units = 0;
  uint64_t games_in_unit = 0;  // 0 if it stores no games of its own.
  uint64_t games = 0;
  double seconds = 0;
  std::string text;  // What a search reads, in lower case.
  size_t row_hash = 0;
};

using IndexedJobs = std::vector<std::shared_ptr<const IndexedJob>>;

// Thread-safe. Its entries are not checked against damage, so whatever is shown is loaded afresh.
class JobIndex {
 public:
  // Every job in this snapshot, oldest first. Only rows that have changed are parsed.
  IndexedJobs Read(Database& database);

 private:
  Mutex mutex_;
  IndexedJobs jobs_ ABSL_GUARDED_BY(mutex_);
};

// 0 for a kind whose units are not games.
uint64_t GamesInUnit(const v1::JobSpec& spec, int sides);

}  // namespace sumito
