// An array that may be larger than memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <type_traits>

#include "coordinator/jobs/paging/page_cache.h"

namespace sumito {

// Values go in and out as copies, since any access may move any page.
template <typename T>
class PagedArray {
 public:
  static_assert(std::is_trivially_copyable_v<T>);

  // Every byte starts as 0.
  explicit PagedArray(PageCache& cache, size_t size = 0) : cache_(cache) { Reset(size); }
  PagedArray(const PagedArray&) = delete;
  PagedArray& operator=(const PagedArray&) = delete;
  ~PagedArray() { cache_.Release(pages_); }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  T operator[](size_t i) const {
    T value;
    std::memcpy(&value, Touch(i / kPerPage).bytes + i % kPerPage * sizeof(T), sizeof(T));
    return value;
  }

  void Set(size_t i, const T& value) {
    PageCache::Page& page = Touch(i / kPerPage);
    page.changed = true;
    std::memcpy(page.bytes + i % kPerPage * sizeof(T), &value, sizeof(T));
  }

  void Change(size_t i, auto change) {
    T value = (*this)[i];
    change(value);
    Set(i, value);
  }

  void Append(const T& value) {
    Resize(size_ + 1);
    Set(size_ - 1, value);
  }

  // The values that this adds mean nothing until they are set.
  void Resize(size_t size) {
    size_ = size;
    if (size > pages_.size() * kPerPage) pages_.resize((size + kPerPage - 1) / kPerPage);
  }

  // Starts again, with zeros.
  void Reset(size_t size) {
    cache_.Release(pages_);
    Resize(size);
  }

  // For a Checkpoint.
  void TransferPages(auto& checkpoint) {
    static_assert(std::has_unique_object_representations_v<T>);
    size_t size = size_;
    checkpoint(size);
    for (size_t first = 0; first < size; first += kPerPage) {
      const size_t count = std::min(kPerPage, size - first);
      if (checkpoint.is_restoring()) Resize(first + count);
      PageCache::Page& page = Touch(first / kPerPage);
      page.changed = page.changed || checkpoint.is_restoring();
      checkpoint.Bytes(std::span(page.bytes, count * sizeof(T)));
    }
    size_ = size;
  }

 private:
  static constexpr size_t kPerPage = PageCache::kPageBytes / sizeof(T);

  PageCache::Page& Touch(size_t index) const {
    PageCache::Page& page = pages_[index];
    if (page.bytes == nullptr) [[unlikely]] {
      cache_.Load(pages_, index);
    }
    page.used = true;
    return page;
  }

  PageCache& cache_;
  mutable PageCache::PageTable pages_;
  size_t size_ = 0;
};

}  // namespace sumito
