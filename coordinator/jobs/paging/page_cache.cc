#include "coordinator/jobs/paging/page_cache.h"

#include <algorithm>
#include <utility>

namespace sumito {

PageCache::PageCache(size_t bytes, std::unique_ptr<Scratch> scratch)
    : capacity_(std::max<size_t>(1, bytes / kPageBytes)), scratch_(std::move(scratch)) {}

void PageCache::Load(PageTable& table, size_t index) {
  Page& page = table[index];
  page.frame = TakeFrame();
  Frame& frame = frames_[page.frame];
  frame.table = &table;
  frame.index = index;
  page.bytes = frame.bytes->data();
  if (page.slot == 0) {
    frame.bytes->fill(0);
  } else {
    scratch_->Read(uint64_t{page.slot - 1} * kPageBytes, *frame.bytes);
  }
}

void PageCache::Release(PageTable& table) {
  for (const Page& page : table) {
    if (page.bytes != nullptr) free_frames_.push_back(page.frame);
    if (page.slot != 0) free_slots_.push_back(page.slot);
  }
  table.clear();
}

uint32_t PageCache::TakeFrame() {
  if (!free_frames_.empty()) {
    const uint32_t frame = free_frames_.back();
    free_frames_.pop_back();
    return frame;
  }
  while (scratch_ != nullptr && frames_.size() >= capacity_) {
    hand_ = hand_ + 1 < frames_.size() ? hand_ + 1 : 0;
    Page& page = (*frames_[hand_].table)[frames_[hand_].index];
    if (std::exchange(page.used, false)) continue;
    if (Evict(page)) return hand_;
    break;
  }
  frames_.push_back({std::make_unique_for_overwrite<std::array<char, kPageBytes>>()});
  return static_cast<uint32_t>(frames_.size() - 1);
}

bool PageCache::Evict(Page& page) {
  if (page.changed) {
    if (page.slot == 0) {
      if (free_slots_.empty()) free_slots_.push_back(++slots_);
      page.slot = free_slots_.back();
      free_slots_.pop_back();
    }
    if (!scratch_->Write(uint64_t{page.slot - 1} * kPageBytes, {page.bytes, kPageBytes}))
      return false;
  }
  page = {.slot = page.slot};
  return true;
}

}  // namespace sumito
