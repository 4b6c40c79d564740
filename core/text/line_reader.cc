#include "core/text/line_reader.h"

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "core/text/strings.h"

namespace sumito {
namespace {

constexpr unsigned kReadBytes = 1 << 17;

void AppendCodePoint(uint32_t code, std::string& out) {
  if (code < 0x80) {
    out += static_cast<char>(code);
    return;
  }
  const int tail = 1 + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  out += static_cast<char>((0xff80 >> tail) | code >> (6 * tail));
  for (int i = tail - 1; i >= 0; --i) out += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3f));
}

}  // namespace

LineReader::LineReader(std::string path, gzFile_s* file)
    : path_(std::move(path)), file_(file, gzclose) {}

absl::StatusOr<LineReader> LineReader::Open(const std::string& path) {
  // zlib passes a file through unchanged unless it starts as gzip does.
  gzFile file = gzopen(path.c_str(), "rbe");
  if (file == nullptr) return BadInput("cannot read {}: {}", path, std::strerror(errno));
  return LineReader(path, file);
}

std::string LineReader::Where() const { return fmt::format("{}:{}", path_, line_number_); }

std::string LineReader::TitleNote() const {
  return fmt::format("{}: skipped the title {}", Where(), Quote(line_));
}

std::optional<std::string_view> LineReader::Next() {
  if (std::exchange(repeat_, false)) return line_;
  size_t end = buffer_.find('\n', offset_);
  while (end == std::string::npos) {
    buffer_.erase(0, std::exchange(offset_, 0));
    const size_t searched = buffer_.size();
    if (searched > kMaxLineBytes) {
      status_ = BadInput("{}:{}: the line is longer than the limit of {} MiB", path_,
                         line_number_ + 1, kMaxLineBytes >> 20);
    }
    if (!status_.ok() || !Fill()) {
      if (!status_.ok() || buffer_.empty()) return std::nullopt;
      buffer_ += '\n';
    }
    end = buffer_.find('\n', searched);
  }
  line_ = std::string_view(buffer_).substr(offset_, end - offset_);
  offset_ = end + 1;
  ++line_number_;
  // Files that were joined with `cat` have byte-order marks in the middle too.
  if (line_.starts_with("\xef\xbb\xbf")) line_.remove_prefix(3);
  return line_ = Trim(line_);
}

bool LineReader::Fill() {
  const size_t kept = raw_.size();
  raw_.resize(kept + kReadBytes);
  const int count = gzread(file_.get(), raw_.data() + kept, kReadBytes);
  raw_.resize(kept + std::max(count, 0));
  if (count <= 0) {
    int code = Z_OK;
    gzerror(file_.get(), &code);
    if (code == Z_ERRNO) {
      status_ = BadInput("cannot read {}: {}", path_, std::strerror(errno));
    } else if (code != Z_OK || !raw_.empty()) {
      status_ = BadInput("{}:{}: the {} data is damaged or cut off", path_, line_number_ + 1,
                         code != Z_OK ? "gzip" : "UTF-16");
    }
    return false;
  }
  if (encoding_ == Encoding::kUnknown) DetectEncoding();
  const size_t from = buffer_.size();
  if (encoding_ == Encoding::kBytes) {
    buffer_ += raw_;
    raw_.clear();
  } else {
    DecodeUtf16();
  }
  NormalizeLineEnds(from);
  if (const size_t nul = buffer_.find('\0', from); nul != std::string::npos) {
    const std::string_view before = std::string_view(buffer_).substr(0, nul);
    status_ = BadInput("{}:{}: found a NUL byte; this is not a text file", path_,
                       line_number_ + 1 + std::ranges::count(before, '\n'));
    buffer_.clear();
    return false;
  }
  return true;
}

void LineReader::DetectEncoding() {
  encoding_ = Encoding::kBytes;
  if (raw_.size() < 2) return;
  if (raw_.starts_with("\xff\xfe") || (raw_[0] > 0 && raw_[1] == 0)) {
    encoding_ = Encoding::kUtf16Little;
  } else if (raw_.starts_with("\xfe\xff") || (raw_[0] == 0 && raw_[1] > 0)) {
    encoding_ = Encoding::kUtf16Big;
  }
}

void LineReader::DecodeUtf16() {
  const size_t high = encoding_ == Encoding::kUtf16Little ? 1 : 0;
  const auto unit_at = [&](size_t i) -> uint32_t {
    return static_cast<uint8_t>(raw_[i + high]) << 8 | static_cast<uint8_t>(raw_[i + 1 - high]);
  };
  size_t i = 0;
  for (; i + 2 <= raw_.size(); i += 2) {
    uint32_t code = unit_at(i);
    if ((code & 0xfc00) == 0xd800) {
      if (i + 4 > raw_.size()) break;  // Its other half comes with the next read.
      if ((unit_at(i + 2) & 0xfc00) == 0xdc00) {
        i += 2;
        code = 0x10000 + ((code & 0x3ff) << 10 | (unit_at(i) & 0x3ff));
      }
    }
    AppendCodePoint(code, buffer_);
  }
  raw_.erase(0, i);
}

void LineReader::NormalizeLineEnds(size_t from) {
  if (!after_cr_ && buffer_.find('\r', from) == std::string::npos) return;
  size_t kept = from;
  for (size_t i = from; i < buffer_.size(); ++i) {
    const char c = buffer_[i];
    if (c != '\n' || !after_cr_) buffer_[kept++] = c == '\r' ? '\n' : c;
    after_cr_ = c == '\r';
  }
  buffer_.resize(kept);
}

absl::StatusOr<std::string> ReadText(const std::string& path, size_t max_bytes) {
  SUMITO_ASSIGN_OR_RETURN(LineReader reader, LineReader::Open(path));
  std::string text;
  while (const auto line = reader.Next()) {
    text.append(*line) += '\n';
    if (text.size() > max_bytes) {
      return BadInput("{}: the file is larger than the limit of {} bytes", path, max_bytes);
    }
  }
  SUMITO_RETURN_IF_ERROR(reader.status());
  return text;
}

}  // namespace sumito
