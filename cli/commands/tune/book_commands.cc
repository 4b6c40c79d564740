#include <fmt/format.h>

#include "cli/client/job_runner.h"
#include "cli/commands/commands.h"
#include "cli/commands/study/tree_commands.h"
#include "cli/output/table.h"
#include "cli/parsing/output_files.h"
#include "coordinator/jobs/book_compare/book_compare.pb.h"
#include "coordinator/jobs/results/typed.h"
#include "core/files/files.h"
#include "core/records/book.h"

namespace sumito {
namespace {

struct ExportCommand {
  using Request = v1::TreeExportRequest;

  GlobalOptions& global;
  Request request;
  std::string out;
  std::optional<Request::Format> format;
  bool has_plies = false;
  uint64_t positions = 0;

  void set_positions(uint64_t count) { positions = count; }

  absl::Status SetPlies(const std::string& text) {
    const std::vector<std::string_view> ends = Split(text, '-');
    const auto low = ParseNumber<uint32_t>(ends.front());
    const auto high = ends.back().empty() ? 1'000'000 : ParseNumber<uint32_t>(ends.back());
    if (ends.size() > 2 || !low || !high || *high < std::max(1U, *low))
      return BadInput("{} is not a range of plies such as 4-8", Quote(text));
    request.set_min_ply(*low);
    request.set_max_ply(*high);
    has_plies = true;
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

  bool ChoosesOpenings() const {
    return request.count() > 0 || has_plies || request.has_min_value();
  }

  absl::StatusOr<Request::Format> ChooseFormat() const {
    const std::string name = Lower(out);
    if (format == Request::PGN || (!format && name.ends_with(".pgn"))) {
      const bool main_lines = !ChoosesOpenings() && (format || positions > 0);
      return main_lines ? Request::VARIATIONS : Request::PGN;
    }
    if (format) return *format;
    if (name.ends_with(".jsonl")) return Request::JSON_LINES;
    if (name.ends_with(".csv")) return Request::CSV;
    if (name.ends_with(".html") || name.ends_with(".htm")) return Request::HTML;
    SUMITO_RETURN_IF_ERROR(CheckEnding(out, "a position on each line", {".txt"}));
    return Request::POSITIONS;
  }

  absl::StatusOr<Request> MakeRequest(Request::Format chosen) const {
    Request made = request;
    made.set_format(chosen);
    if (chosen < Request::VARIATIONS) {
      if (positions > 0) return BadInput("--positions is for publishing; a book takes --count");
      if (!has_plies) made.set_min_ply(4);
      if (made.count() == 0) made.set_count(1000);
      return made;
    }
    if (ChoosesOpenings())
      return BadInput("--count, --ply and --value choose openings; publishing takes --positions");
    made.set_count(positions > 0 || chosen == Request::CSV ? positions : 500);
    return made;
  }

  CommandResult Write(Session& session, Request::Format chosen) const {
    SUMITO_ASSIGN_OR_RETURN(const Request made, MakeRequest(chosen));
    SUMITO_ASSIGN_OR_RETURN(AtomicFile file, AtomicFile::Create(out));
    uint64_t lines = 0;
    uint64_t bytes = 0;
    SUMITO_RETURN_IF_ERROR(session.ExportTree(made, [&](std::string_view text) {
      lines += std::ranges::count(text, '\n');
      bytes += text.size();
      file.Write(text);
    }));
    SUMITO_RETURN_IF_ERROR(file.Commit());
    const bool published = chosen >= Request::VARIATIONS;
    const char* unit = published ? "bytes" : "positions";
    const uint64_t count = published ? bytes : chosen == Request::PGN ? made.count() : lines;
    global.json ? PrintJson({{unit, count}})
                : Note(fmt::format("wrote {} {} to {}", Grouped(count), unit, out));
    return kExitOk;
  }

  CommandResult Run() const {
    SUMITO_ASSIGN_OR_RETURN(const Request::Format chosen, ChooseFormat());
    SUMITO_ASSIGN_OR_RETURN(const auto session, Session::Open(global, Session::Need::kRead));
    CommandResult written = Write(*session, chosen);
    if (chosen != Request::PGN || ChoosesOpenings() || !absl::IsInvalidArgument(written.status()))
      return written;
    written = Write(*session, Request::VARIATIONS);
    if (written.ok()) Note("the tree is too small for 1,000 openings, so these are its main lines");
    return written;
  }
};

void AddExport(const Command& group, GlobalOptions& global) {
  using Request = v1::TreeExportRequest;
  const Command command =
      group.Subcommand("export", "Write openings from a tree, or publish it",
                       "sumito book export main --count 1000 --ply 4-8 --out book.txt");
  const std::shared_ptr<ExportCommand> job(new ExportCommand{global});
  command.Text("NAME", "The tree", *job->request.mutable_name()).Required();
  command.Text("--out FILE", "Where to write", job->out).Required();
  command.Choice("--format", {"fen", "pgn", "jsonl", "csv", "html"},
                 "Default: by the file's ending. pgn is the main lines, unless openings are chosen",
                 [job](int choice) {
                   job->format = std::array{Request::POSITIONS, Request::PGN, Request::JSON_LINES,
                                            Request::CSV, Request::HTML}[choice];
                 });
  command.Positive("--count N", "How many openings (default 1000)", &job->request,
                   &Request::set_count);
  command.Option("--ply A-B", "Their lengths (default: from 4 on)",
                 [job](const std::string& text) { return job->SetPlies(text); });
  command.Option("--value LO:HI",
                 "Their values for the first player (default: the nearest to level)",
                 [job](const std::string& text) { return job->SetValues(text); });
  command.Positive("--positions N",
                   "For publishing: how many have their moves listed (default 500, or all for csv)",
                   job.get(), &ExportCommand::set_positions);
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
  const Command group = root.Subcommand(
      "book", "Read, fill and publish opening trees, and compare books", "sumito book show main");
  for (const auto add :
       {AddBookList, AddBookShow, AddBookImport, AddBookReview, AddExport, AddCompare})
    add(group, global);
}

}  // namespace sumito
