// `jobs explain` for pages. It reads every game of a job, so it is done in the background, and
// kept.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "coordinator/control/control_plane.h"
#include "coordinator/web/caches.h"

namespace sumito {

// Thread-safe.
class Explanations {
 public:
  explicit Explanations(ControlPlane& control) : control_(control) {}
  // Cuts short those that are being worked out.
  ~Explanations() { closing_ = true; }

  // As `jobs explain --json`, or {"pending": true}. An empty `engine` is the job's first.
  Answer Get(uint64_t job, const std::string& engine);

 private:
  Answer WorkOut(uint64_t job, const std::string& engine);

  ControlPlane& control_;
  std::atomic<bool> closing_ = false;
  Mutex mutex_;
  std::map<std::pair<uint64_t, std::string>, std::shared_ptr<SlowValue<Answer>>> kept_
      ABSL_GUARDED_BY(mutex_);
};

}  // namespace sumito
