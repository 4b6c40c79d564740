// Printing for people.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "coordinator/stats/report.h"

namespace sumito {

class Table {
 public:
  // A heading that starts with '>' has its column aligned to the right.
  explicit Table(std::vector<std::string> headings);

  void Add(std::vector<std::string> row) { rows_.push_back(std::move(row)); }
  void Print() const;

 private:
  std::vector<bool> right_;
  std::vector<std::vector<std::string>> rows_;
};

// With any control code replaced, so that a name from a file cannot drive the terminal.
std::string Printable(std::string_view text);
// The columns that it takes on a terminal.
size_t DisplayWidth(std::string_view text);

// "12,345".
std::string Grouped(uint64_t number);
// "42 s", "3:05" or "1:02:03".
std::string FormatSeconds(double seconds);
std::string FormatDate(int64_t unix_seconds, const char* format);

void PrintJson(const Json& json);
// To standard error.
void Note(std::string_view text);

}  // namespace sumito
