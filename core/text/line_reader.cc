#include "core/text/line_reader.h"

#include <unicode/ucnv.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/text/strings.h"

namespace sumito {

namespace {

size_t AsciiPrefixSize(std::string_view text) {
  constexpr size_t kStride = 64;
  const auto is_ascii = [](std::string_view part) {
    uint8_t bits = 0;
    for (const char c : part) bits |= static_cast<uint8_t>(c);
    return bits < 0x80;
  };
  size_t size = 0;
  while (size + kStride <= text.size() && is_ascii({text.data() + size, kStride})) size += kStride;
  while (size < text.size() && static_cast<uint8_t>(text[size]) < 0x80) ++size;
  return size;
}

// They come with text that is copied from a web page.
void ReplaceNoBreakSpaces(std::string& text, size_t from) {
  constexpr std::string_view kNoBreakSpace = "\xc2\xa0";
  size_t kept = text.find(kNoBreakSpace, from);
  if (kept == std::string::npos) return;
  for (size_t i = kept; i < text.size(); ++i) {
    const bool found = std::string_view(text).substr(i).starts_with(kNoBreakSpace);
    text[kept++] = found ? ' ' : text[i];
    if (found) ++i;
  }
  text.resize(kept);
}

}  // namespace

// ICU's conversion to UTF-8, a block at a time.
class LineReader::Decoder {
 public:
  // Without a byte-order mark ICU opens its default converter, which is UTF-8 in any locale.
  explicit Decoder(std::string_view start)
      : from_(ucnv_open(ucnv_detectUnicodeSignature(
                            start.data(), static_cast<int32_t>(start.size()), nullptr, &error_),
                        &error_)),
        to_(ucnv_open("UTF-8", &error_)) {
    static_assert(U_CHARSET_IS_UTF8);
    // Escaping a bad byte, where the default is to replace it, keeps different names different.
    ucnv_setToUCallBack(from_.getAlias(), UCNV_TO_U_CALLBACK_ESCAPE, UCNV_ESCAPE_C, nullptr,
                        nullptr, &error_);
  }

  // An empty block ends the text.
  absl::Status Decode(std::string_view block, std::string& text) {
    if (block.empty() || U_FAILURE(error_) != 0 || ucnv_getType(from_.getAlias()) != UCNV_UTF8) {
      Convert(block, text);
      block = {};
    }
    // ASCII is copied as it is. Through ICU it adds a fifth to the instructions that rating a PGN
    // file takes (tests/benchmarks/readers.py).
    while (!block.empty()) {
      const size_t ascii = within_line_ ? 0 : AsciiPrefixSize(block);
      text += block.substr(0, ascii);
      block.remove_prefix(ascii);
      if (block.empty()) break;
      const std::string_view rest =
          block.substr(0, std::min(block.find('\n'), block.size() - 1) + 1);
      Convert(rest, text);
      within_line_ = !rest.ends_with('\n');
      block.remove_prefix(rest.size());
    }
    return U_SUCCESS(error_) != 0 ? absl::OkStatus()
                                  : BadInput("cannot decode it: {}", u_errorName(error_));
  }

 private:
  void Convert(std::string_view block, std::string& text) {
    const char* next = block.data();
    while (U_SUCCESS(error_) != 0) {
      char* end = output_.data();
      ucnv_convertEx(to_.getAlias(), from_.getAlias(), &end, output_.data() + output_.size(), &next,
                     block.data() + block.size(), pivot_.data(), &pivot_read_, &pivot_written_,
                     pivot_.data() + pivot_.size(), /*reset=*/0,
                     /*flush=*/static_cast<UBool>(block.empty()), &error_);
      text.append(output_.data(), end);
      if (error_ != U_BUFFER_OVERFLOW_ERROR) break;
      error_ = U_ZERO_ERROR;
    }
  }

  UErrorCode error_ = U_ZERO_ERROR;
  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_;
  bool within_line_ = false;  // ICU may hold the start of a character.
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_read_ = pivot_.data();
  UChar* pivot_written_ = pivot_.data();
  std::array<char, 1 << 14> output_{};
};

LineReader::LineReader(ByteStream bytes) : bytes_(std::move(bytes)) {}
LineReader::LineReader(LineReader&&) noexcept = default;
LineReader& LineReader::operator=(LineReader&&) noexcept = default;
LineReader::~LineReader() = default;

absl::StatusOr<LineReader> LineReader::Open(const std::string& path) {
  SUMITO_ASSIGN_OR_RETURN(ByteStream bytes, ByteStream::Open(path));
  return LineReader(std::move(bytes));
}

std::string LineReader::Where() const { return fmt::format("{}:{}", path(), line_number_); }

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
      status_ = BadInput("{}:{}: the line is longer than the limit of {} MiB", path(),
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
  // A chat or a README puts a fence round what is copied from it.
  if (line_.starts_with("```")) line_ = {};
  return line_ = Trim(line_);
}

void LineReader::SkipTitles(const std::function<bool(std::string_view)>& is_content,
                            std::vector<std::string>& notes) {
  constexpr int kMaxTitles = 3;
  int titles = 0;
  while (const auto line = Next()) {
    if (IsEmptyRow(*line)) continue;
    if (is_content(*line) || ++titles > kMaxTitles) return Unread();
    notes.push_back(TitleNote());
  }
}

bool LineReader::Fill() {
  constexpr size_t kBlockBytes = 1 << 16;
  const size_t from = buffer_.size();
  const absl::StatusOr<std::string_view> block = bytes_.Read(kBlockBytes);
  if (block.ok() && decoder_ == nullptr) decoder_ = std::make_unique<Decoder>(*block);
  status_ = block.ok() ? decoder_->Decode(*block, buffer_) : block.status();
  if (bytes_.offset() > max_bytes_) {
    status_ = BadInput("{}: the file is larger than the limit of {} bytes", path(), max_bytes_);
    buffer_.clear();
    return false;
  }
  NormalizeLineEnds(from);
  ReplaceNoBreakSpaces(buffer_, from);
  if (const size_t nul = buffer_.find('\0', from); nul != std::string::npos) {
    line_number_ += std::ranges::count(std::string_view(buffer_).substr(0, nul), '\n');
    status_ =
        BadInput("found a NUL byte; this is not text, or it is UTF-16 without a byte-order mark");
  }
  if (status_.ok()) return !block->empty() || buffer_.size() > from;
  status_ = Within(fmt::format("{}:{}", path(), line_number_ + 1), status_);
  buffer_.clear();
  return false;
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
  reader.LimitTo(max_bytes);
  std::string text;
  while (const auto line = reader.Next()) text.append(*line) += '\n';
  SUMITO_RETURN_IF_ERROR(reader.status());
  return text;
}

}  // namespace sumito
