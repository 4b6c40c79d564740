#include "cli/output/table.h"

#include <algorithm>
#include <clocale>
#include <ctime>
#include <cwchar>

#include "core/text/strings.h"

namespace sumito {

Table::Table(std::vector<std::string> headings) {
  for (std::string& heading : headings) {
    right_.push_back(heading.starts_with('>'));
    heading.erase(0, right_.back() ? 1 : 0);
  }
  rows_.push_back(std::move(headings));
}

void Table::Print() const {
  std::vector<size_t> widths(right_.size());
  for (const std::vector<std::string>& row : rows_) {
    for (size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], DisplayWidth(Printable(row[i])));
  }
  for (const std::vector<std::string>& row : rows_) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string cell = Printable(row[i]);
      const std::string padding(widths[i] - DisplayWidth(cell), ' ');
      line.append(right_[i] ? padding + cell : cell + padding).append("  ");
    }
    fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

std::string Printable(std::string_view text) {
  std::string shown = ToUtf8(text);
  std::ranges::replace_if(
      shown, [](char c) { return static_cast<unsigned char>(c) < ' ' || c == 0x7f; }, '?');
  return shown;
}

size_t DisplayWidth(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; }))
    return text.size();
  [[maybe_unused]] static const char* const kLocale = std::setlocale(LC_CTYPE, "C.UTF-8");
  std::wstring wide(text.size(), L'\0');
  const size_t length = std::mbstowcs(wide.data(), std::string(text).c_str(), wide.size());
  const int width = length <= wide.size() ? wcswidth(wide.data(), length) : -1;
  return width >= 0 ? width : text.size();
}

std::string Grouped(uint64_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", Grouped(number / 1000), number % 1000);
}

std::string FormatSeconds(double seconds) {
  const auto whole = static_cast<int64_t>(std::min(seconds, 1e9));
  if (whole < 60) return fmt::format("{:.{}f} s", seconds, whole < 10 ? 1 : 0);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string FormatDate(int64_t unix_seconds, const char* format) {
  const std::time_t time = unix_seconds;
  std::tm local{};
  std::string text(64, '\0');
  text.resize(std::strftime(text.data(), text.size(), format, localtime_r(&time, &local)));
  return text;
}

void PrintJson(const Json& json) { fmt::print("{}\n", DumpJson(json)); }

void Note(std::string_view text) { std::fputs((Printable(text) + '\n').c_str(), stderr); }

}  // namespace sumito
