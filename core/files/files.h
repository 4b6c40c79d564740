// Whole-file reads, and writes that appear complete or not at all.
#pragma once

#include <cstdint>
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

// Writes to a file without a name, which takes the place of `path` in Commit(). Until then nothing
// changes, and nothing is left behind however the process ends. A symbolic link is followed. A
// device or a pipe is written directly, and so is a descriptor such as /dev/stdout, from where it
// stands.
class AtomicFile {
 public:
  static absl::StatusOr<AtomicFile> Create(const std::string& path, int mode = 0666);
  // The same, but Commit() adds the text to what the file has, starting on a new line.
  static absl::StatusOr<AtomicFile> Append(const std::string& path);

  AtomicFile(AtomicFile&&) = default;
  AtomicFile& operator=(AtomicFile&&) = delete;

  // An error here is reported by Commit().
  void Write(std::string_view bytes);
  absl::Status Commit();

 private:
  enum class Way : uint8_t { kDirect, kReplace, kAppend };

  AtomicFile(std::string path, std::string target, Way way, int mode, FileHandle file);

  // Both return false and set errno on failure.
  bool ReplaceTarget() const;
  bool AppendToTarget() const;

  std::string path_;
  std::string target_;  // After symbolic links.
  Way way_;
  int mode_;
  FileHandle file_;
  int error_ = 0;
};

absl::Status WriteBytes(const std::string& path, std::string_view bytes, int mode = 0666);

// Whether AtomicFile could write `path`, so that a long job need not run to find out. It also
// declares the path to the overwrite guard.
absl::Status CheckWritable(const std::string& path);

// Whether writing `path` writes to this process's standard output.
bool IsStandardOutput(const std::string& path);

}  // namespace sumito
