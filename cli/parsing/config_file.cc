#include "cli/parsing/config_file.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>

#include "core/text/line_reader.h"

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

std::string ValueIn(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\xc2\xa0";  // As pasted from a web page.
  while (text.starts_with(kNoBreakSpace)) text = Trim(text.substr(kNoBreakSpace.size()));
  if (const size_t close = text.empty() ? 0 : text.find(text[0], 1);
      close != std::string_view::npos && (text.starts_with('"') || text.starts_with('\''))) {
    return std::string(text.substr(1, close - 1));
  }
  return std::string(Trim(text.substr(0, text.find(" #"))));
}

std::string FlagNamed(std::string_view name) {
  std::string flag = "--" + Lower(Trim(name));
  std::ranges::replace(flag, '_', '-');
  return flag;
}

// In a number, a comma is a decimal point, unless it could be setting thousands apart.
std::string WithDecimalPoints(const CLI::Option& option, std::string value) {
  if (option.get_type_name() != "X" && option.get_type_name() != "BASE+INC" &&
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

// From each option's slot to its argument.
absl::StatusOr<std::map<std::string, std::string>> ReadConfig(const std::string& path,
                                                              const CLI::App& root,
                                                              const CLI::App& command,
                                                              std::vector<std::string>& notes) {
  SUMITO_ASSIGN_OR_RETURN(LineReader lines, LineReader::Open(path));
  std::map<std::string, std::string> options;
  const CLI::App* section = &root;
  int titles_allowed = 3;
  while (const auto line = lines.Next()) {
    if (line->empty() || line->starts_with('#') || line->starts_with(';')) continue;
    // A line that starts with an option's name is a mistake, and not a title.
    if (titles_allowed-- > 0 && line->find_first_of("=[") == std::string_view::npos &&
        !AnyCommandHas(root, FlagNamed(line->substr(0, line->find_first_of(" \t:"))))) {
      notes.push_back(lines.TitleNote());
      continue;
    }
    titles_allowed = 0;
    if (line->starts_with('[') && line->ends_with(']')) {
      section = &root;
      for (const std::string_view name : Split(line->substr(1, line->size() - 2), '.'))
        section = section != nullptr ? FindChild(*section, Lower(name)) : nullptr;
      if (section == nullptr)
        return BadInput("{}: {} is not a command", lines.Where(), Quote(*line));
      continue;
    }
    const size_t equals = line->find('=');
    if (equals == std::string_view::npos)
      return BadInput("{}: expected name = value but found {}; a comment starts with #",
                      lines.Where(), Quote(*line));
    const std::string flag = FlagNamed(line->substr(0, equals));
    if (!AnyCommandHas(*section, flag))
      return BadInput("{}: there is no option {}", lines.Where(), Quote(flag));
    const CLI::Option* option = command.get_option_no_throw(flag);
    if (option != nullptr &&
        (section == &root || section == &command || section == command.get_parent())) {
      options[SlotOf(flag)] =
          flag + "=" + WithDecimalPoints(*option, ValueIn(Trim(line->substr(equals + 1))));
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
  for (const auto& [slot, argument] : options)
    arguments.insert(std::ranges::find(arguments, "--"), argument);
  return absl::OkStatus();
}

}  // namespace sumito
