#include "coordinator/jobs/paging/key_index.h"

#include <algorithm>
#include <utility>

namespace sumito {

KeyIndex::KeyIndex(PageCache& cache)
    : most_newest_(cache.working_bytes() / 32), keys_(cache), numbers_(cache) {}

size_t KeyIndex::LowerBound(uint64_t key, size_t from) const {
  size_t step = 1;
  for (; from + step <= keys_.size() && keys_[from + step - 1] < key; step *= 2) from += step;
  for (step /= 2; step > 0; step /= 2) {
    if (from + step <= keys_.size() && keys_[from + step - 1] < key) from += step;
  }
  return from;
}

std::optional<uint32_t> KeyIndex::Find(uint64_t key) const {
  if (const auto found = newest_.find(key); found != newest_.end()) return found->second;
  const size_t place = LowerBound(key, 0);
  if (place == keys_.size() || keys_[place] != key) return std::nullopt;
  return numbers_[place];
}

std::vector<uint32_t> KeyIndex::FindSettled(std::span<const uint64_t> keys) {
  Settle();
  std::vector<uint32_t> numbers(keys.size(), kAbsent);
  if (keys_.empty()) return numbers;
  std::vector<std::pair<uint64_t, uint32_t>> in_order(keys.size());
  for (uint32_t i = 0; i < keys.size(); ++i) in_order[i] = {keys[i], i};
  std::ranges::sort(in_order, {}, [](const auto& entry) { return entry.first; });
  size_t place = 0;
  for (const auto& [key, i] : in_order) {
    place = LowerBound(key, place);
    if (place < keys_.size() && keys_[place] == key) numbers[i] = numbers_[place];
  }
  return numbers;
}

// Merges from the back, and so in place.
void KeyIndex::Settle() {
  if (newest_.size() <= most_newest_) return;
  std::vector<std::pair<uint64_t, uint32_t>> added(newest_.begin(), newest_.end());
  newest_.clear();
  std::ranges::sort(added, {}, [](const auto& entry) { return entry.first; });
  size_t old = keys_.size();
  keys_.Resize(old + added.size());
  numbers_.Resize(keys_.size());
  for (; !added.empty(); added.pop_back()) {
    for (; old > 0 && keys_[old - 1] > added.back().first; --old) {
      keys_.Set(old - 1 + added.size(), keys_[old - 1]);
      numbers_.Set(old - 1 + added.size(), numbers_[old - 1]);
    }
    keys_.Set(old + added.size() - 1, added.back().first);
    numbers_.Set(old + added.size() - 1, added.back().second);
  }
}

}  // namespace sumito
