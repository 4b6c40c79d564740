#include "cli/commands/study/tree_commands.h"
#include <fmt/ranges.h>

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "cli/commands/study/study_client.h"
#include "cli/output/table.h"
#include "coordinator/jobs/analyse/lines.h"
#include "core/games/games.h"

namespace sumito {
namespace {

std::string FormatPlayouts(const v1::TreePosition::Playouts& results) {
  if (results.games() == 0) return "";
  return fmt::format("+{:.0f}% ({:.0f}-{:.0f}) ={:.0f}% -{:.0f}%", 100 * results.win().rate(),
                     100 * results.win().low(), 100 * results.win().high(),
                     100 * results.draw().rate(), 100 * results.loss().rate());
}

std::string FormatScored(const v1::TreePosition::Played& played) {
  return played.has_score() ? fmt::format("{:.0f}%", 100 * played.score()) : "";
}

// `shown` is a position or a move. An engine's own word for a forced end stays a number.
std::string FormatTreeValue(const auto& shown) {
  if (shown.has_proof()) return shown.proof().text();
  return shown.has_value() ? fmt::format("{:+}", shown.value()) : "";
}

// Without the columns that say nothing.
Table WithoutEmptyColumns(Table table) {
  for (auto column = std::ssize(table.headings); column-- > 0;) {
    if (!std::ranges::all_of(table.rows, [&](const auto& row) { return row[column].empty(); }))
      continue;
    table.headings.erase(table.headings.begin() + column);
    for (std::vector<std::string>& row : table.rows) row.erase(row.begin() + column);
  }
  return table;
}

Table MovesTable(const v1::TreePosition& shown) {
  Table table({"Move", ">Value", ">Positions", ">Games", ">Scored", "Playouts", "Engine", "Same as",
               "Line"});
  for (const v1::TreePosition::Move& move : shown.moves()) {
    if (move.has_twin_of()) continue;
    std::vector<std::string> twins;
    for (const v1::TreePosition::Move& other : shown.moves()) {
      if (other.twin_of() == move.move()) twins.push_back(other.move());
    }
    table.Add({move.move(), FormatTreeValue(move), move.has_value() ? Grouped(move.size()) : "",
               move.has_played() ? Grouped(move.played().games()) : "", FormatScored(move.played()),
               FormatPlayouts(move.results()), move.engine() != shown.engine() ? move.engine() : "",
               Join(twins, " "), fmt::format("{}", fmt::join(move.line(), " "))});
  }
  return WithoutEmptyColumns(std::move(table));
}

Document PositionDocument(const v1::TreePosition& shown) {
  Document out;
  out.Line("{}", shown.fen());
  if (shown.has_finished()) {
    out.Line("The game is finished: {}", shown.finished());
  } else if (shown.has_proof()) {
    out.Line("The side to move {}: proven, from {} positions", shown.proof().text(),
             Grouped(shown.size()));
  } else if (shown.has_value()) {
    out.Line("Value {:+} for the side to move, from {} positions, by {}", shown.value(),
             Grouped(shown.size()), shown.engine());
  }
  if (shown.has_results()) out.Line("Playouts: {}", FormatPlayouts(shown.results()));
  if (const v1::TreePosition::Played& played = shown.played(); played.games() > 0) {
    out.Line("In {} games, the side to move won {}, drew {} and lost {}", Grouped(played.games()),
             Grouped(played.wins()), Grouped(played.draws()), Grouped(played.losses()));
  }
  out.Line("");
  if (!shown.moves().empty()) {
    out.Add(MovesTable(shown));
  } else if (!shown.has_finished()) {
    out.Line("The tree ends here.");
  }
  return out;
}

CommandResult ShowTree(const GlobalOptions& global, const v1::TreeRequest& request) {
  SUMITO_ASSIGN_OR_RETURN(const auto session, Session::Open(global, Session::Need::kRead));
  SUMITO_ASSIGN_OR_RETURN(const v1::Report report, session->ShowTree(request));
  const auto shown = ParseResult<v1::TreePosition>(report.json());
  if (global.json) {
    PrintJson(ToJson(shown));
    return kExitOk;
  }
  SUMITO_ASSIGN_OR_RETURN(const Rules* rules, FindGame(shown.game()));
  SUMITO_ASSIGN_OR_RETURN(const Position position, rules->ParsePosition(shown.fen()));
  fmt::print("{}\n", rules->grid().Draw(rules->MarksOf(position)));
  Print(PositionDocument(shown));
  return kExitOk;
}

CommandResult ListTrees(const GlobalOptions& global) {
  SUMITO_ASSIGN_OR_RETURN(const auto session, Session::Open(global, Session::Need::kRead));
  SUMITO_ASSIGN_OR_RETURN(const v1::TreeList list, FetchTrees(*session));
  Table table(
      {"Tree", ">Job", "Game", ">Positions", ">Games", ">Value", "Solved", "Engines", "State"});
  for (const v1::TreeList::Tree& tree : list.trees()) {
    table.Add({tree.name(), std::to_string(tree.job()), tree.game(), Grouped(tree.positions()),
               Grouped(tree.games()), tree.positions() > 0 ? fmt::format("{:+}", tree.value()) : "",
               tree.solved(), fmt::format("{}", fmt::join(tree.engines(), " ")),
               tree.unfinished() ? "unfinished" : ""});
  }
  if (global.json) {
    PrintJson(ToJson(list));
  } else if (list.trees().empty()) {
    Note("there are no trees; `sumito explore` grows one");
  } else {
    Print(WithoutEmptyColumns(std::move(table)));
  }
  return kExitOk;
}

void AddFindings(std::string_view title, const std::string& instead,
                 const google::protobuf::RepeatedPtrField<v1::TreeReview::Finding>& findings,
                 Document& out) {
  out.Line("{}{}", title, findings.empty() ? ": none" : "");
  if (findings.empty()) return;
  Table table({"Move", ">Value", ">Games", ">Scored", ">Reached", instead, ">Value", "After"});
  for (const v1::TreeReview::Finding& found : findings) {
    table.Add({found.move(), DescribeScore(found.value()),
               found.has_played() ? Grouped(found.played().games()) : "",
               FormatScored(found.played()), Grouped(found.reached()), found.instead(),
               DescribeScore(found.instead_value()),
               fmt::format("{}", fmt::join(found.line(), " "))});
  }
  out.Add(WithoutEmptyColumns(std::move(table)));
}

CommandResult ReviewGames(const GlobalOptions& global, v1::ReviewRequest request) {
  request.set_name(ToUtf8(request.name()));
  SUMITO_ASSIGN_OR_RETURN(const auto session, Session::Open(global, Session::Need::kRead));
  SUMITO_ASSIGN_OR_RETURN(const v1::TreeReview review, FetchReview(*session, request));
  Document out;
  AddFindings("Popular mistakes", "Best", review.mistakes(), out);
  out.Line("");
  AddFindings("Good moves that nobody plays", "Usual", review.neglected(), out);
  global.json ? PrintJson(ToJson(review)) : Print(out);
  return kExitOk;
}

}  // namespace

void AddBookShow(const Command& book, GlobalOptions& global) {
  const Command command = book.Subcommand("show", "Show a position of a tree, and rank its moves",
                                          "sumito book show main g2 a2");
  const auto request = std::make_shared<v1::TreeRequest>();
  const auto add_moves = [request](const std::string& text) {
    for (const std::string_view word : Words(text)) request->add_moves(ToUtf8(word));
    return absl::OkStatus();
  };
  command.Text("NAME", "The tree", *request->mutable_name()).Required();
  command.Option("MOVE", "A line to follow", add_moves).Repeated();
  command.Option("--moves LINE", "The same, as one argument", add_moves);
  command.Text("--fen TEXT", "Start from this position instead of the root",
               *request->mutable_fen());
  global.AddAll(command);
  command.OnRun([&global, request] { return ShowTree(global, *request); });
}

void AddBookList(const Command& book, GlobalOptions& global) {
  const Command command =
      book.Subcommand("list", "List the trees and their sizes", "sumito book list");
  global.AddAll(command);
  command.OnRun([&global] { return ListTrees(global); });
}

void AddBookReview(const Command& book, GlobalOptions& global) {
  const Command command =
      book.Subcommand("review", "List popular mistakes, and good moves that nobody plays",
                      "sumito book review main");
  const auto request = std::make_shared<v1::ReviewRequest>();
  command.Text("NAME", "The tree", *request->mutable_name()).Required();
  command.Positive("--min-games N", "The games that make a move or a position popular (default 10)",
                   request.get(), &v1::ReviewRequest::set_min_games);
  command.Positive("--loss N", "The value that a mistake gives away (default 100)", request.get(),
                   &v1::ReviewRequest::set_loss);
  command.Positive("--count N", "The most in each list (default 20)", request.get(),
                   &v1::ReviewRequest::set_count);
  global.AddAll(command);
  command.OnRun([&global, request] { return ReviewGames(global, *request); });
}

}  // namespace sumito
