// A file that holds back some of the disk, so that there is room to delete a job once it is full.
#pragma once

#include <cstdint>
#include <string>

#include "core/files/descriptor.h"

namespace sumito {

// For the holder of the data directory's lock.
class DiskReserve {
 public:
  // `log_path` is the store's write-ahead log.
  DiskReserve(const std::string& path, std::string log_path);
  // With no log left to move into the store, much less is enough.
  ~DiskReserve();

  // Enough to move a whole log into the store, and then to write a little.
  uint64_t bytes() const { return bytes_; }
  bool is_held() const { return held_; }

  // Returns false if the disk has not the room. A file system that cannot reserve has no reserve.
  bool Hold();
  void Release();

 private:
  Descriptor file_;
  std::string log_path_;
  uint64_t bytes_;
  bool held_ = false;
};

}  // namespace sumito
