// From hashes to numbers, for more of them than memory holds.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "coordinator/jobs/paging/paged_array.h"

namespace sumito {

// The newest entries are in a hash table, and the rest in one sorted array. A lookup at random
// would cost a page, so many are made together, in one pass over the array.
class KeyIndex {
 public:
  static constexpr uint32_t kAbsent = ~uint32_t{0};

  explicit KeyIndex(PageCache& cache);

  std::optional<uint32_t> Find(uint64_t key) const;

  // For each key its number, or kAbsent if it is new or among the newest. Those answers are for
  // FindOrAdd(), and hold until this is called again.
  std::vector<uint32_t> FindSettled(std::span<const uint64_t> keys);
  // The number that the key has, which is `number` if it had none.
  uint32_t FindOrAdd(uint64_t key, uint32_t number) {
    return newest_.try_emplace(key, number).first->second;
  }

  // Moves the newest entries to the array, if there are many.
  void Settle();

 private:
  // The first place at or after `from` whose key is no less.
  size_t LowerBound(uint64_t key, size_t from) const;

  size_t most_newest_;
  absl::flat_hash_map<uint64_t, uint32_t> newest_;
  PagedArray<uint64_t> keys_;
  PagedArray<uint32_t> numbers_;
};

}  // namespace sumito
