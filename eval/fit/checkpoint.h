// Saving a fit between its steps, and going on from there.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "eval/fit/fitting.h"
#include "eval/storage/digest.h"

namespace sumito {

struct FitProgress {
  uint32_t steps = 0;
  double seconds = 0;  // Spent in those steps.
};

template <typename T>
  requires std::is_trivially_copyable_v<T>
std::span<std::byte> StateOf(T& value) {
  return std::as_writable_bytes(std::span(&value, 1));
}

// Does nothing unless the context asks for checkpoints or gives one.
class Checkpoints {
 public:
  // `add_data` adds to a hash whatever tells this fit's data from other data.
  Checkpoints(const FitContext& context, FitState state,
              const std::function<void(Sha256&)>& add_data);

  // Fills the state and the report's curve from the context's checkpoint. One that is damaged or
  // from another fit changes nothing, and adds a warning.
  FitProgress Restore(v1::FitReport& report) const;
  absl::Status Save(const FitProgress& progress, const v1::FitReport& report) const;

 private:
  absl::StatusOr<FitProgress> TryRestore(v1::FitReport& report) const;

  const FitContext& context_;
  FitState state_;
  std::string fit_sha256_;
};

// The most memory that saving or restoring a state of this size takes.
constexpr uint64_t CheckpointMemory(uint64_t state_bytes) { return 3 * state_bytes; }

}  // namespace sumito
