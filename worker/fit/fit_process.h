// A fit, in a process of its own, so that running out of memory ends the fit and not the worker.
#pragma once

#include <string>
#include <string_view>

#include "core/status/status.h"

namespace sumito {

// The hidden command that runs FitInFolder().
inline constexpr std::string_view kFitCommand = "internal-fit";

// The files by which a worker and its fit's process talk.
struct FitFolder {
  std::string path;

  // From the worker: a v1::Batch whose shards have local paths, and the files that it names.
  std::string task() const { return path + "/task"; }
  std::string initial() const { return path + "/initial"; }
  std::string old_checkpoint() const { return path + "/old-checkpoint"; }
  // From the fit: the share done as text, each new checkpoint, and at the end a v1::FitOutput.
  std::string progress() const { return path + "/progress"; }
  std::string checkpoint() const { return path + "/checkpoint"; }
  std::string output() const { return path + "/output"; }
};

// A fit that fails says so in its output. An error means that there is no output.
absl::Status FitInFolder(const FitFolder& folder);

}  // namespace sumito
