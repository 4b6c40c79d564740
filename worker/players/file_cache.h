// The weights, books and executables that a worker has fetched.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "absl/base/thread_annotations.h"
#include "core/process/mutex.h"
#include "eval/models/weights.h"
#include "sumito/v1/play.pb.h"
#include "worker/players/cache_space.h"

namespace sumito {

// Gets a file by its SHA-256. The cache checks what comes back.
using FetchFile = std::function<absl::StatusOr<std::string>(const std::string& sha256)>;

// Thread-safe. Weights and books stay in memory for as long as a player holds them.
class FileCache {
 public:
  // `limit_bytes` is as in CacheSpace.
  FileCache(std::string directory, FetchFile fetch, uint64_t limit_bytes = 0)
      : space_(std::move(directory), limit_bytes), fetch_(std::move(fetch)) {}

  const CacheSpace& space() const { return space_; }

  // An empty hash gives the weights that count material.
  absl::StatusOr<SharedWeights> GetWeights(const std::string& sha256, const Rules& rules);
  absl::StatusOr<std::shared_ptr<const v1::MoveBook>> GetBook(const std::string& sha256);

  // Puts the engine's files in a folder inside the cache, checking any already there, and returns
  // it.
  absl::StatusOr<std::string> Install(const v1::ExternalEngine& engine);

  // Keeps that folder from being removed to make room, until the descriptor closes. Call it first.
  Descriptor Hold(const v1::ExternalEngine& engine) const;

 private:
  absl::StatusOr<std::string> Fetch(const std::string& sha256) const;

  const CacheSpace space_;
  const FetchFile fetch_;
  Mutex mutex_;
  std::map<std::string, std::weak_ptr<const Weights>> weights_ ABSL_GUARDED_BY(mutex_);
  std::map<std::string, std::weak_ptr<const v1::MoveBook>> books_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace sumito
