#include "coordinator/control/exports/exports.h"

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "coordinator/catalog/jobs/stored_jobs.h"
#include "coordinator/control/exports/unit_stream.h"
#include "eval/data/sample.h"

namespace sumito {
namespace {

// A piece ends with the unit that takes it past this.
constexpr size_t kExportPieceBytes = 128 << 10;

absl::StatusOr<Variant> VariantOfJob(ControlPlane& control, uint64_t id) {
  return control.Reading<Variant>([&](Database& database) -> absl::StatusOr<Variant> {
    SUMITO_ASSIGN_OR_RETURN(const StoredJob job, LoadJob(database, id));
    return Variant::Of(job.status.spec().conditions().rules());
  });
}

// `add` adds a few rows to the table, and returns false when there are no more.
template <typename Add>
Pieces<v1::TablePiece> PiecesOfTable(JobTable table, Add add) {
  return [table = std::move(table), add = std::move(add), first = true,
          more = true]() mutable -> absl::StatusOr<std::optional<v1::TablePiece>> {
    if (!more) return std::nullopt;
    while (more && table.rows().bytes() < kExportPieceBytes) {
      SUMITO_ASSIGN_OR_RETURN(more, add(table));
    }
    v1::TablePiece piece;
    if (std::exchange(first, false))
      piece.mutable_columns()->Add(table.rows().columns().begin(), table.rows().columns().end());
    piece.set_text(table.rows().Take());
    return piece;
  };
}

// `add` appends a few positions, and returns false when there are no more.
template <typename Add>
Pieces<v1::FileChunk> PiecesOfSamples(Add add) {
  return [add = std::move(add),
          more = true]() mutable -> absl::StatusOr<std::optional<v1::FileChunk>> {
    if (!more) return std::nullopt;
    v1::FileChunk chunk;
    while (more && chunk.data().size() < kExportPieceBytes) {
      SUMITO_ASSIGN_OR_RETURN(more, add(*chunk.mutable_data()));
    }
    return chunk;
  };
}

absl::Status AppendSamples(const Variant& variant, const v1::GameRecord& game, std::string& bytes) {
  SUMITO_ASSIGN_OR_RETURN(const std::vector<Sample> samples, SamplesOf(variant, game));
  bytes += AsBytes(std::span(samples));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Pieces<v1::TablePiece>> ExportTable(ControlPlane& control,
                                                   const v1::TableRequest& request) {
  SUMITO_ASSIGN_OR_RETURN(const TableKind kind, ParseTableKind(request.table()));
  if (!v1::TableRequest::Format_IsValid(request.format())) return BadInput("unknown format");
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, VariantOfJob(control, request.job()));
  JobTable empty(kind,
                 request.format() == v1::TableRequest::CSV ? RowWriter::Format::kCsv
                                                           : RowWriter::Format::kJsonLines,
                 variant);
  if (kind != TableKind::kSteps) {
    return PiecesOfTable(
        std::move(empty), [units = UnitStream(control, request.job())](JobTable& table) mutable {
          return units.Next([&](const StoredUnit& unit) { return table.AddUnit(unit); });
        });
  }
  SUMITO_ASSIGN_OR_RETURN(std::vector<uint64_t> steps,
                          control.Reading<std::vector<uint64_t>>([&](Database& database) {
                            return ChildIds(database, request.job());
                          }));
  return PiecesOfTable(std::move(empty),
                       [&control, steps = std::move(steps),
                        next = size_t{0}](JobTable& table) mutable -> absl::StatusOr<bool> {
                         if (next == steps.size()) return false;
                         v1::JobRequest wanted;
                         wanted.set_id(steps[next++]);
                         SUMITO_ASSIGN_OR_RETURN(const v1::JobStatus step, control.GetJob(wanted));
                         table.AddStep(step);
                         return true;
                       });
}

absl::StatusOr<Pieces<v1::FileChunk>> ExportSamples(ControlPlane& control,
                                                    const v1::JobRequest& request) {
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, VariantOfJob(control, request.id()));
  return PiecesOfSamples(
      [variant, units = UnitStream(control, request.id())](std::string& bytes) mutable {
        return units.Next([&](const StoredUnit& unit) -> absl::Status {
          for (int i = 0; i < unit.summary.games_size(); ++i) {
            v1::GameRecord game = unit.result.games(i);
            *game.mutable_outcome() = unit.summary.games(i);
            SUMITO_RETURN_IF_ERROR(AppendSamples(variant, game, bytes));
          }
          return absl::OkStatus();
        });
      });
}

absl::StatusOr<Pieces<v1::FileChunk>> ConvertGames(const v1::GamesToConvert& request) {
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(request.rules()));
  return PiecesOfSamples([variant, games = &request.games(),
                          next = 0](std::string& bytes) mutable -> absl::StatusOr<bool> {
    if (next == games->games_size()) return false;
    const absl::Status status = AppendSamples(variant, games->games(next++), bytes);
    SUMITO_RETURN_IF_ERROR(Within(fmt::format("game {}", next), status));
    return true;
  });
}

}  // namespace sumito
