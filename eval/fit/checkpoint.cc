#include "eval/fit/checkpoint.h"

#include <algorithm>
#include <cstring>

#include "eval/storage/message_file.h"
#include "sumito/v1/checkpoint.pb.h"

namespace sumito {
namespace {

// The version rises whenever a fit's arithmetic or the layout of its state changes.
constexpr FileFormat kCheckpointFormat = {"SUMITOCP", 2, "checkpoint"};

}  // namespace

Checkpoints::Checkpoints(const FitContext& context, FitState state,
                         const std::function<void(Sha256&)>& add_data)
    : context_(context), state_(std::move(state)) {
  if (!context.save_checkpoint && context.checkpoint.empty()) return;
  v1::FitSettings settings = context.settings;
  settings.clear_threads();
  Sha256 hash;
  hash.Add(
      fmt::format("{} {} {} ", kCheckpointFormat.version, context.rules->name(), context.seed));
  hash.Add(Sha256Hex(settings.SerializeAsString()));
  hash.Add(Sha256Hex(context.initial != nullptr ? context.initial->SerializeAsString() : ""));
  add_data(hash);
  fit_sha256_ = hash.Hex();
}

FitProgress Checkpoints::Restore(v1::FitReport& report) const {
  if (context_.checkpoint.empty()) return {};
  const absl::StatusOr<FitProgress> progress = TryRestore(report);
  if (progress.ok()) return *progress;
  report.add_warnings("the fit began again, because its checkpoint is of no use: " +
                      MessageOf(progress.status()));
  return {};
}

absl::StatusOr<FitProgress> Checkpoints::TryRestore(v1::FitReport& report) const {
  v1::FitCheckpoint saved;
  SUMITO_RETURN_IF_ERROR(DecodeMessageFile(kCheckpointFormat, context_.checkpoint, saved));
  const auto size = [](const auto& array) { return array.size(); };
  if (saved.fit() != fit_sha256_ || !std::ranges::equal(saved.arrays(), state_, {}, size, size))
    return BadInput("it is from a fit with other data or settings");
  for (int i = 0; i < saved.arrays_size(); ++i)
    std::memcpy(state_[i].data(), saved.arrays(i).data(), state_[i].size());
  *report.mutable_curve() = saved.curve();
  return FitProgress{saved.steps(), saved.seconds()};
}

absl::Status Checkpoints::Save(const FitProgress& progress, const v1::FitReport& report) const {
  if (!context_.save_checkpoint) return absl::OkStatus();
  v1::FitCheckpoint saved;
  saved.set_fit(fit_sha256_);
  saved.set_steps(progress.steps);
  saved.set_seconds(progress.seconds);
  *saved.mutable_curve() = report.curve();
  for (const std::span<std::byte> array : state_) saved.add_arrays(array.data(), array.size());
  return context_.save_checkpoint(EncodeMessageFile(kCheckpointFormat, saved, /*level=*/1));
}

}  // namespace sumito
