#include "coordinator/running/fit_process.h"

#include <spdlog/spdlog.h>

#include "coordinator/running/unit_ledger.h"
#include "coordinator/store/batch_log.h"
#include "coordinator/store/catalog_tables.h"
#include "core/files/files.h"
#include "core/process/machine.h"
#include "core/text/strings.h"
#include "eval/fit/fit.h"
#include "eval/models/weights.h"

namespace sumito {
namespace {

constexpr int kMaxFitStarts = 4;

std::string ScratchFile(const DataDirectory& directory, uint64_t job, std::string_view suffix) {
  return fmt::format("{}/fit-{}.{}", directory.scratch(), job, suffix);
}

absl::Status SinkJob(Database& database, uint64_t id, const SampleSink& sink) {
  SUMITO_ASSIGN_OR_RETURN(const v1::JobStatus job, ReadJob(database, id));
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(job.spec().conditions().rules()));
  // A `train` job's data is that of its self-play.
  for (const v1::JobStatus& child : ListJobs(database, id, 0, 1'000'000)) {
    if (child.spec().has_selfplay()) SUMITO_RETURN_IF_ERROR(SinkJob(database, child.id(), sink));
  }
  return ScanGames(database, id, 0, job.units(),
                   [&](const v1::GameRecords& games) { return SinkGames(variant, games, sink); });
}

absl::StatusOr<Fitted> FitJob(Database& database, const DataDirectory& directory, uint64_t id) {
  SUMITO_ASSIGN_OR_RETURN(const StoredJob job, LoadJob(database, id));
  const v1::JobSpec& spec = job.status.spec();
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(spec.conditions().rules()));
  FitContext context = {
      .rules = variant.rules, .seed = spec.seed(), .scratch_directory = directory.scratch()};
  SUMITO_ASSIGN_OR_RETURN(context.settings, ResolveFitSettings(spec.fit().settings()));
  SUMITO_ASSIGN_OR_RETURN(context.level, ChooseSimdLevel());
  // During `train` the workers are busy too.
  if (context.settings.threads() == 0)
    context.settings.set_threads(std::max(1, UsableCores() / (job.status.parent() != 0 ? 2 : 1)));
  v1::WeightsFile initial;
  if (const std::string& sha256 = spec.engines(0).built_in().weights(); !sha256.empty()) {
    SUMITO_ASSIGN_OR_RETURN(const std::string bytes, LoadFile(database, sha256));
    SUMITO_ASSIGN_OR_RETURN(initial, DecodeWeights(bytes));
    const bool fits =
        initial.model() != v1::NNUE || initial.hidden_units() <= context.settings.hidden_units();
    if (initial.model() == context.settings.model() && fits) context.initial = &initial;
  }
  // At a new network's pace, a trained one forgets what it knew and learns the data by heart.
  // New units need that pace, though.
  if (context.initial != nullptr && initial.model() == v1::NNUE &&
      initial.hidden_units() == context.settings.hidden_units()) {
    if (spec.fit().settings().epochs() == 0) context.settings.set_epochs(3);
    if (spec.fit().settings().learning_rate() == 0) context.settings.set_learning_rate(0.001);
  }
  context.progress = [&](double share) {
    if (const FileHandle file(std::fopen(ScratchFile(directory, id, "progress").c_str(), "we"));
        file != nullptr)
      fmt::print(file.get(), "{:.4f}", share);
  };
  const std::vector<v1::DataSource> data(spec.fit().data().begin(), spec.fit().data().end());
  return Fit(context, data, [&](uint64_t source, const SampleSink& sink) {
    return SinkJob(database, source, sink);
  });
}

}  // namespace

const std::optional<v1::FitOutput>& FitProcess::Poll() {
  const std::optional<int> exit = child_ ? child_->Poll() : std::nullopt;
  if (output_ || (child_ && !exit)) return output_;
  const std::string path = ScratchFile(directory_, job_, "output");
  const absl::StatusOr<std::string> bytes = ReadBytes(path, kMaxUnpackedBytes);
  std::remove(path.c_str());
  std::remove(ScratchFile(directory_, job_, "progress").c_str());
  if (v1::FitOutput output; exit == 0 && bytes.ok() && output.ParseFromString(*bytes))
    return output_ = std::move(output);
  if (exit) spdlog::warn("the process of fit {} {}", job_, DescribeExit(*exit));
  if (++starts_ > kMaxFitStarts) {
    output_.emplace().set_error(fmt::format("the fit's process {}, {} times",
                                            DescribeExit(exit.value_or(127)), kMaxFitStarts));
    return output_;
  }
  child_.reset();
  auto child = ChildProcess::Start({.program = program_,
                                    .arguments = {"sumito", std::string(kFitCommand), "--data",
                                                  directory_.path(), std::to_string(job_)}});
  if (child.ok()) child_ = *std::move(child);
  return output_;
}

double FitProcess::Progress() const {
  return ParseNumber<double>(ReadBytes(ScratchFile(directory_, job_, "progress"), 100).value_or(""))
      .value_or(0);
}

absl::Status RunStoredFit(const DataDirectory& directory, uint64_t job) {
  SUMITO_ASSIGN_OR_RETURN(const std::unique_ptr<Database> database, directory.OpenForReading());
  v1::FitOutput output;
  const absl::Status status = database->Read([&]() -> absl::Status {
    SUMITO_ASSIGN_OR_RETURN(Fitted fitted, FitJob(*database, directory, job));
    output.set_weights(EncodeWeights(fitted.weights));
    *output.mutable_report() = std::move(fitted.report);
    return absl::OkStatus();
  });
  output.set_error(ToUtf8(MessageOf(status)));
  output.set_bad_input(absl::IsInvalidArgument(status));
  return WriteBytes(ScratchFile(directory, job, "output"), output.SerializeAsString());
}

}  // namespace sumito
