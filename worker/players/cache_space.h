// Keeps a worker's cache folder within a size. Several workers may share one.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "core/files/descriptor.h"

namespace sumito {

// An entry is a file or a folder that is named by a hash, in the cache or in its folder `fits`.
// Nothing else there is counted or removed. Thread-safe.
class CacheSpace {
 public:
  // Holds and removes nothing.
  CacheSpace() = default;
  // A limit of 0 is none.
  CacheSpace(std::string directory, uint64_t limit_bytes)
      : directory_(std::move(directory)), limit_bytes_(limit_bytes) {}

  const std::string& directory() const { return directory_; }

  // Until the descriptor closes, no worker removes the entry of this name. It need not exist yet.
  Descriptor Hold(const std::string& name) const;

  // Removes the entries that were written or touched longest ago, until the rest fit the limit or
  // are all held.
  void Trim() const;

 private:
  std::string directory_;
  uint64_t limit_bytes_ = 0;
};

}  // namespace sumito
