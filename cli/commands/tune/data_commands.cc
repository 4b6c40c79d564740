#include "cli/client/job_outputs.h"
#include "cli/commands/commands.h"
#include "cli/commands/tune/fit_options.h"
#include "cli/inputs/data_sources.h"
#include "cli/output/table.h"
#include "eval/data/data_file.h"
#include "eval/data/filter.h"
#include "eval/data/summary.h"

namespace sumito {
namespace {

struct DataCommand {
  GlobalOptions& global;
  std::vector<std::string> paths;
  v1::RuleSet rules;
  v1::DataFilter filter;
  std::string out;
  std::string format;
  std::unique_ptr<Session> session;
  std::map<std::string, v1::JobStatus> jobs;

  void AddTo(const Command& command) {
    command.Texts("FILE", "Training data in any format, or stored jobs as job:ID", paths)
        .Required();
    command.Text("--game NAME", "Its game (default: the first job's, or ataxx)",
                 *rules.mutable_game());
    AddFilterOptions(command, &filter);
    global.AddAll(command);
  }

  // The stored jobs among the sources, of which the first gives the game unless --game did.
  absl::Status FindJobs() {
    for (const std::string& path : paths) {
      const std::optional<uint64_t> id = JobNamedBy(path);
      if (!id) continue;
      if (session == nullptr) {
        SUMITO_ASSIGN_OR_RETURN(session, Session::Open(global, Session::Need::kRead));
      }
      SUMITO_ASSIGN_OR_RETURN(jobs[path], session->GetJob(*id));
      if (rules.game().empty()) rules = jobs[path].spec().conditions().rules();
      if (jobs[path].state() != v1::DONE)
        Note(fmt::format("job {} has not finished; these are its games so far", *id));
    }
    return absl::OkStatus();
  }

  absl::Status Read(const std::string& path, const Rules& game, DataNotes& notes,
                    const SampleSink& sink) const {
    if (!jobs.contains(path)) return ReadDataFile(path, game, notes, sink);
    const v1::JobStatus& job = jobs.at(path);
    SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(job.spec().conditions().rules()));
    if (variant.rules != &game)
      return BadInput("{}: this is data for {}, not {}", path, variant.rules->name(), game.name());
    return ForEachGames(*session, job,
                        [&](const v1::JobStatus& part, const v1::GameRecords& games) {
                          // As for a fit, a training run's data is its self-play.
                          return job.spec().has_train() && !part.spec().has_selfplay()
                                     ? absl::OkStatus()
                                     : SinkGames(variant, games, sink);
                        });
  }

  CommandResult Run() {
    SUMITO_RETURN_IF_ERROR(FindJobs());
    SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(rules));
    std::optional<DataWriter> writer;
    if (!out.empty()) {
      SUMITO_ASSIGN_OR_RETURN(const DataFormat chosen,
                              ChooseOutputFormat(format, out, *variant.rules));
      SUMITO_ASSIGN_OR_RETURN(DataWriter made, DataWriter::Create(out, chosen, rules));
      writer.emplace(std::move(made));
    }
    SampleFilter keep(filter);
    DataNotes notes;
    notes.skip_bad_rows = filter.skip_bad_rows();
    DataSummary summary;
    for (const std::string& path : paths) {
      bool empty = true;
      SUMITO_RETURN_IF_ERROR(
          Read(path, *variant.rules, notes, [&](std::span<Sample> samples, uint64_t /*key*/) {
            empty = false;
            samples = keep.Apply(samples);
            summary.Add(samples);
            if (writer) writer->AddSamples(samples);
            return absl::OkStatus();
          }));
      if (empty)
        return BadInput("{}: the {} has no positions", path, jobs.contains(path) ? "job" : "file");
    }
    if (writer) SUMITO_RETURN_IF_ERROR(writer->Commit());
    if (writer && !writer->Note().empty()) notes.notes.push_back(writer->Note());
    for (const std::string& note : notes.notes) Note(note);
    Print(summary, keep.dropped(), notes.skipped_rows);
    return kExitOk;
  }

  void Print(const DataSummary& s, uint64_t filtered, uint64_t skipped) const {
    const auto mean = [](double sum, uint64_t count) {
      return std::round(1e4 * sum / static_cast<double>(std::max<uint64_t>(1, count))) / 1e4;
    };
    const Json report = {
        {"positions", s.positions},
        {"distinct_positions", s.Distinct()},
        {"games", s.games},
        {"wins", s.wins},
        {"draws", s.positions - s.wins - s.losses},
        {"losses", s.losses},
        {"scored_positions", s.scored},
        {"mean_absolute_score", mean(s.absolute_scores, s.scored)},
        {"score_agrees_with_result", mean(static_cast<double>(s.agreeing), s.scored)},
        {"mean_pieces", mean(s.pieces, s.positions)},
        {"filtered_rows", filtered},
        {"skipped_rows", skipped}};
    if (global.json) return PrintJson(report);
    for (const auto& [key, value] : report.items()) {
      std::string label = key;
      std::ranges::replace(label, '_', ' ');
      fmt::print("{:26}{}\n", label,
                 value.is_number_integer() ? Grouped(value.get<uint64_t>()) : DumpJson(value));
    }
  }
};

}  // namespace

void AddDataCommands(const Command& root, GlobalOptions& global) {
  const Command group = root.Subcommand("data", "Summarise and convert training data",
                                        "sumito data summary games.data");
  const std::shared_ptr<DataCommand> data(new DataCommand{global});
  const Command summary =
      group.Subcommand("summary", "Count what the files hold", "sumito data summary games.data");
  data->AddTo(summary);
  summary.OnRun([data] { return data->Run(); });
  const Command convert =
      group.Subcommand("convert", "Join, filter and rewrite files",
                       "sumito data convert games.data --out games.txt --deduplicate");
  convert.Text("--out FILE", "Where to write", data->out).Required();
  convert.Text("--format sumito|text|bullet",
               "Default: text for .txt, bullet for .bullet, or else sumito", data->format);
  data->AddTo(convert);
  convert.OnRun([data] { return data->Run(); });
}

}  // namespace sumito
