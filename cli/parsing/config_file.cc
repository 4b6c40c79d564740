#include "cli/parsing/config_file.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>
#include <sstream>

#include "core/text/line_reader.h"
#include "eval/records/limits.h"

namespace sumito {
namespace {

const CLI::App* FindChild(const CLI::App& app, std::string_view name) {
  const auto found =
      app.get_subcommands([&](const CLI::App* child) { return child->get_name() == name; });
  return found.empty() ? nullptr : found.front();
}

bool AnyCommandHas(const CLI::App& app, const std::string& flag) {
  return app.get_option_no_throw(flag) != nullptr ||
         !app.get_subcommands([&](const CLI::App* child) { return AnyCommandHas(*child, flag); })
              .empty();
}

// The four limits count as one option.
std::string SlotOf(std::string_view flag) {
  flag = flag.substr(0, flag.find('='));
  return flag == "--nodes" || flag == "--depth" || flag == "--movetime" || flag == "--tc"
             ? "limit"
             : std::string(flag);
}

// A comment starts at a # after a space and after any quoted value. CLI11 would start one at any #.
std::string WithoutComment(std::string_view line) {
  const size_t value = line.find_first_not_of(" \t", line.find('=') + 1);
  const bool quoted =
      value != std::string_view::npos && (line[value] == '"' || line[value] == '\'');
  const size_t close = quoted ? line.find(line[value], value + 1) : std::string_view::npos;
  if (close == std::string_view::npos) return std::string(line.substr(0, line.find(" #")));
  // Between double quotes, newer releases of CLI11 would take a backslash for an escape.
  std::string text(line.substr(0, close + 1));
  text[value] = text[close] = '\'';
  return text;
}

// CLI11's reader knows no line numbers, so it is given a line at a time. The item's `parents` are
// the commands that a section or a dotted name gives.
std::optional<CLI::ConfigItem> ParseConfigLine(std::string_view line) {
  CLI::ConfigBase format;
  // No option takes a list from a file, so commas and spaces are part of a value.
  format.comment('\0')->arrayBounds('\1', '\2');
  std::istringstream text(WithoutComment(line));
  std::vector<CLI::ConfigItem> items;
  try {
    items = format.from_config(text);
  } catch (const std::exception&) {
    return std::nullopt;
  }
  if (items.empty()) return std::nullopt;
  return std::move(*std::ranges::max_element(
      items, {}, [](const CLI::ConfigItem& item) { return item.parents.size(); }));
}

std::string FlagNamed(std::string_view name) {
  std::string flag = "--" + Lower(Trim(name));
  std::ranges::replace(flag, '_', '-');
  return flag;
}

// In a number, a comma is a decimal point, unless it could be setting thousands apart.
std::string WithDecimalPoints(const CLI::Option& option, std::string value) {
  if (option.get_type_name() != "X" && option.get_type_name() != "CLOCK" &&
      option.get_type_name() != "TIME") {
    return value;
  }
  for (size_t at = 1; at < value.size(); ++at) {
    const size_t end = std::min(value.find_first_not_of("0123456789", at + 1), value.size());
    const bool after_zero = value[at - 1] == '0' && (at == 1 || !IsDigit(value[at - 2]));
    if (value[at] == ',' && (end - at != 4 || after_zero)) value[at] = '.';
  }
  return value;
}

// From each option's slot to its flag and value.
using ConfigOptions = std::map<std::string, std::pair<std::string, std::string>>;

absl::StatusOr<ConfigOptions> ReadConfig(const std::string& path, const CLI::App& root,
                                         const CLI::App& command, std::vector<std::string>& notes) {
  SUMITO_ASSIGN_OR_RETURN(LineReader lines, LineReader::Open(path));
  lines.LimitTo(kMaxSettingsBytes);
  // A line that starts with an option's name is a mistake, and not a title.
  lines.SkipTitles(
      [&](std::string_view line) {
        return line.starts_with(';') || line.find_first_of("=[") != std::string_view::npos ||
               AnyCommandHas(root, FlagNamed(line.substr(0, line.find_first_of(" \t:"))));
      },
      notes);
  ConfigOptions options;
  const CLI::App* section = &root;
  while (const auto line = lines.Next()) {
    if (IsEmptyRow(*line) || line->starts_with(';')) continue;
    const std::optional<CLI::ConfigItem> item = ParseConfigLine(*line);
    const bool heading = item && line->starts_with('[') && item->inputs.empty();
    if (!item || (!heading && line->find('=') == std::string_view::npos))
      return BadInput("{}: expected name = value but found {}; a comment starts with #",
                      lines.Where(), Quote(*line));
    const CLI::App* owner = heading ? &root : section;
    for (const std::string& name : item->parents) {
      owner = FindChild(*owner, Lower(Trim(name)));
      if (owner == nullptr) return BadInput("{}: {} is not a command", lines.Where(), Quote(name));
    }
    if (heading) {
      section = owner;
      continue;
    }
    const std::string flag = FlagNamed(item->name);
    const CLI::Option* option = command.get_option_no_throw(flag);
    if (option != nullptr &&
        (owner == &root || owner == &command || owner == command.get_parent())) {
      const std::string value = WithDecimalPoints(*option, Join(item->inputs, ","));
      // `tc = inf` goes with another limit, and does not replace it.
      if (flag != "--tc" || !IsEndlessClock(value) || !options.contains(SlotOf(flag)))
        options[SlotOf(flag)] = {flag, value};
    } else if (!AnyCommandHas(*owner, flag)) {
      return BadInput("{}: there is no option {}", lines.Where(), Quote(flag));
    }
  }
  SUMITO_RETURN_IF_ERROR(lines.status());
  return options;
}

}  // namespace

absl::Status ApplyConfigFile(const CLI::App& root, std::vector<std::string>& arguments,
                             std::vector<std::string>& notes) {
  const auto flag = std::ranges::find(arguments, "--config", SlotOf);
  if (flag == arguments.end()) return absl::OkStatus();
  const bool joined = flag->starts_with("--config=");
  if (!joined && flag + 1 == arguments.end()) return BadInput("--config needs a file");
  const std::string path = joined ? flag->substr(9) : *(flag + 1);
  arguments.erase(flag, flag + (joined ? 1 : 2));
  const CLI::App* command = &root;
  for (const std::string& argument : arguments) {
    if (const CLI::App* child = FindChild(*command, argument)) command = child;
  }
  SUMITO_ASSIGN_OR_RETURN(auto options, ReadConfig(path, root, *command, notes));
  for (const std::string& argument : arguments) options.erase(SlotOf(argument));
  for (const auto& [slot, option] : options) {
    const auto& [name, value] = option;
    const auto end = std::ranges::find(arguments, "--");
    // After "--name=" CLI11 would take the next argument as the value.
    value.empty() ? arguments.insert(end, {name, ""})
                  : arguments.insert(end, fmt::format("{}={}", name, value));
  }
  return absl::OkStatus();
}

}  // namespace sumito
