#include "core/text/csv.h"

#include <csv.h>

#include <algorithm>

#include "core/text/strings.h"

namespace sumito {

std::string CsvField(std::string_view text) {
  const size_t first = text.find_first_not_of(' ');
  const bool formula = first != std::string_view::npos &&
                       std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos;
  std::string plain = (formula ? "'" : "") + std::string(text);
  if (plain.find_first_of(",\"\n\r\t;") == std::string::npos) return plain;
  std::string quoted(2 * plain.size() + 2, '\0');
  quoted.resize(csv_write(quoted.data(), quoted.size(), plain.data(), plain.size()));
  return quoted;
}

CsvSplitter::CsvSplitter() : parser_(std::make_unique<csv_parser>()) {
  csv_init(parser_.get(), CSV_REPALL_NL);
  // The buffer for a field grows by this much at a time.
  csv_set_blk_size(parser_.get(), 1 << 16);
}

CsvSplitter::~CsvSplitter() { csv_free(parser_.get()); }

void CsvSplitter::OnField(void* field, size_t size, void* splitter) {
  auto& self = *static_cast<CsvSplitter*>(splitter);
  self.text_ += Trim({static_cast<const char*>(field), size});
  self.ends_.push_back(self.text_.size());
}

void CsvSplitter::OnRowEnd(int /*terminator*/, void* splitter) {
  static_cast<CsvSplitter*>(splitter)->row_ended_ = true;
}

// With libcsv for every row, a table of terms takes half as many instructions again to read
// (tests/benchmarks/readers.py).
bool CsvSplitter::SplitUnquoted(std::string_view line, char separator) {
  if (line.find('"') != std::string_view::npos) return false;
  fields_.clear();
  for (size_t begin = 0, end = 0; end < line.size(); begin = end + 1) {
    end = std::min(line.find(separator, begin), line.size());
    fields_.push_back(Trim({line.data() + begin, end - begin}));
  }
  while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
  return true;
}

void CsvSplitter::Start(char separator) {
  csv_set_delim(parser_.get(), separator);
  text_.clear();
  ends_.clear();
  fields_.clear();
  row_ended_ = false;
}

void CsvSplitter::Feed(std::string_view line) {
  for (const std::string_view part : {line, std::string_view("\n")})
    csv_parse(parser_.get(), part.data(), part.size(), OnField, OnRowEnd, this);
}

CsvSplitter::Fields CsvSplitter::Finish() {
  csv_fini(parser_.get(), OnField, OnRowEnd, this);
  size_t begin = 0;
  for (const size_t end : ends_) {
    if (begin == text_.size()) break;
    fields_.emplace_back(text_.data() + begin, end - begin);
    begin = end;
  }
  return fields_;
}

CsvSplitter::Fields CsvSplitter::Split(std::string_view line, char separator) {
  if (SplitUnquoted(line, separator)) return fields_;
  Start(separator);
  Feed(line);
  return Finish();
}

absl::StatusOr<CsvSplitter::Fields> CsvSplitter::Split(std::string_view line, char separator,
                                                       LineReader& rest) {
  if (SplitUnquoted(line, separator)) return Fields(fields_);
  const int64_t first_line = rest.line_number();
  Start(separator);
  Feed(line);
  for (size_t bytes = 0; !row_ended_;) {
    const std::optional<std::string_view> next = rest.Next();
    bytes += next.value_or("").size() + 1;
    if (!next || bytes > LineReader::kMaxLineBytes) {
      Finish();
      SUMITO_RETURN_IF_ERROR(rest.status());
      return BadInput("{}:{}: a quote is never closed", rest.path(), first_line);
    }
    Feed(*next);
  }
  return Finish();
}

char CsvSplitter::FindSeparator(std::string_view line) {
  return std::ranges::max(std::string_view(";\t|,"), {},
                          [&](char separator) { return Split(line, separator).size(); });
}

}  // namespace sumito
