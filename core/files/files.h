// Whole-file reads, and writes that appear complete or not at all.
#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

#include "core/status/status.h"

namespace sumito {

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using FileHandle = std::unique_ptr<std::FILE, FileCloser>;

absl::StatusOr<FileHandle> OpenForReading(const std::string& path);

// Refuses a file of more than `max_bytes`.
absl::StatusOr<std::string> ReadBytes(const std::string& path, size_t max_bytes);

// Writes beside `path`, and renames over it in Commit(). Without Commit() nothing changes.
// A device, pipe or symbolic link such as /dev/stdout is written directly.
class AtomicFile {
 public:
  static absl::StatusOr<AtomicFile> Create(const std::string& path, int mode = 0666);

  AtomicFile(AtomicFile&&) = default;
  AtomicFile& operator=(AtomicFile&&) = delete;
  ~AtomicFile();

  // An error here is reported by Commit().
  void Write(std::string_view bytes);
  absl::Status Commit();

 private:
  AtomicFile(std::string path, std::string temporary, FileHandle file);

  std::string path_;
  std::string temporary_;  // Empty when writing directly.
  FileHandle file_;
  int error_ = 0;
};

absl::Status WriteBytes(const std::string& path, std::string_view bytes, int mode = 0666);

// Whether AtomicFile could write `path`, so that a long job need not run to find out.
absl::Status CheckWritable(const std::string& path);

}  // namespace sumito
