// A set of unit numbers, kept as ranges.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>

namespace sumito {

struct Range {
  uint64_t begin = 0;
  uint64_t end = 0;

  uint64_t size() const { return end > begin ? end - begin : 0; }
  bool empty() const { return size() == 0; }
  bool operator==(const Range&) const = default;
};

class RangeSet {
 public:
  static constexpr uint64_t kNoEnd = std::numeric_limits<uint64_t>::max();

  void Add(Range range) {
    if (range.empty()) return;
    auto next = ends_.upper_bound(range.begin);
    if (next != ends_.begin() && std::prev(next)->second >= range.begin)
      range.begin = (--next)->first;
    for (; next != ends_.end() && next->first <= range.end; next = ends_.erase(next))
      range.end = std::max(range.end, next->second);
    ends_[range.begin] = range.end;
  }

  void Remove(Range range) {
    if (range.empty()) return;
    Add(range);
    const auto holder = std::prev(ends_.upper_bound(range.begin));
    const Range whole = {holder->first, holder->second};
    ends_.erase(holder);
    Add({whole.begin, range.begin});
    Add({range.end, whole.end});
  }

  // The first run of units inside `within` that the set lacks. Empty if it lacks none.
  Range FirstGap(Range within = {0, kNoEnd}) const {
    const auto next = ends_.upper_bound(within.begin);
    if (next != ends_.begin()) within.begin = std::max(within.begin, std::prev(next)->second);
    if (next != ends_.end()) within.end = std::min(within.end, next->first);
    return within;
  }

  bool Contains(uint64_t unit) const { return FirstGap({unit, unit + 1}).empty(); }

  // One past the last unit.
  uint64_t end() const { return ends_.empty() ? 0 : ends_.rbegin()->second; }

  void Transfer(auto& archive) { archive(ends_); }

 private:
  std::map<uint64_t, uint64_t> ends_;  // From the start of each range, which never touches another.
};

}  // namespace sumito
