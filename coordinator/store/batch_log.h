// The log of results: one row for each batch, holding its games and its counts together.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "coordinator/store/brief_outcomes.h"
#include "coordinator/store/database.h"
#include "sumito/v1/store.pb.h"

namespace sumito {

// What a row has. `prune` leaves one of the last three.
enum class Kept : uint8_t {
  kGames,
  kSummaries,
  kRatings,  // Of each game, its engines, points and fingerprint.
  kCount,    // An empty summary for each unit.
};

struct BatchRow {
  uint64_t job = 0;
  uint64_t first_unit = 0;
  std::string worker;
  uint32_t attempt = 0;
  v1::UnitSummaries summaries;
  // The games without their outcomes, which are in the summaries.
  v1::UnitResults results;
  Kept kept = Kept::kGames;

  uint64_t end() const { return first_unit + summaries.units_size(); }
};

// A row with its messages compressed, which is the slow part of writing it.
struct PackedBatch {
  uint64_t job = 0;
  uint64_t first_unit = 0;
  uint64_t end = 0;
  std::string worker;
  uint32_t attempt = 0;
  std::string summaries;
  std::string results;
};

PackedBatch PackBatch(const BatchRow& batch);

// The caller sees to it that rows do not overlap.
void AppendBatch(Database& database, const PackedBatch& batch);
void AppendPartOfBatch(Database& database, const PackedBatch& batch, uint64_t first_unit,
                       uint64_t end);

// Where the log's first gap is, given that there is none before `from_unit`. It looks no further
// than the row that reaches `enough`.
uint64_t FirstMissingUnit(Database& database, uint64_t job, uint64_t from_unit,
                          uint64_t enough = ~uint64_t{0});
// Where a read of the units from `from_unit` should stop, to take about `bytes` of whole rows.
uint64_t EndOfRows(Database& database, uint64_t job, uint64_t from_unit, uint64_t end_unit,
                   uint64_t bytes);

// Whether a row holds this unit.
bool HasUnit(Database& database, uint64_t job, uint64_t unit);

struct SurveyedBatch {
  uint64_t first_unit = 0;
  uint64_t end = 0;  // Only if it is whole.
  bool whole = false;
};

// Unpacks each of the job's rows, and reports no damage.
std::vector<SurveyedBatch> SurveyBatches(Database& database, uint64_t job);

// Each scan reports a row that is damaged or lost, and a gap among the units that the job has
// counted. One that needs more than `prune` has kept fails with FailedPrecondition.

// Visits the job's rows in order, from the one that holds `from_unit`, until `visit` returns false.
void ScanSummaries(Database& database, uint64_t job, uint64_t from_unit,
                   absl::FunctionRef<bool(uint64_t first_unit, v1::UnitSummaries&)> visit);

// Visits each unit in order, from `from_unit`, until `visit` returns false. It needs
// Kept::kRatings. `counted` is what the job's row has as its units, none of which may be missing.
void ScanOutcomes(Database& database, uint64_t job, uint64_t from_unit, uint64_t counted,
                  absl::FunctionRef<bool(uint64_t unit, std::span<const BriefOutcome>)> visit);

// Visits the whole games of units `from_unit` up to `end_unit`, a row at a time. They must all
// be there.
absl::Status ScanGames(Database& database, uint64_t job, uint64_t from_unit, uint64_t end_unit,
                       absl::FunctionRef<absl::Status(const v1::GameRecords&)> visit);

// Visits the rows that hold those units, which must all be there with their games.
absl::Status ScanWholeBatches(Database& database, uint64_t job, uint64_t from_unit,
                              uint64_t end_unit, absl::FunctionRef<absl::Status(BatchRow&)> visit);

// Visits rows as they are, from the one that holds `from_unit`, until `visit` returns false. No
// unit before `needed` may be missing.
void ScanBatches(Database& database, uint64_t job, uint64_t from_unit, uint64_t needed,
                 absl::FunctionRef<bool(BatchRow&)> visit);

// Whether `prune` has dropped any of its games.
bool IsPruned(Database& database, uint64_t job);
absl::Status GamesWerePruned(uint64_t job);
// The first unit of the first row from `from_unit` on that has not been pruned.
std::optional<uint64_t> FirstRowWithGames(Database& database, uint64_t job, uint64_t from_unit);

// For each job that has rows from this worker, the first of its units among them.
std::map<uint64_t, uint64_t> FirstUnitsBy(Database& database, const std::string& worker);

void DeleteBatchesBy(Database& database, uint64_t job, const std::string& worker);
// Leaves exactly the units before `unit`.
void DeleteUnitsFrom(Database& database, uint64_t job, uint64_t unit);

}  // namespace sumito
