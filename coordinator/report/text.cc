#include "coordinator/report/text.h"

#include <algorithm>
#include <clocale>
#include <cstdlib>
#include <cwchar>
#include <vector>

#include "core/text/strings.h"

namespace sumito {
namespace {

std::string CsvField(std::string text) {
  if (!text.empty() && std::string_view("=+-@\t\r").find(text[0]) != std::string_view::npos)
    text.insert(0, "'");
  if (text.find_first_of(",\"\n\r;") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace

std::string FormatTable(const Table& table) {
  std::vector<std::vector<std::string>> rows(1);
  for (const std::string& heading : table.headings)
    rows[0].push_back(heading.substr(heading.starts_with('>') ? 1 : 0));
  rows.insert(rows.end(), table.rows.begin(), table.rows.end());
  std::vector<size_t> widths(table.headings.size());
  for (std::vector<std::string>& row : rows) {
    row.resize(std::min(row.size(), widths.size()));
    for (size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], DisplayWidth(row[i] = Printable(row[i])));
  }
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - DisplayWidth(row[i]), ' ');
      line.append(table.headings[i].starts_with('>') ? padding + row[i] : row[i] + padding)
          .append("  ");
    }
    text.append(line, 0, line.find_last_not_of(' ') + 1).append("\n");
  }
  return text;
}

std::string FormatDocument(const Document& document) {
  std::string text;
  for (const Document::Block& block : document.blocks()) {
    if (const auto* line = std::get_if<std::string>(&block)) text += Printable(*line) + '\n';
    if (const auto* table = std::get_if<Table>(&block)) text += FormatTable(*table);
  }
  return text;
}

std::string Printable(std::string_view text) {
  std::string shown = ToUtf8(text);
  std::ranges::replace_if(
      shown, [](char c) { return static_cast<unsigned char>(c) < ' ' || c == 0x7f; }, '?');
  return shown;
}

std::string PrintableLines(std::string_view text) {
  const size_t end = text.find('\n');
  return end == std::string_view::npos
             ? Printable(text)
             : Printable(text.substr(0, end)) + '\n' + PrintableLines(text.substr(end + 1));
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

std::string FormatSeconds(double seconds) {
  const auto whole = static_cast<int64_t>(std::min(seconds, 1e9));
  if (whole < 60) return fmt::format("{:.{}f} s", seconds, whole < 10 ? 1 : 0);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string RatingsAsCsv(const v1::RatingList& ratings) {
  std::string csv = "name,elo,elo95,games,points,los,bound,group,pool\n";
  for (const v1::RatedPlayer& p : ratings.players()) {
    csv +=
        fmt::format("{},{:.4f},{:.4f},{},{},{},{},{},{}\n", CsvField(p.name()), p.elo(), p.elo95(),
                    p.games(), p.points(), p.has_los() ? fmt::format("{:.4f}", p.los()) : "",
                    p.has_bound() ? v1::RatedPlayer::Bound_Name(p.bound()) : "",
                    p.has_group() ? p.group() : 1, CsvField(Printable(p.pool())));
  }
  return csv;
}

}  // namespace sumito
