#include <fmt/format.h>

#include "cli/client/job_runner.h"
#include "cli/commands/commands.h"
#include "cli/output/table.h"
#include "cli/parsing/output_files.h"
#include "coordinator/jobs/book_compare/book_compare.pb.h"
#include "coordinator/jobs/results/typed.h"
#include "core/files/files.h"
#include "core/games/games.h"
#include "core/records/book.h"

namespace sumito {
namespace {

std::string FormatPlayouts(const v1::TreePosition::Playouts& results) {
  if (results.games() == 0) return "";
  return fmt::format("+{:.0f}% ({:.0f}-{:.0f}) ={:.0f}% -{:.0f}%", 100 * results.win().rate(),
                     100 * results.win().low(), 100 * results.win().high(),
                     100 * results.draw().rate(), 100 * results.loss().rate());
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
  fmt::print("{}\n{}\nValue {:+} for the side to move, from {} positions  {}\n\n",
             rules->grid().Draw(rules->MarksOf(position)), shown.fen(), shown.value(),
             Grouped(shown.size()), FormatPlayouts(shown.results()));
  Table table({"Move", ">Value", ">Positions", shown.has_results() ? "Playouts" : "", "Line"});
  for (const v1::TreePosition::Move& move : shown.moves()) {
    table.Add({move.move(), fmt::format("{:+}", move.value()), Grouped(move.size()),
               FormatPlayouts(move.results()), fmt::format("{}", fmt::join(move.line(), " "))});
  }
  shown.moves().empty() ? fmt::print("The tree ends here.\n") : Print(table);
  return kExitOk;
}

void AddShow(const Command& group, GlobalOptions& global) {
  const Command command = group.Subcommand("show", "Show a position of a tree, and rank its moves",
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

struct ExportCommand {
  GlobalOptions& global;
  v1::TreeExportRequest request;
  std::string out;
  bool format_given = false;

  absl::Status SetPlies(const std::string& text) {
    const std::vector<std::string_view> ends = Split(text, '-');
    const auto low = ParseNumber<uint32_t>(ends.front());
    const auto high = ends.back().empty() ? 1'000'000 : ParseNumber<uint32_t>(ends.back());
    if (ends.size() > 2 || !low || !high || *high < std::max(1U, *low))
      return BadInput("{} is not a range of plies such as 4-8", Quote(text));
    request.set_min_ply(*low);
    request.set_max_ply(*high);
    return absl::OkStatus();
  }

  absl::Status SetValues(const std::string& text) {
    const std::vector<std::string_view> ends = Split(text, ':');
    const auto low = ParseNumber<int32_t>(ends.front());
    const auto high = ParseNumber<int32_t>(ends.back());
    if (ends.size() != 2 || !low || !high || *high < *low)
      return BadInput("{} is not a window of values such as -50:50", Quote(text));
    request.set_min_value(*low);
    request.set_max_value(*high);
    return absl::OkStatus();
  }

  CommandResult Run() {
    if (!format_given && out.ends_with(".pgn")) request.set_format(v1::TreeExportRequest::PGN);
    if (!format_given && out.ends_with(".jsonl"))
      request.set_format(v1::TreeExportRequest::JSON_LINES);
    if (!format_given && request.format() == v1::TreeExportRequest::Format())
      SUMITO_RETURN_IF_ERROR(CheckEnding(out, "a position on each line", {".txt"}));
    SUMITO_ASSIGN_OR_RETURN(const auto session, Session::Open(global, Session::Need::kRead));
    SUMITO_ASSIGN_OR_RETURN(AtomicFile file, AtomicFile::Create(out));
    uint64_t lines = 0;
    SUMITO_RETURN_IF_ERROR(session->ExportTree(request, [&](std::string_view text) {
      lines += std::ranges::count(text, '\n');
      file.Write(text);
    }));
    SUMITO_RETURN_IF_ERROR(file.Commit());
    const uint64_t count = request.format() == v1::TreeExportRequest::PGN ? request.count() : lines;
    global.json ? PrintJson({{"positions", count}})
                : Note(fmt::format("wrote {} positions to {}", Grouped(count), out));
    return kExitOk;
  }
};

void AddExport(const Command& group, GlobalOptions& global) {
  const Command command =
      group.Subcommand("export", "Write openings from a tree, or the whole tree",
                       "sumito book export main --count 1000 --ply 4-8 --out book.txt");
  const std::shared_ptr<ExportCommand> job(new ExportCommand{global});
  job->request.set_min_ply(4);
  job->request.set_count(1000);
  command.Text("NAME", "The tree", *job->request.mutable_name()).Required();
  command.Text("--out FILE", "Where to write", job->out).Required();
  command.Positive("--count N", "How many openings (default 1000)", &job->request,
                   &v1::TreeExportRequest::set_count);
  command.Option("--ply A-B", "Their lengths (default: from 4 on)",
                 [job](const std::string& text) { return job->SetPlies(text); });
  command.Option("--value LO:HI",
                 "Their values for the first player (default: the nearest to level)",
                 [job](const std::string& text) { return job->SetValues(text); });
  command.Choice("--format", {"fen", "pgn", "jsonl"},
                 "Default: by the file's ending. jsonl is the whole tree", [job](int choice) {
                   job->request.set_format(static_cast<v1::TreeExportRequest::Format>(choice));
                   job->format_given = true;
                 });
  global.AddAll(command);
  command.OnRun([job] { return job->Run(); });
}

CommandResult CompareBooks(JobRunner& job, v1::BookCompareSpec spec,
                           const std::vector<std::string>& paths) {
  std::vector<std::string> books;
  for (const std::string& path : paths) {
    SUMITO_ASSIGN_OR_RETURN(books.emplace_back(), job.ReadOpenings(path));
    v1::BookCompareSpec::Book& book = *spec.add_books();
    book.set_name(ToUtf8(path));
    book.set_random(books.back().empty() && path == "random");
  }
  Wrap(spec, *job.spec.mutable_other());
  job.complete_request = [&](const EngineSources& sources,
                             v1::SubmitRequest& request) -> absl::Status {
    for (int i = 0; i < spec.books_size(); ++i) {
      if (books[i].empty()) continue;
      SUMITO_ASSIGN_OR_RETURN(*spec.mutable_books(i)->mutable_sha256(), sources.upload(books[i]));
    }
    Wrap(spec, *request.mutable_spec()->mutable_other());
    return absl::OkStatus();
  };
  return job.Run();
}

void AddCompare(const Command& group, GlobalOptions& global) {
  const Command command = group.Subcommand(
      "compare", "Find which book separates two engines in the fewest games",
      "sumito book compare default default,nodes=1000 old.txt new.txt --games 2000");
  const auto job = std::make_shared<JobRunner>(global);
  const auto books = std::make_shared<std::vector<std::string>>();
  job->engines.resize(2);
  const auto spec = std::make_shared<v1::BookCompareSpec>();
  spec->set_games(2000);
  command.Text("A", "One engine", job->engines[0]).Required();
  command.Text("B", "Another, of a different strength", job->engines[1]).Required();
  command
      .Texts("BOOK", "Files, `default` or `random`; the others are measured against the first",
             *books)
      .Required();
  command.Positive("--games N", "For each book (default 2000)", spec.get(),
                   &v1::BookCompareSpec::set_games);
  job->AddPlayOptions(command, "2000 nodes, or 1+0.01 for UAI engines", /*with_openings=*/false);
  command.OnRun([job, spec, books] { return CompareBooks(*job, *spec, *books); });
}

}  // namespace

void AddBookCommands(const Command& root, GlobalOptions& global) {
  const Command group = root.Subcommand("book", "Read an opening tree, and make and compare books",
                                        "sumito book show main");
  for (const auto add : {AddShow, AddExport, AddCompare}) add(group, global);
}

}  // namespace sumito
