// A table as CSV or JSON Lines, a row at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "coordinator/report/json_text.h"

namespace sumito {

class RowWriter {
 public:
  enum class Format : uint8_t { kCsv, kJsonLines };

  // CSV starts with its header.
  RowWriter(Format format, std::vector<std::string> columns);

  // Fills the next columns, and ends the row after the last. In CSV, null is an empty field and a
  // list or an object is its JSON.
  template <typename... Cells>
  void Add(const Cells&... cells) {
    (AddCell(Json(cells)), ...);
  }

  const std::vector<std::string>& columns() const { return columns_; }
  // Of the text that has not been taken.
  size_t bytes() const { return text_.size(); }
  std::string Take() { return std::exchange(text_, {}); }

 private:
  void AddCell(const Json& cell);

  Format format_;
  std::vector<std::string> columns_;
  std::vector<std::string> prefixes_;  // What comes before each column's value.
  size_t column_ = 0;
  std::string text_;
};

// The value of each of these keys, for each object of a list.
std::string ObjectsAsCsv(const Json& objects, const std::vector<std::string>& columns);

}  // namespace sumito
