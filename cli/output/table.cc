#include "cli/output/table.h"

#include <fmt/core.h>

#include <cstdio>
#include <ctime>

namespace sumito {

void Print(const Table& table) { fmt::print("{}", FormatTable(table)); }

void Print(const Document& document) { fmt::print("{}", FormatDocument(document)); }

void PrintJson(const Json& json) { fmt::print("{}\n", DumpJson(json)); }

void Note(std::string_view text) { std::fputs((Printable(text) + '\n').c_str(), stderr); }

std::string FormatDate(int64_t unix_seconds, const char* format) {
  const std::time_t time = unix_seconds;
  std::tm local{};
  std::string text(64, '\0');
  text.resize(std::strftime(text.data(), text.size(), format, localtime_r(&time, &local)));
  return text;
}

}  // namespace sumito
