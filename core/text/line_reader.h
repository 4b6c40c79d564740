// The one reader for users' text files.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/status/status.h"

struct gzFile_s;

namespace sumito {

// Streams the lines of a file as UTF-8, whether it was saved with a byte-order mark, as UTF-16,
// with CRLF or CR line ends, or compressed with gzip. All of these are known by content.
class LineReader {
 public:
  static constexpr size_t kMaxLineBytes = 16 << 20;

  static absl::StatusOr<LineReader> Open(const std::string& path);

  // The next line without surrounding spaces, valid until the next call. Returns nothing at the
  // end of the file or after an error; status() tells which.
  std::optional<std::string_view> Next();

  // Makes Next() return the same line again.
  void Unread() { repeat_ = true; }

  const absl::Status& status() const { return status_; }
  const std::string& path() const { return path_; }
  int64_t line_number() const { return line_number_; }

  // "path:line", to start a message about the last line read.
  std::string Where() const;
  // What to tell the user when that line is skipped as a title.
  std::string TitleNote() const;

 private:
  enum class Encoding : uint8_t { kUnknown, kBytes, kUtf16Little, kUtf16Big };

  LineReader(std::string path, gzFile_s* file);

  // Appends more decoded text to the buffer. Returns false if there is no more.
  bool Fill();
  void DetectEncoding();
  void DecodeUtf16();
  void NormalizeLineEnds(size_t from);

  std::string path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  absl::Status status_;
  Encoding encoding_ = Encoding::kUnknown;
  std::string raw_;     // Read but not yet decoded.
  std::string buffer_;  // Decoded. What precedes `offset_` has been returned.
  size_t offset_ = 0;
  std::string_view line_;
  int64_t line_number_ = 0;
  bool after_cr_ = false;
  bool repeat_ = false;
};

// A whole text file with "\n" after each line, refused if it decodes to more than `max_bytes`.
absl::StatusOr<std::string> ReadText(const std::string& path, size_t max_bytes);

}  // namespace sumito
