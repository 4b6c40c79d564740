// The tables of a job's results. docs/tables.md describes their columns.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "coordinator/report/tables/row_writer.h"
#include "eval/records/records.h"
#include "sumito/v1/job.pb.h"
#include "sumito/v1/store.pb.h"

namespace sumito {

enum class TableKind : uint8_t { kGames, kMoves, kUnits, kSteps };

absl::StatusOr<TableKind> ParseTableKind(std::string_view name);

// One unit of a job, as it is stored.
struct StoredUnit {
  const v1::JobStatus& job;
  uint64_t index;
  const std::string& worker;
  uint32_t attempt;
  const v1::UnitSummary& summary;
  const v1::UnitResult& result;
};

class JobTable {
 public:
  JobTable(TableKind kind, RowWriter::Format format, const Variant& variant);

  // For every table but that of steps. Games are numbered in the order in which they come.
  absl::Status AddUnit(const StoredUnit& unit);
  void AddStep(const v1::JobStatus& step);

  RowWriter& rows() { return rows_; }

 private:
  void AddGameRow(const StoredUnit& unit, const v1::GameRecord& game, const v1::Outcome& outcome);
  absl::Status AddMoveRows(const StoredUnit& unit, const v1::GameRecord& game,
                           const v1::Outcome& outcome);
  void AddUnitRow(const StoredUnit& unit);

  TableKind kind_;
  Variant variant_;
  RowWriter rows_;
  uint64_t games_ = 0;
};

}  // namespace sumito
