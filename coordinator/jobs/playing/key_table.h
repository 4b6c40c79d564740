// A hash table of 64-bit keys that never takes long to grow.
#pragma once

#include <array>
#include <cstdint>

namespace sumito {

// The keys are spread over many small tables, each of which is rehashed by itself. `Part` is a set
// or a map of keys that are hashes already.
template <typename Part>
class KeyTable {
 public:
  Part& PartFor(uint64_t key) { return parts_[key >> 58]; }
  const std::array<Part, 64>& parts() const { return parts_; }

  void Reserve(size_t keys) {
    for (Part& part : parts_) part.reserve(keys / parts_.size());
  }

 private:
  std::array<Part, 64> parts_;
};

}  // namespace sumito
