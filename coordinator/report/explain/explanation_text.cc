#include "coordinator/report/explain/explanation_text.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "coordinator/jobs/results/statistics.h"
#include "coordinator/report/game_pgn.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

// Past this many rows of a table, only the marked ones are shown.
constexpr int kMaxRowsShown = 16;

template <typename Row>
using RowsOf = google::protobuf::RepeatedPtrField<Row>;

std::string AsPercent(double share) { return fmt::format("{:.1f}%", 100 * share); }

// `cells` gives what comes between a row's name and its mark.
template <typename Row>
void PrintRows(Table table, const RowsOf<Row>& rows, auto cells, Document& out) {
  if (rows.empty()) return;
  table.headings.emplace_back();
  for (int i = 0; i < rows.size(); ++i) {
    if (i >= kMaxRowsShown && !rows[i].marked()) continue;
    std::vector<std::string> row = cells(rows[i]);
    row.insert(row.begin(), rows[i].name());
    row.emplace_back(rows[i].marked() ? "*" : "");
    table.Add(std::move(row));
  }
  const auto left_out = rows.size() - std::ssize(table.rows);
  out.Line("");
  out.Add(std::move(table));
  if (left_out > 0) out.Line("and {} more, which --json lists", left_out);
}

void PrintScores(const std::string& heading, const RowsOf<v1::Explanation::Score>& rows,
                 Document& out) {
  if (rows.size() == 1) return;
  const auto cells = [](const v1::Explanation::Score& row) {
    return std::vector{Grouped(row.games()), AsPercent(row.score()),
                       AsPercent(row.low()) + " to " + AsPercent(row.high())};
  };
  PrintRows(Table({heading, ">Games", ">Score", "95% interval"}), rows, cells, out);
}

void PrintPhases(const RowsOf<v1::Explanation::Phase>& rows, Document& out) {
  const auto cells = [](const v1::Explanation::Phase& row) {
    return std::vector{AsPercent(row.ahead()), fmt::format("{:+.1f}", 100 * row.change()),
                       fmt::format("{:+.1f} to {:+.1f}", 100 * row.low(), 100 * row.high())};
  };
  PrintRows(Table({"Phase", ">Ahead after", ">Change", "95% interval"}), rows, cells, out);
}

void PrintSpeeds(const RowsOf<v1::Explanation::Speed>& rows, Document& out) {
  const auto cells = [](const v1::Explanation::Speed& row) {
    return std::vector{Grouped(row.games()), fmt::format("{:.2f}x", row.speed()),
                       fmt::format("{:.2f} to {:.2f}", row.low(), row.high())};
  };
  PrintRows(Table({"Worker", ">Games", ">Speed", "95% interval"}), rows, cells, out);
}

void PrintEfforts(const RowsOf<v1::Explanation::EngineEffort>& rows, Document& out) {
  if (rows.empty()) return;
  Table table(
      {"Engine", ">Depth", ">Nodes/move", ">Nodes/s", ">ms/move", ">s/game", ">Clock left"});
  for (const v1::Explanation::EngineEffort& row : rows) {
    table.Add({row.name(), row.has_depth() ? fmt::format("{:.1f}", row.depth()) : "-",
               row.has_nodes() ? Grouped(std::llround(row.nodes())) : "-",
               row.has_nps() ? Grouped(std::llround(row.nps())) : "-",
               fmt::format("{:.3f}", row.ms_per_move()),
               fmt::format("{:.3f}", row.seconds_per_game()),
               row.has_clock_left() ? AsPercent(row.clock_left()) : "-"});
  }
  out.Line("");
  out.Add(std::move(table));
}

void PrintCollapses(const v1::Explanation& explanation, Document& out) {
  if (explanation.collapses().empty()) return;
  Table table({">Game", ">Ply", "Loser", "Position", "Played", ">Score", ">Then"});
  for (const v1::Explanation::Collapse& row : explanation.collapses()) {
    if (std::ssize(table.rows) == kMaxRowsShown) break;
    table.Add({std::to_string(row.game()), std::to_string(row.ply() + 1), row.engine(), row.fen(),
               row.move(), FormatPgnScore(row.before()), FormatPgnScore(row.after())});
  }
  out.Line("");
  out.Line("Losses in which the loser's own score collapsed: {}. The steepest:",
           Grouped(explanation.collapsed()));
  out.Add(std::move(table));
}

}  // namespace

Document DocumentOf(const v1::Explanation& explanation) {
  Document out;
  if (explanation.games() > 0) {
    out.Line("{} scored {} ({} to {}) in {} games of job {}", explanation.engine(),
             AsPercent(explanation.score()), AsPercent(explanation.low()),
             AsPercent(explanation.high()), Grouped(explanation.games()), explanation.job());
    if (explanation.findings().empty()) out.Line("Nothing below is beyond chance");
  }
  for (const v1::Explanation::Finding& finding : explanation.findings())
    out.Line("* {}", finding.text());
  PrintScores("Colour", explanation.colour(), out);
  PrintPhases(explanation.phase(), out);
  PrintScores("Length", explanation.length(), out);
  PrintScores("Opening", explanation.opening(), out);
  PrintScores("Termination", explanation.termination(), out);
  PrintScores("Opponent", explanation.opponent(), out);
  PrintScores("Worker", explanation.worker(), out);
  PrintSpeeds(explanation.speed(), out);
  PrintEfforts(explanation.engines(), out);
  PrintCollapses(explanation, out);
  PrintNotes(explanation.notes(), out);
  return out;
}

}  // namespace sumito
