// The one reader for users' text files.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/files/byte_stream.h"
#include "core/status/status.h"

namespace sumito {

// Streams the lines of a file as UTF-8. The file is UTF-8, or what its byte-order mark says, and
// may have CRLF or CR line ends and gzip compression. A byte that is not valid reads as `\xE9`.
class LineReader {
 public:
  static constexpr size_t kMaxLineBytes = 16 << 20;

  static absl::StatusOr<LineReader> Open(const std::string& path);
  // Nothing of `bytes` has been read yet.
  explicit LineReader(ByteStream bytes);
  LineReader(LineReader&&) noexcept;
  LineReader& operator=(LineReader&&) noexcept;
  ~LineReader();

  // The next line without surrounding spaces, valid until the next call. Returns nothing at the
  // end of the file or after an error; status() tells which.
  std::optional<std::string_view> Next();

  // Makes Next() return the same line again.
  void Unread() { repeat_ = true; }

  // Goes on to the first line that `is_content` accepts, past empty rows, # comments and up to
  // three titles, each of which is added to `notes`. A fourth is left for the caller to refuse.
  void SkipTitles(const std::function<bool(std::string_view line)>& is_content,
                  std::vector<std::string>& notes);

  // Makes it an error for the file to be longer than this.
  void LimitTo(size_t max_bytes) { max_bytes_ = max_bytes; }

  const absl::Status& status() const { return status_; }
  const std::string& path() const { return bytes_.path(); }
  int64_t line_number() const { return line_number_; }

  // "path:line", to start a message about the last line read.
  std::string Where() const;
  // What to tell the user when that line is skipped as a title.
  std::string TitleNote() const;

 private:
  class Decoder;

  // Appends more decoded text to the buffer. Returns false if there is no more.
  bool Fill();
  void NormalizeLineEnds(size_t from);

  ByteStream bytes_;
  std::unique_ptr<Decoder> decoder_;
  absl::Status status_;
  size_t max_bytes_ = SIZE_MAX;
  std::string buffer_;  // Decoded. What precedes `offset_` has been returned.
  size_t offset_ = 0;
  std::string_view line_;
  int64_t line_number_ = 0;
  bool after_cr_ = false;
  bool repeat_ = false;
};

// The limit on a file of settings.
inline constexpr size_t kMaxSettingsBytes = 1 << 20;

// A whole text file with "\n" after each line, refused if it has more than `max_bytes`.
absl::StatusOr<std::string> ReadText(const std::string& path, size_t max_bytes);

}  // namespace sumito
