// Files that workers fetch for a task, and that are not in the store: shards of training data, and
// the checkpoints of fits.
#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "core/process/mutex.h"
#include "core/status/status.h"
#include "eval/storage/digest.h"
#include "sumito/v1/worker.pb.h"

namespace sumito {

// A file can be fetched while anyone holds it. Thread-safe.
class TaskFiles {
 public:
  struct File {
    v1::DataShard shard;
    // For one without a path.
    std::string bytes;
    bool temporary = false;

    ~File();
  };
  using Hold = std::shared_ptr<const File>;

  // Shards are written to `folder`.
  explicit TaskFiles(std::string folder) : folder_(std::move(folder)) {}

  // Named by its SHA-256. `write` makes the file and returns its positions, unless a shard with
  // this key is still here. One with a key stays for a while, since the next fit often wants it.
  absl::StatusOr<Hold> AddShard(
      const std::string& key,
      absl::FunctionRef<absl::StatusOr<uint64_t>(const std::string& path)> write);
  // Named by a hash of its path, size and time, so that gigabytes need not be read to name them,
  // and of a secret, so that only those who are told the name can fetch it.
  absl::StatusOr<Hold> AddUsersFile(const std::string& path);
  Hold AddBytes(std::string bytes);

  // Null if there is none.
  Hold Find(const std::string& hash) const;

  void DropStale(std::chrono::steady_clock::time_point now);

 private:
  struct Kept {
    Hold file;
    std::optional<std::chrono::steady_clock::time_point> unused_since;
  };

  Hold Publish(std::unique_ptr<File> file);

  const std::string folder_;
  const std::string secret_ = SecretHex(32);
  std::atomic<uint64_t> count_ = 0;
  mutable Mutex mutex_;
  std::multimap<std::string, std::weak_ptr<const File>> by_hash_ ABSL_GUARDED_BY(mutex_);
  std::map<std::string, Kept> by_key_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace sumito
