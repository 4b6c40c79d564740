#include "coordinator/report/tables/job_tables.h"

#include <algorithm>
#include <array>
#include <vector>

#include "coordinator/jobs/job_kind.h"
#include "coordinator/report/job_report.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

constexpr std::array<std::string_view, 4> kTableNames = {"games", "moves", "units", "steps"};
constexpr std::array<std::string_view, kMaxSeats> kSideColumns = {"black",  "white", "third",
                                                                  "fourth", "fifth", "sixth"};
// Keys of a step's report.
constexpr auto kStepFigures =
    std::to_array<const char*>({"wins", "losses", "draws", "elo", "elo95", "llr", "verdict",
                                "positions", "loss", "validation_loss", "digest"});

std::vector<std::string> ColumnsOf(TableKind kind, int sides) {
  if (kind == TableKind::kMoves) {
    return {"job",  "game",  "ply",   "side",  "engine",  "fen",
            "move", "score", "depth", "nodes", "seconds", "opening"};
  }
  if (kind == TableKind::kUnits) {
    return {"job",   "step",      "unit",  "engine", "opponent", "games",   "points",
            "plies", "positions", "score", "move",   "worker",   "attempt", "fingerprint"};
  }
  if (kind == TableKind::kSteps) {
    std::vector<std::string> columns = {"job",     "step",    "kind",  "state", "engines",
                                        "started", "seconds", "units", "games", "product"};
    columns.insert(columns.end(), kStepFigures.begin(), kStepFigures.end());
    return columns;
  }
  std::vector<std::string> columns = {"job", "step", "game", "unit"};
  const auto for_each_side = [&](std::string_view suffix) {
    for (int side = 0; side < sides; ++side)
      columns.push_back(fmt::format("{}{}", kSideColumns[side], suffix));
  };
  for_each_side("");
  columns.insert(columns.end(), {"result", "plies", "opening_plies", "termination", "reason"});
  for (const char* suffix : {"_points", "_material", "_identity"}) for_each_side(suffix);
  columns.insert(columns.end(), {"fen", "worker"});
  return columns;
}

const v1::Engine& EngineOn(const StoredUnit& unit, const v1::Outcome& outcome, int side) {
  return unit.job.spec().engines(static_cast<int>(outcome.engines(side)));
}

double ShareOf(const v1::Outcome& outcome, int side) {
  return static_cast<double>(outcome.points(side)) / kGamePoints;
}

// The first side's, as in PGN.
std::string_view ResultCell(const v1::Outcome& outcome) {
  if (outcome.points(0) == kGamePoints) return "1-0";
  return outcome.points(0) == 0 ? "0-1" : "1/2-1/2";
}

// A game records 0 for what an engine did not say.
template <typename Efforts>
Json EffortAt(const Efforts& efforts, int index) {
  return index >= 0 && index < efforts.size() && efforts[index] > 0 ? Json(efforts[index]) : Json();
}

}  // namespace

absl::StatusOr<TableKind> ParseTableKind(std::string_view name) {
  const auto* found = std::ranges::find(kTableNames, Lower(name));
  if (found == kTableNames.end())
    return BadInput("there is no table {}; choose games, moves, units or steps", Quote(name));
  return static_cast<TableKind>(found - kTableNames.begin());
}

JobTable::JobTable(TableKind kind, RowWriter::Format format, const Variant& variant)
    : kind_(kind), variant_(variant), rows_(format, ColumnsOf(kind, variant.sides())) {}

absl::Status JobTable::AddUnit(const StoredUnit& unit) {
  if (kind_ == TableKind::kUnits) {
    AddUnitRow(unit);
    return absl::OkStatus();
  }
  for (int i = 0; i < unit.summary.games_size(); ++i) {
    ++games_;
    if (kind_ == TableKind::kGames) {
      AddGameRow(unit, unit.result.games(i), unit.summary.games(i));
    } else {
      SUMITO_RETURN_IF_ERROR(AddMoveRows(unit, unit.result.games(i), unit.summary.games(i)));
    }
  }
  return absl::OkStatus();
}

void JobTable::AddGameRow(const StoredUnit& unit, const v1::GameRecord& game,
                          const v1::Outcome& outcome) {
  const auto for_each_side = [&](auto cell) {
    for (int side = 0; side < variant_.sides(); ++side) rows_.Add(cell(side));
  };
  rows_.Add(unit.job.id(), unit.job.step(), games_, unit.index);
  for_each_side([&](int side) { return EngineOn(unit, outcome, side).name(); });
  rows_.Add(ResultCell(outcome), outcome.plies(), game.opening_plies(),
            TerminationName(outcome.termination()), outcome.reason());
  for_each_side([&](int side) { return ShareOf(outcome, side); });
  for_each_side([&](int side) {
    return side < outcome.material_size() ? Json(outcome.material(side)) : Json();
  });
  for_each_side([&](int side) { return EngineOn(unit, outcome, side).identity(); });
  const Rules& rules = *variant_.rules;
  rows_.Add(game.start().empty() ? rules.FormatPosition(rules.DefaultStart()) : game.start(),
            unit.worker);
}

absl::Status JobTable::AddMoveRows(const StoredUnit& unit, const v1::GameRecord& game,
                                   const v1::Outcome& outcome) {
  const Rules& rules = *variant_.rules;
  SUMITO_ASSIGN_OR_RETURN(const GameState played, Replay(variant_, game));
  Position position = played.start();
  for (size_t ply = 0; ply < played.moves().size(); rules.Play(position, played.moves()[ply++])) {
    const int side = rules.SideOf(position.seat);
    const int16_t score = ScoreAt(game, ply);
    const int chosen = static_cast<int>(ply) - static_cast<int>(game.opening_plies());
    const Json microseconds = EffortAt(game.efforts().microseconds(), chosen);
    rows_.Add(unit.job.id(), games_, ply + 1, kSideColumns[side],
              EngineOn(unit, outcome, side).name(), rules.FormatPosition(position),
              rules.FormatMove(played.moves()[ply], Notation::kAbaPro),
              score == kNoScore ? Json() : Json(score), EffortAt(game.efforts().depths(), chosen),
              EffortAt(game.efforts().nodes(), chosen),
              microseconds.is_null() ? Json() : Json(microseconds.get<double>() / 1e6), chosen < 0);
  }
  return absl::OkStatus();
}

// In a pair's game i, its first engine has side i.
void JobTable::AddUnitRow(const StoredUnit& unit) {
  const v1::UnitSummary& summary = unit.summary;
  double points = 0;
  uint64_t plies = 0;
  for (int game = 0; game < summary.games_size(); ++game) {
    points += ShareOf(summary.games(game), game % variant_.sides());
    plies += summary.games(game).plies();
  }
  rows_.Add(unit.job.id(), unit.job.step(), unit.index);
  if (summary.games().empty()) {
    const auto& engines = unit.job.spec().engines();
    rows_.Add(engines.empty() ? Json() : Json(engines[0].name()), nullptr, 0, nullptr);
  } else {
    rows_.Add(EngineOn(unit, summary.games(0), 0).name(),
              EngineOn(unit, summary.games(0), 1).name(), summary.games_size(), points);
  }
  const v1::Analysis& analysis = summary.analysis();
  rows_.Add(plies, summary.positions(), summary.has_analysis() ? Json(analysis.score()) : Json(),
            analysis.has_move() ? Json(variant_.rules->FormatMove(
                                      static_cast<Move>(analysis.move()), Notation::kAbaPro))
                                : Json(),
            unit.worker, unit.attempt, fmt::format("{:#018x}", summary.fingerprint()));
}

void JobTable::AddStep(const v1::JobStatus& step) {
  rows_.Add(step.id(), step.step(), step.kind(), StateName(step), DescribeJob(step)["engines"],
            step.parent_seconds(), step.seconds(), step.units(), step.games(),
            step.has_product() ? Json(step.product().name()) : Json());
  const Json report = ReportOf(step);
  for (const char* key : kStepFigures) rows_.Add(report.value(key, Json()));
}

}  // namespace sumito
