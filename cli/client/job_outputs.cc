#include "cli/client/job_outputs.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "cli/commands/study/analysis_outputs.h"
#include "cli/output/table.h"
#include "cli/output/term_export.h"
#include "cli/parsing/output_files.h"
#include "coordinator/jobs/job_kind.h"
#include "coordinator/report/game_pgn.h"
#include "coordinator/web/html_report.h"
#include "eval/data/data_file.h"
#include "eval/engines/built_in.h"
#include "eval/models/model_table.h"
#include "eval/models/weights.h"

namespace sumito {
namespace {

constexpr std::array<const char*, 5> kFileFlags = {"pgn", "out", "export", "log-engines", "html"};

// What --out holds: what its format or ending says, or else what the job is for.
bool WritesWeights(const v1::JobSpec& spec, const JobOutputs& outputs) {
  const std::string path = outputs["out"];
  if (!outputs["format"].empty()) return false;
  if (spec.has_train() && (path.ends_with(".data") || path.ends_with(".bullet"))) return false;
  return KindOf(spec).makes_weights ||
         (!spec.has_selfplay() && (path.ends_with(".weights") || IsTermExport(path)));
}

// Games are added to what the file has, unless `once` and it has the first of them.
struct AppendMode {
  bool on = false;
  bool once = false;
};

bool FileHolds(const std::string& path, const std::string& text) {
  std::ifstream file;
  if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) file.open(path);
  std::string window;
  for (std::string block(1 << 16, '\0'); file.read(block.data(), std::ssize(block)).gcount() > 0;) {
    window.erase(0, window.size() - std::min(window.size(), text.size()));
    if (window.append(block, 0, file.gcount()).find(text) != std::string::npos) return true;
  }
  return false;
}

// Writes what `format` makes of each game.
absl::Status WriteEachGame(Session& session, const v1::JobStatus& job, const std::string& path,
                           absl::FunctionRef<absl::StatusOr<std::string>(
                               const v1::JobStatus&, uint64_t, const v1::GameRecord&)>
                               format,
                           AppendMode append = {}) {
  SUMITO_ASSIGN_OR_RETURN(AtomicFile file,
                          append.on ? AtomicFile::Append(path) : AtomicFile::Create(path));
  bool written_before = false;
  uint64_t index = 0;
  SUMITO_RETURN_IF_ERROR(ForEachGames(
      session, job, [&](const v1::JobStatus& part, const v1::GameRecords& games) -> absl::Status {
        for (const v1::GameRecord& game : games.games()) {
          SUMITO_ASSIGN_OR_RETURN(const std::string text, format(part, index++, game));
          if (index == 1 && append.on && append.once) written_before = FileHolds(path, text);
          file.Write(text);
        }
        return absl::OkStatus();
      }));
  return written_before ? absl::OkStatus() : file.Commit();
}

absl::Status WriteData(Session& session, const v1::JobStatus& job, const std::string& path,
                       const std::string& format_name) {
  const v1::RuleSet& rules = job.spec().conditions().rules();
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(rules));
  SUMITO_ASSIGN_OR_RETURN(const DataFormat format,
                          ChooseOutputFormat(format_name, path, *variant.rules));
  SUMITO_ASSIGN_OR_RETURN(DataWriter writer, DataWriter::Create(path, format, rules));
  SUMITO_RETURN_IF_ERROR(ForEachGames(
      session, job,
      [&](const v1::JobStatus&, const v1::GameRecords& games) { return writer.AddGames(games); }));
  SUMITO_RETURN_IF_ERROR(writer.Commit());
  if (!writer.Note().empty()) Note(writer.Note());
  return absl::OkStatus();
}

absl::Status WriteProduct(Session& session, const v1::JobStatus& job, const std::string& path) {
  const std::string& sha256 = job.product().built_in().weights();
  if (sha256.empty() && !KindOf(job.spec()).makes_weights) {
    return BadInput(
        "cannot write {}: job {} has no weights{}", path, job.id(),
        job.has_product() ? "; its result is the engine " + Quote(job.product().name()) : "");
  }
  if (sha256.empty()) {
    return Failure("cannot write {}: job {} has made no weights{}", path, job.id(),
                   job.has_product() ? " that beat `material`; give it more time" : "");
  }
  SUMITO_ASSIGN_OR_RETURN(const std::string bytes, session.Download(sha256));
  return WriteWeightsAs(path, bytes, job.product().built_in());
}

}  // namespace

absl::Status ForEachGames(
    Session& session, const v1::JobStatus& job,
    absl::FunctionRef<absl::Status(const v1::JobStatus&, const v1::GameRecords&)> take) {
  std::vector<v1::JobStatus> jobs = {job};
  v1::ListJobsRequest request;
  request.set_parent(job.id());
  for (bool more = KindOf(job.spec()).units == JobKind::Units::kNone; more;) {
    SUMITO_ASSIGN_OR_RETURN(const v1::JobList page, session.ListJobs(request));
    jobs.insert(jobs.end(), page.jobs().begin(), page.jobs().end());
    request.set_before(jobs.back().id());
    more = !page.jobs().empty();
  }
  std::ranges::sort(jobs, {}, &v1::JobStatus::id);
  for (const v1::JobStatus& part : jobs) {
    SUMITO_RETURN_IF_ERROR(session.ExportGames(
        part.id(), [&](const v1::GameRecords& games) { return take(part, games); }));
  }
  return absl::OkStatus();
}

absl::StatusOr<DataFormat> ChooseOutputFormat(const std::string& name, const std::string& path,
                                              const Rules& rules) {
  if (name.empty())
    SUMITO_RETURN_IF_ERROR(CheckEnding(path, "training data", {".data", ".bullet"}));
  return ChooseDataFormat(name, Lower(path), rules);
}

JobOutputs JobOutputs::StoredIn(const v1::JobSpec& spec) {
  JobOutputs outputs;
  for (const v1::Setting& setting : spec.outputs()) outputs.flags[setting.name()] = setting.value();
  return outputs;
}

void JobOutputs::StoreIn(v1::JobSpec& spec) const {
  for (const auto& [flag, value] : flags) {
    if (value.empty()) continue;
    AddSetting(
        *spec.mutable_outputs(), flag,
        ToUtf8(std::ranges::count(kFileFlags, flag) > 0 ? std::filesystem::absolute(value).string()
                                                        : value));
  }
}

void JobOutputs::AddGameOptions(const Command& command) {
  command.Text("--pgn FILE", "Write the games", flags["pgn"]);
  command.Choice("--pgn-colors", {"game", "chess"},
                 "With chess, call the first player White, as Ordo and BayesElo expect",
                 [this](int choice) { flags["pgn-colors"] = choice == 1 ? "chess" : ""; });
  command.Text("--notation NAME", "Abalone's moves in records: abapro, nacre or playstrategy",
               flags["notation"]);
  command.Text("--log-engines FILE", "Write the conversation with UAI engines",
               flags["log-engines"]);
}

void JobOutputs::AddDataOptions(const Command& command) {
  command.Text("--out FILE", "Write the training data", flags["out"]);
  command.Text("--format sumito|text|bullet",
               "Its format (default: text for .txt, bullet for .bullet, or else sumito)",
               flags["format"]);
}

bool JobOutputs::HasFiles() const {
  return std::ranges::any_of(kFileFlags, [&](const char* flag) { return !(*this)[flag].empty(); });
}

absl::Status JobOutputs::Check(const v1::JobSpec& spec) const {
  for (const char* flag : kFileFlags) {
    if (!(*this)[flag].empty()) SUMITO_RETURN_IF_ERROR(CheckWritable((*this)[flag]));
  }
  if (!(*this)["notation"].empty())
    SUMITO_RETURN_IF_ERROR(ParseNotation((*this)["notation"]).status());
  const v1::FitSettings& fit = spec.has_fit() ? spec.fit().settings() : spec.train().fit();
  if (KindOf(spec).makes_weights && (IsTermExport((*this)["out"]) || !(*this)["export"].empty()) &&
      !InfoOf(fit.model()).has_named_terms) {
    return BadInput(
        "only --model features and --model linear have named terms to write as JSON or a header");
  }
  if (!(*this)["export"].empty() && !IsTermExport((*this)["export"]))
    return BadInput("--export takes a .json, .h or .hpp file");
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(spec.conditions().rules()));
  const std::string out = (*this)["out"];
  if (!WritesWeights(spec, *this))
    return ChooseOutputFormat((*this)["format"], out, *variant.rules).status();
  return IsTermExport(out) ? absl::OkStatus() : CheckEnding(out, "weights", {".weights"});
}

absl::Status JobOutputs::Write(Session& session, const v1::JobStatus& job) const {
  const JobOutputs& flag = *this;
  if (!flag["pgn"].empty() && IsAnnotation(job)) {
    SUMITO_RETURN_IF_ERROR(WriteAnnotated(session, job, flag["pgn"]));
  } else if (!flag["pgn"].empty()) {
    const PgnStyle style = {ParseNotation(flag["notation"]).value_or(Notation::kAbaPro),
                            flag["pgn-colors"] == "chess"};
    SUMITO_RETURN_IF_ERROR(
        WriteEachGame(session, job, flag["pgn"],
                      [&](const v1::JobStatus& part, uint64_t index, const v1::GameRecord& game) {
                        return StoredGameAsPgn(part, index, game, style);
                      },
                      {.on = !flag["pgn-append"].empty(), .once = resumed}));
  }
  if (!flag["log-engines"].empty()) {
    SUMITO_RETURN_IF_ERROR(
        WriteEachGame(session, job, flag["log-engines"],
                      [](const v1::JobStatus&, uint64_t index, const v1::GameRecord& game) {
                        return fmt::format("# Game {}\n{}", index + 1, game.engine_log());
                      }));
  }
  if (!flag["html"].empty()) SUMITO_RETURN_IF_ERROR(WriteBytes(flag["html"], JobAsHtml(job)));
  if (!flag["export"].empty()) SUMITO_RETURN_IF_ERROR(WriteProduct(session, job, flag["export"]));
  if (flag["out"].empty()) return absl::OkStatus();
  return WritesWeights(job.spec(), flag) ? WriteProduct(session, job, flag["out"])
                                         : WriteData(session, job, flag["out"], flag["format"]);
}

}  // namespace sumito
