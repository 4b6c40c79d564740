// A fixed amount of memory, through which larger arrays are paged.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/files/scratch.h"

namespace sumito {

// When it is full, a page that has not been used lately goes to the scratch space (the clock
// algorithm). Where there is none, or no room in it, the cache grows instead. It must outlive its
// arrays, and is for one thread at a time.
class PageCache {
 public:
  static constexpr size_t kPageBytes = 16 << 10;

  // One that is in neither place is all zeros.
  struct Page {
    char* bytes = nullptr;
    uint32_t frame = 0;
    uint32_t slot = 0;  // In the scratch space, from 1.
    bool used = false;
    bool changed = false;
  };
  using PageTable = std::vector<Page>;

  PageCache(size_t bytes, std::unique_ptr<Scratch> scratch);

  // What one step of work may hold outside the cache, such as a run that is being sorted.
  size_t working_bytes() const { return capacity_ * kPageBytes / 8; }
  // The memory that its pages have taken.
  size_t bytes() const { return frames_.size() * kPageBytes; }

  // Brings a page into memory, which may take any other out.
  void Load(PageTable& table, size_t index);
  // Forgets all the pages.
  void Release(PageTable& table);

 private:
  struct Frame {
    std::unique_ptr<std::array<char, kPageBytes>> bytes;
    PageTable* table = nullptr;
    size_t index = 0;
  };

  uint32_t TakeFrame();
  bool Evict(Page& page);

  size_t capacity_;
  std::unique_ptr<Scratch> scratch_;
  std::vector<Frame> frames_;
  std::vector<uint32_t> free_frames_;
  std::vector<uint32_t> free_slots_;
  uint32_t slots_ = 0;
  uint32_t hand_ = 0;
};

}  // namespace sumito
