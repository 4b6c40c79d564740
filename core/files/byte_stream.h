// The bytes of a user's file, read once from start to end, so that a pipe will do.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/status/status.h"

struct gzFile_s;

namespace sumito {

// A gzip file is known by its content, and read uncompressed. Only Open() names the file in an
// error: after that, the caller knows better where it is.
class ByteStream {
 public:
  static absl::StatusOr<ByteStream> Open(const std::string& path);
  // Bytes that are at hand, with the name that messages give them.
  static ByteStream OfText(std::string name, std::string text);

  // Both give fewer bytes than asked only at the end. The view is valid until the next call.
  absl::StatusOr<std::string_view> Read(size_t size);
  // The same, but the bytes stay to be read.
  absl::StatusOr<std::string_view> Peek(size_t size);

  const std::string& path() const { return path_; }
  // How many bytes Read() has given.
  size_t offset() const { return offset_; }

 private:
  ByteStream(std::string path, gzFile_s* file);

  std::string path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::string buffer_;  // The bytes from `begin_` to `end_` are yet to be read.
  size_t begin_ = 0;
  size_t end_ = 0;
  size_t offset_ = 0;
};

}  // namespace sumito
