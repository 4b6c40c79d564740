#include "cli/output/table.h"

#include <fmt/core.h>

#include <cstdio>
#include <ctime>

#include "coordinator/report/tables/row_writer.h"
#include "core/files/files.h"

namespace sumito {
namespace {

bool has_printed_json = false;

}  // namespace

void Print(const Table& table) { fmt::print("{}", FormatTable(table)); }

void Print(const Document& document) { fmt::print("{}", FormatDocument(document)); }

void PrintJson(const Json& json) {
  has_printed_json = true;
  fmt::print("{}\n", DumpJson(json));
}

bool HasPrintedJson() { return has_printed_json; }

absl::Status WriteCsv(const std::string& path, bool json, const Json& objects,
                      const std::vector<std::string>& columns) {
  if (path.empty() || (path == "-" && json)) return absl::OkStatus();
  const std::string text = ObjectsAsCsv(objects, columns);
  if (path != "-") return WriteBytes(path, text);
  fmt::print("{}", text);
  return absl::OkStatus();
}

void Note(std::string_view text) { std::fputs((Printable(text) + '\n').c_str(), stderr); }

std::string FormatDate(int64_t unix_seconds, const char* format) {
  const std::time_t time = unix_seconds;
  std::tm local{};
  std::string text(64, '\0');
  text.resize(std::strftime(text.data(), text.size(), format, localtime_r(&time, &local)));
  return text;
}

}  // namespace sumito
