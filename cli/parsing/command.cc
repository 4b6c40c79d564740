#include "cli/parsing/command.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/output/table.h"
#include "cli/parsing/completion.h"
#include "cli/parsing/config_file.h"
#include "cli/parsing/output_files.h"

namespace sumito {

OptionHandle OptionHandle::Required() const { return OptionHandle(option_->required()); }

OptionHandle OptionHandle::Repeated() const {
  option_->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  if (option_->get_positional()) option_->expected(1, -1)->allow_extra_args();
  return *this;
}

Command Command::Subcommand(const std::string& name, const std::string& summary,
                            const std::string& example) const {
  CLI::App* app = app_->add_subcommand(name, summary);
  app_->require_subcommand(0, 1);
  app->group(summary.empty() ? "" : "Commands");
  app->footer("Example:\n  " + example);
  app->option_defaults()->group("Options");
  return {app, chosen_};
}

void Command::Group(const std::string& heading) const { app_->option_defaults()->group(heading); }

OptionHandle Command::Option(const std::string& usage, const std::string& help,
                             Parser parse) const {
  const size_t space = std::min(usage.find(' '), usage.size());
  const std::string name = usage.substr(0, space);
  const std::string type(Trim(usage.substr(space)));
  // An empty value, as from a variable that was never set, would read as if it were not given.
  const bool needs_value =
      type == "FILE" || type == "DIR" || name == "--fen" || name == "--layout" || name == "--game";
  const auto parse_all = [name, needs_value,
                          parse = std::move(parse)](const CLI::results_t& values) {
    for (const std::string& value : values) {
      if (needs_value && value.empty())
        throw CLI::ValidationError(name, "the value is empty; give one, or leave the option out");
      if (const absl::Status status = parse(value); !status.ok())
        throw CLI::ValidationError(name, MessageOf(status));
    }
    return true;
  };
  return OptionHandle(app_->add_option(name, parse_all, help)->type_name(type));
}

void Command::Flag(const std::string& name, const std::string& help,
                   const std::function<void()>& set) const {
  app_->add_flag_callback(name, set, help);
}

void Command::Flag(const std::string& name, const std::string& help, bool& target) const {
  Flag(name, help, [&target] { target = true; });
}

OptionHandle Command::Text(const std::string& usage, const std::string& help,
                           std::string& target) const {
  return Option(usage, help, [&target](const std::string& text) {
    target = text;
    return absl::OkStatus();
  });
}

OptionHandle Command::Texts(const std::string& usage, const std::string& help,
                            std::vector<std::string>& target) const {
  return Option(usage, help,
                [&target](const std::string& text) {
                  target.push_back(text);
                  return absl::OkStatus();
                })
      .Repeated();
}

OptionHandle Command::Choice(const std::string& flag, const std::vector<std::string>& choices,
                             const std::string& help, const std::function<void(int)>& set) const {
  return Option(flag + " " + Join(choices, "|"), help, [choices, set](const std::string& text) {
    const auto found = std::ranges::find(choices, Lower(text));
    if (found == choices.end())
      return BadInput("{} is not one of {}", Quote(text), Join(choices, ", "));
    set(static_cast<int>(found - choices.begin()));
    return absl::OkStatus();
  });
}

void Command::OnRun(const std::function<CommandResult()>& run) const {
  app_->callback([chosen = chosen_, run] {
    if (!*chosen) *chosen = run;  // A subcommand's comes before its parent's.
  });
}

CommandResult RunCommandLine(std::vector<std::string> arguments,
                             const std::function<void(const Command&)>& declare) {
  CLI::App app("Sumito: self-play, tuning and testing for Ataxx and Abalone engines.", "sumito");
  app.get_formatter()->column_width(30);
  app.set_version_flag("--version", "sumito " SUMITO_VERSION);
  app.add_option("--config",
                 "Read options from a file of `name = value` lines, with [command] sections")
      ->type_name("FILE");
  app.footer("Example:\n  sumito train --budget 2m\n\nEach command has its own --help.");
  std::function<CommandResult()> chosen;
  const Command root(&app, &chosen);
  declare(root);
  root.Subcommand("completion", "Print a bash completion script", "source <(sumito completion)")
      .OnRun([&app] {
        fmt::print("{}", BashCompletion(app));
        return kExitOk;
      });
  ProtectInputsAndStores();
  std::vector<std::string> notes;
  SUMITO_RETURN_IF_ERROR(ApplyConfigFile(app, arguments, notes));
  for (const std::string& note : notes) Note(note);
  std::ranges::reverse(arguments);
  const auto deepest = [&app] {
    const CLI::App* last = &app;
    while (!last->get_subcommands().empty()) last = last->get_subcommands().front();
    return last;
  };
  try {
    app.parse(arguments);
  } catch (const CLI::Success& success) {
    app.exit(success);
    return kExitOk;
  } catch (const CLI::ParseError& error) {
    return BadInput("{}\nRun with --help to see the {}.", error.what(),
                    deepest() == &app ? "commands" : "options");
  }
  if (!chosen) return BadInput("a command is needed\n\n{}", Trim(app.help()));
  SUMITO_RETURN_IF_ERROR(PrepareOutputFiles(*deepest()));
  return chosen();
}

}  // namespace sumito
