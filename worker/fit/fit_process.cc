#include "worker/fit/fit_process.h"

#include <chrono>
#include <csignal>
#include <cstdio>
#include <vector>

#include "core/files/files.h"
#include "core/text/strings.h"
#include "eval/engines/engine_files.h"
#include "eval/fit/fit.h"
#include "eval/models/weights.h"
#include "eval/records/records.h"
#include "sumito/v1/worker.pb.h"

namespace sumito {
namespace {

// Less work than this is not worth the megabytes that would save it.
constexpr std::chrono::milliseconds kMinTimeBetweenCheckpoints{500};

// It appears whole or not at all, and need not outlast a power cut.
void PublishFile(const std::string& path, std::string_view bytes) {
  const std::string partial = path + ".partial";
  FileHandle file(std::fopen(partial.c_str(), "we"));
  if (file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
      std::fflush(file.get()) == 0) {
    std::rename(partial.c_str(), path.c_str());
  }
}

absl::StatusOr<Fitted> FitTaskIn(const FitFolder& folder) {
  SUMITO_ASSIGN_OR_RETURN(const std::string task, ReadBytes(folder.task(), kMaxMessageBytes));
  v1::Batch batch;
  if (!batch.ParseFromString(task)) return Failure("{} is damaged", folder.task());
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(batch.conditions().rules()));
  FitContext context = {
      .rules = variant.rules, .seed = batch.seed(), .scratch_directory = folder.path};
  SUMITO_ASSIGN_OR_RETURN(context.settings, ResolveFitSettings(batch.fit().settings()));
  SUMITO_ASSIGN_OR_RETURN(context.level, ChooseSimdLevel());

  v1::WeightsFile initial;
  if (!batch.fit().initial().empty()) {
    SUMITO_ASSIGN_OR_RETURN(const std::string bytes, ReadBytes(folder.initial(), kMaxFileBytes));
    SUMITO_ASSIGN_OR_RETURN(initial, DecodeWeights(bytes));
    context.initial = &initial;
  }
  const std::string checkpoint = ReadBytes(folder.old_checkpoint(), kMaxFileBytes).value_or("");
  context.checkpoint = checkpoint;
  context.progress = [&](double share) {
    PublishFile(folder.progress(), fmt::format("{:.4f}", share));
  };
  context.save_checkpoint =
      [&, last = std::chrono::steady_clock::now()](const std::string& bytes) mutable {
        if (const auto now = std::chrono::steady_clock::now();
            now - last >= kMinTimeBetweenCheckpoints) {
          last = now;
          PublishFile(folder.checkpoint(), bytes);
        }
        return absl::OkStatus();
      };
  std::vector<std::string> paths;
  for (const v1::DataShard& shard : batch.fit().data()) paths.push_back(shard.path());
  return FitFiles(context, paths);
}

}  // namespace

absl::Status FitInFolder(const FitFolder& folder) {
  // A job scheduler signals the whole tree of processes, and the worker decides what follows.
  std::signal(SIGTERM, SIG_IGN);
  absl::StatusOr<Fitted> fitted = FitTaskIn(folder);
  v1::FitOutput output;
  if (fitted.ok()) {
    output.set_weights(EncodeWeights(fitted->weights));
    *output.mutable_report() = std::move(fitted->report);
  }
  output.set_error(ToUtf8(MessageOf(fitted.status())));
  output.set_bad_input(absl::IsInvalidArgument(fitted.status()));
  return WriteBytes(folder.output(), output.SerializeAsString());
}

}  // namespace sumito
