// Files that have arrived but that nothing stored refers to yet.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "coordinator/store/database.h"
#include "core/process/mutex.h"

namespace sumito {

// They wait in memory, so that a submission that is refused leaves nothing behind. Thread-safe.
class Uploads {
 public:
  static constexpr size_t kMaxWaitingBytes = size_t{1} << 30;
  static constexpr std::chrono::minutes kPatience{10};

  // Returns the hash.
  absl::StatusOr<std::string> Add(std::string bytes);
  // From here or from the store.
  absl::StatusOr<std::string> Read(Database& database, const std::string& sha256) const;
  // Copies a file into the store, unless it is there already.
  absl::Status Keep(Database& database, const std::string& sha256) const;
  // A file's wait is timed from the first call that sees it.
  void DropStale(std::chrono::steady_clock::time_point now);

 private:
  struct Waiting {
    std::shared_ptr<const std::string> bytes;
    std::optional<std::chrono::steady_clock::time_point> since;
  };

  mutable Mutex mutex_;
  std::map<std::string, Waiting> waiting_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace sumito
