// Looking through a whole store for damage.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "coordinator/jobs/range_set.h"
#include "coordinator/report/json.h"
#include "coordinator/store/checksums.h"

namespace sumito {

struct Damage {
  // A sentence, without its full stop.
  std::string what;
  // The job that it concerns, or 0.
  uint64_t job = 0;
  // Absent where SQLite's own structure is at fault.
  std::optional<DamagedRow> row;
  // For a batch: the counted units that cannot be read.
  Range units;
};

// Reads everything, in one short transaction after another, so a coordinator may be running.
std::vector<Damage> FindDamage(Database& database);

Json DescribeDamage(const Damage& damage);

// How a job's log stands.
struct LogSurvey {
  // The rows, and the entries without rows, that are of no use.
  std::vector<DamagedRow> bad_rows;
  // Counted units that no whole row holds.
  std::vector<Range> lost;
};

// `bad_entries` are the batches, of any job, that FindDamagedRows() gave.
LogSurvey SurveyLog(Database& database, uint64_t job, const std::vector<DamagedRow>& bad_entries);

}  // namespace sumito
