#include "coordinator/jobs/analyse/analyse_job.h"
#include <fmt/ranges.h>

#include <fmt/format.h>

#include <algorithm>

#include "coordinator/jobs/analyse/lines.h"
#include "coordinator/jobs/checkpoint.h"
#include "coordinator/jobs/engines.h"
#include "coordinator/jobs/job_kind.h"
#include "coordinator/jobs/results/typed.h"
#include "core/records/book.h"
#include "core/records/move_line.h"
#include "core/text/strings.h"
#include "eval/records/limits.h"

namespace sumito {
namespace {

// A status is made on the scheduler's thread, and must not grow with the job.
constexpr int kLinesInStatus = 1000;

class AnalyseJob final : public RankingJob {
 public:
  AnalyseJob(const v1::JobSpec& spec, const Variant& variant, std::vector<Position> positions,
             v1::WantedLines wanted)
      : RankingJob(spec, variant, std::move(positions)), wanted_(std::move(wanted)) {}

 private:
  void WantLines(uint64_t /*unit*/, v1::WantedLines& wanted) const override { wanted = wanted_; }

  void FoldResult(const v1::UnitSummary& unit) override {
    if (lines_ >= kLinesInStatus) return;
    lines_ += unit.analysis().lines_size();
    *first_.add_positions() =
        DescribeLines(*variant().rules, position(folded() - 1), unit.analysis());
  }

  void TransferState(Checkpoint& checkpoint) override {
    std::string first = first_.SerializeAsString();
    checkpoint(lines_, first);
    first_.ParseFromString(first);
  }

  void ReportResult(const v1::GameTally& tally, v1::JobStatus& status) const override {
    v1::AnalyseResult result = first_;
    result.set_digest(tally.digest());
    result.set_analysed(folded());
    Wrap(result, *status.mutable_result());
    if (ExpectedUnits() > 1 || folded() == 0) {
      status.set_headline(fmt::format("{} of {} positions", folded(), ExpectedUnits()));
    } else if (const v1::AnalysedPosition& only = first_.positions(0); only.has_finished()) {
      status.set_headline("finished, " + only.finished());
    } else {
      status.set_headline(only.lines(0).move() + " " + DescribeScore(only.lines(0).score()));
    }
  }

  v1::WantedLines wanted_;
  v1::AnalyseResult first_;
  int lines_ = 0;
};

absl::StatusOr<v1::WantedLines> LinesToAnalyse(const v1::AnalyseSpec& asked, const Rules& rules,
                                               const Position& position) {
  v1::WantedLines wanted;
  wanted.set_count(asked.multipv());
  wanted.set_full_width(asked.full_width());
  std::string spaced = asked.searchmoves();
  std::ranges::replace(spaced, ',', ' ');
  for (const std::string_view word : Words(spaced)) {
    SUMITO_ASSIGN_OR_RETURN(const Move move,
                            Within("--searchmoves", ParseTypedMove(rules, position, word)));
    if (std::ranges::count(wanted.moves(), move) == 0) wanted.add_moves(move);
  }
  return wanted;
}

absl::StatusOr<std::unique_ptr<Job>> StartAnalyse(const v1::JobSpec& spec, const Variant& variant,
                                                  JobInputs& inputs) {
  const std::string& sha256 = spec.openings().book();
  SUMITO_ASSIGN_OR_RETURN(const std::string book,
                          sha256.empty() ? std::string() : inputs.File(sha256));
  SUMITO_ASSIGN_OR_RETURN(std::vector<Position> positions, PositionsToAnalyse(spec, variant, book));
  SUMITO_ASSIGN_OR_RETURN(
      v1::WantedLines wanted,
      LinesToAnalyse(Unwrap<v1::AnalyseSpec>(spec.other()), *variant.rules, positions.front()));
  return std::make_unique<AnalyseJob>(spec, variant, std::move(positions), std::move(wanted));
}

absl::Status ResolveAnalyse(v1::JobSpec& spec, const Variant& variant, JobInputs& inputs) {
  auto asked = Unwrap<v1::AnalyseSpec>(spec.other());
  if (asked.start().empty()) asked.set_start(spec.openings().start());
  spec.mutable_openings()->clear_start();
  if (asked.multipv() == 0) asked.set_multipv(1);
  asked.set_multipv(std::min<uint32_t>(asked.multipv(), kMaxMoves));
  Wrap(asked, *spec.mutable_other());
  const v1::Engine& engine = spec.engines(0);
  SUMITO_RETURN_IF_ERROR(CheckAnalyst(engine, "analyse"));
  if (asked.full_width() && !engine.has_built_in())
    return BadInput("--no-pruning is for built-in engines");
  if (!spec.openings().book().empty() && (!asked.line().empty() || !asked.searchmoves().empty() ||
                                          asked.start() != variant.rules->info().layouts[0].fen)) {
    return BadInput(
        "--book gives the positions, so it takes no --fen, --layout, --line or --searchmoves");
  }
  return StartAnalyse(spec, variant, inputs).status();
}

void PrintAnalyse(const v1::JobStatus& job, Document& out) {
  const auto result = Unwrap<v1::AnalyseResult>(job.result());
  for (const v1::AnalysedPosition& position : result.positions()) {
    out.Line("{}", position.fen());
    if (position.has_finished()) {
      out.Line("The game is finished: {}", position.finished());
      continue;
    }
    Table table({"Move", ">Score", ">Depth", "Line"});
    for (const v1::AnalysedPosition::Line& line : position.lines()) {
      table.Add({line.move(), DescribeScore(line.score()),
                 line.depth() > 0 ? std::to_string(line.depth()) : "",
                 fmt::format("{}", fmt::join(line.pv(), " "))});
    }
    out.Add(std::move(table));
  }
  if (const uint64_t more = result.analysed() - result.positions_size(); more > 0) {
    out.Line("`sumito jobs resume {}` prints the other {} positions too", job.id(), Grouped(more));
  }
  out.set_digest(result.digest());
}

}  // namespace

v1::Needs RankingJob::Needs() const {
  v1::Needs needs = GameJob::Needs();
  needs.add_abilities(v1::RANKED_LINES);
  return needs;
}

void RankingJob::PlanUnit(uint64_t unit, v1::Unit& out) const {
  out.set_kind(v1::Unit::ANALYSIS);
  out.set_start(variant().rules->FormatPosition(positions_[unit]));
  out.add_engines(0);
  WantLines(unit, *out.mutable_wanted());
}

absl::Status CheckAnalyst(const v1::Engine& engine, std::string_view command) {
  return engine.has_built_in() && !Searches(engine)
             ? BadInput("{} needs an engine that gives scores", command)
             : absl::OkStatus();
}

absl::StatusOr<std::vector<Position>> PositionsToAnalyse(const v1::JobSpec& spec,
                                                         const Variant& variant,
                                                         std::string_view book) {
  if (spec.openings().book().empty()) {
    const auto asked = Unwrap<v1::AnalyseSpec>(spec.other());
    SUMITO_ASSIGN_OR_RETURN(const Position start, variant.Parse(asked.start()));
    SUMITO_ASSIGN_OR_RETURN(const GameState end, PlayLine(*variant.rules, start, asked.line()));
    return std::vector{end.position()};
  }
  std::vector<Position> positions;
  for (const std::string_view line : Split(book, '\n')) {
    if (line.empty()) continue;
    SUMITO_ASSIGN_OR_RETURN(
        const Opening opening,
        Within("the book", ParseOpening(*variant.rules, variant.blocked_rule, line)));
    positions.push_back(opening.position);
  }
  if (positions.empty()) return BadInput("the book has no positions");
  return positions;
}

extern const JobKind kAnalyseKind = {
    .name = "analyse",
    .matches = [](const v1::JobSpec& spec) { return Holds<v1::AnalyseSpec>(spec.other()); },
    .result_type = v1::AnalyseResult::descriptor,
    .units = JobKind::Units::kPositions,
    .two_players_only = true,
    .usual_nodes = "1000000",
    .usual_uai_limit = {"movetime", "200"},
    .resolve = ResolveAnalyse,
    .start = StartAnalyse,
    .print = PrintAnalyse};

}  // namespace sumito
