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
  if (const size_t close = text.empty() ? 0 : text.find(text[0], 1);
      close != std::string_view::npos && (text.starts_with('"') || text.starts_with('\''))) {
    return std::string(text.substr(1, close - 1));
  }
  return std::string(Trim(text.substr(0, text.find(" #"))));
}

// From each option's slot to its argument.
absl::StatusOr<std::map<std::string, std::string>> ReadConfig(const std::string& path,
                                                              const CLI::App& root,
                                                              const CLI::App& command) {
  SUMITO_ASSIGN_OR_RETURN(LineReader lines, LineReader::Open(path));
  std::map<std::string, std::string> options;
  const CLI::App* section = &root;
  while (const auto line = lines.Next()) {
    if (line->empty() || line->starts_with('#') || line->starts_with(';')) continue;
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
    std::string flag = "--" + Lower(Trim(line->substr(0, equals)));
    std::ranges::replace(flag, '_', '-');
    if (!AnyCommandHas(*section, flag))
      return BadInput("{}: there is no option {}", lines.Where(), Quote(flag));
    if ((section == &root || section == &command || section == command.get_parent()) &&
        command.get_option_no_throw(flag) != nullptr) {
      options[SlotOf(flag)] = flag + "=" + ValueIn(Trim(line->substr(equals + 1)));
    }
  }
  SUMITO_RETURN_IF_ERROR(lines.status());
  return options;
}

}  // namespace

absl::Status ApplyConfigFile(const CLI::App& root, std::vector<std::string>& arguments) {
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
  SUMITO_ASSIGN_OR_RETURN(auto options, ReadConfig(path, root, *command));
  for (const std::string& argument : arguments) options.erase(SlotOf(argument));
  for (const auto& [slot, argument] : options)
    arguments.insert(std::ranges::find(arguments, "--"), argument);
  return absl::OkStatus();
}

}  // namespace sumito
