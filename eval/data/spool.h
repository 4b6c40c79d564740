// Training data on disk, so that a fit's memory does not grow with it.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/files/files.h"
#include "core/random/random.h"
#include "eval/data/sample.h"

namespace sumito {

// Blocks of bytes in a file that has no name, and so vanishes however the process ends.
class Spool {
 public:
  static absl::StatusOr<Spool> Create(const std::string& directory);

  absl::Status Append(std::string_view block);

  size_t blocks() const { return ends_.size(); }
  size_t SizeOf(size_t block) const { return ends_[block] - (block == 0 ? 0 : ends_[block - 1]); }
  // Thread-safe. `out` has room for SizeOf(block) bytes.
  void Read(size_t block, void* out) const;

 private:
  explicit Spool(FileHandle file) : file_(std::move(file)) {}

  FileHandle file_;
  std::vector<uint64_t> ends_;
};

// Samples in blocks of whole games.
class SampleSet {
 public:
  explicit SampleSet(Spool spool) : spool_(std::move(spool)) {}

  absl::Status Add(std::span<const Sample> samples);
  // Call after the last Add().
  absl::Status Flush();

  uint64_t size() const { return size_; }
  size_t blocks() const { return spool_.blocks(); }
  // Adds a block to the end of `samples`.
  void Read(size_t block, std::vector<Sample>& samples) const;

  // Visits every sample once, shuffled: about a million at a time, from blocks all over the set.
  void ForEachShuffled(Random& random,
                       const std::function<void(std::span<const Sample>)>& visit) const;

 private:
  Spool spool_;
  std::vector<Sample> pending_;
  uint64_t size_ = 0;
};

}  // namespace sumito
