// A stored checkpoint as a stream.
#pragma once

#include <cstdint>
#include <optional>
#include <streambuf>
#include <string>

#include "coordinator/store/bulk_writes.h"

namespace sumito {

// It holds one part at a time, and ends early at one that is damaged.
class CheckpointReader final : public std::streambuf {
 public:
  CheckpointReader(Database& database, const CheckpointRow& row) : database_(database), row_(row) {}

  uint64_t bytes_read() const { return bytes_read_; }

  // Reads to the end. Returns whether every part was whole.
  bool CheckRest() {
    while (underflow() != traits_type::eof()) {
    }
    return next_ == row_.parts;
  }

 private:
  int_type underflow() override {
    std::optional<std::string> part;
    if (next_ < row_.parts) part = LoadCheckpointPart(database_, row_, next_);
    if (!part || part->empty()) return traits_type::eof();
    part_ = std::move(*part);
    ++next_;
    bytes_read_ += part_.size();
    setg(part_.data(), part_.data(), part_.data() + part_.size());
    return traits_type::to_int_type(part_[0]);
  }

  Database& database_;
  CheckpointRow row_;
  uint64_t next_ = 0;
  uint64_t bytes_read_ = 0;
  std::string part_;
};

}  // namespace sumito
