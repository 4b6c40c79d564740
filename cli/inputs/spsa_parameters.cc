#include "cli/inputs/spsa_parameters.h"

#include <algorithm>
#include <array>

#include "core/text/csv.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

// Where the separator is not a comma, a comma is a decimal point.
std::vector<std::string> SplitParameter(CsvSplitter& csv, std::string_view line, char separator) {
  std::vector<std::string> fields;
  for (const std::string_view field : csv.Split(line, separator)) {
    fields.emplace_back(field);
    if (fields.size() > 1) std::ranges::replace(fields.back(), ',', '.');
  }
  return fields;
}

ptrdiff_t CountNumbers(const std::vector<std::string>& fields) {
  return std::ranges::count_if(
      fields, [](const std::string& field) { return ParseNumber<double>(field).has_value(); });
}

// By the separator that gives the most numbers.
std::vector<std::string> ParameterFields(CsvSplitter& csv, std::string_view line) {
  line = line.substr(0, line.find(" #"));
  std::vector<std::string> best = SplitParameter(csv, line, ',');
  for (const char separator : {';', '|', '\t'}) {
    if (line.find(separator) == std::string_view::npos) continue;
    std::vector<std::string> fields = SplitParameter(csv, line, separator);
    if (CountNumbers(fields) > CountNumbers(best)) best = std::move(fields);
  }
  return best;
}

absl::StatusOr<v1::SpsaParameter> ParseParameter(const std::vector<std::string>& fields) {
  const std::string type = fields.size() == 7 ? Lower(fields[1]) : "";
  if (fields.size() != 6 && type != "int" && type != "float")
    return BadInput(
        "expected name,start,min,max,c_end,r_end, with an optional int or float after the name");
  if (fields[0].empty()) return BadInput("the parameter has no name");
  constexpr std::array<std::string_view, 5> kNames = {"start", "min", "max", "c_end", "r_end"};
  std::array<double, kNames.size()> numbers{};
  for (size_t i = 0; i < numbers.size(); ++i) {
    const std::string& text = fields[fields.size() - numbers.size() + i];
    const std::optional<double> number = ParseNumber<double>(text);
    if (!number) return BadInput("{} is {} but must be a number", kNames[i], Quote(text));
    numbers[i] = *number;
  }
  const auto [start, min, max, c_end, r_end] = numbers;
  if (start < min || start > max)
    return BadInput("start is {} but must lie between min {} and max {}", start, min, max);
  if (c_end <= 0 || r_end <= 0) return BadInput("c_end and r_end must be above 0");
  v1::SpsaParameter parameter;
  parameter.set_name(fields[0]);
  parameter.set_integer(type != "float");
  parameter.set_start(start);
  parameter.set_min(min);
  parameter.set_max(max);
  parameter.set_c_end(c_end);
  parameter.set_r_end(r_end);
  return parameter;
}

}  // namespace

absl::StatusOr<std::vector<v1::SpsaParameter>> ReadSpsaParameters(const std::string& path,
                                                                  std::vector<std::string>& notes) {
  SUMITO_ASSIGN_OR_RETURN(LineReader lines, LineReader::Open(path));
  std::vector<v1::SpsaParameter> parameters;
  CsvSplitter csv;
  lines.LimitTo(kMaxSettingsBytes);
  lines.SkipTitles(
      [&](std::string_view line) { return CountNumbers(ParameterFields(csv, line)) > 0; }, notes);
  while (const auto line = lines.Next()) {
    if (IsEmptyRow(*line)) continue;
    if (parameters.size() == 10'000)
      return BadInput("{}: there are more than the limit of 10000 parameters", lines.Where());
    SUMITO_ASSIGN_OR_RETURN(parameters.emplace_back(),
                            Within(lines.Where(), ParseParameter(ParameterFields(csv, *line))));
  }
  SUMITO_RETURN_IF_ERROR(lines.status());
  if (parameters.empty())
    return BadInput("{}: found no line of the form name,start,min,max,c_end,r_end", path);
  return parameters;
}

}  // namespace sumito
