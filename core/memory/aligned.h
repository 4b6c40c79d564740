// Arrays that start on a cache line, so that no vector load straddles two. Large ones ask for huge
// pages: a search or a fit reads them at random, and would otherwise wait on address translation.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>
#include <vector>

namespace sumito {

// NOLINTBEGIN(readability-identifier-naming): the standard names an allocator's members.
template <typename T>
struct CacheLineAllocator {
  using value_type = T;
  static constexpr std::align_val_t kAlignment{64};
  static constexpr std::size_t kHugePage = 2 << 20;

  CacheLineAllocator() = default;
  template <typename U>
  explicit CacheLineAllocator(const CacheLineAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) {
    std::size_t bytes = count * sizeof(T);
    // The last part would otherwise be left in small pages.
    if (bytes >= kHugePage) bytes += -bytes % kHugePage;
    void* memory = ::operator new(bytes, AlignmentFor(count));
    // Only advice: the memory works without it.
    if (bytes >= kHugePage) madvise(memory, bytes, MADV_HUGEPAGE);
    return static_cast<T*>(memory);
  }
  void deallocate(T* memory, std::size_t count) { ::operator delete(memory, AlignmentFor(count)); }
  bool operator==(const CacheLineAllocator&) const = default;

 private:
  static std::align_val_t AlignmentFor(std::size_t count) {
    return count * sizeof(T) >= kHugePage ? std::align_val_t{kHugePage} : kAlignment;
  }
};
// NOLINTEND(readability-identifier-naming)

template <typename T>
using AlignedVector = std::vector<T, CacheLineAllocator<T>>;

}  // namespace sumito
