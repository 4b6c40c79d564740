// The fields of a table's rows, as libcsv reads and writes them.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/line_reader.h"

struct csv_parser;  // NOLINT(readability-identifier-naming)

namespace sumito {

// Text as one field, quoted if need be. What a spreadsheet would run as a formula starts with an
// apostrophe.
std::string CsvField(std::string_view text);

// Fields come trimmed and unquoted, without the empty ones that end a row, and are valid until the
// next call. Buffers are reused from row to row.
class CsvSplitter {
 public:
  using Fields = std::span<const std::string_view>;

  CsvSplitter();
  ~CsvSplitter();

  // A quote that is still open at the end of the line ends there.
  Fields Split(std::string_view line, char separator);
  // Such a quote goes on into the next lines of `rest`, and it is an error if it never ends.
  absl::StatusOr<Fields> Split(std::string_view line, char separator, LineReader& rest);

  // The semicolon, tab, bar or comma that splits `line` into the most fields, in that order of
  // preference, since beside any other a comma is a decimal point.
  char FindSeparator(std::string_view line);

 private:
  // Returns false, having done nothing, if the line has a quote.
  bool SplitUnquoted(std::string_view line, char separator);
  void Start(char separator);
  void Feed(std::string_view line);
  Fields Finish();
  static void OnField(void* field, size_t size, void* splitter);
  static void OnRowEnd(int terminator, void* splitter);

  std::unique_ptr<csv_parser> parser_;
  std::string text_;          // The fields, end to end.
  std::vector<size_t> ends_;  // In `text_`.
  std::vector<std::string_view> fields_;
  bool row_ended_ = false;
};

}  // namespace sumito
