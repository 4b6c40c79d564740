// Declaring commands and their options. It keeps CLI11, which is slow to compile, to one file.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "core/status/status.h"
#include "core/text/strings.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace sumito {

enum ExitStatus : uint8_t {
  kExitOk = 0,
  kExitNegative = 1,
  kExitBadInput = 2,
  kExitFailed = 3,
  kExitInconclusive = 4,
  kExitInterrupted = 130
};

using CommandResult = absl::StatusOr<ExitStatus>;

class OptionHandle {
 public:
  explicit OptionHandle(CLI::Option* option) : option_(option) {}

  OptionHandle Required() const;
  // A flag may be given again, and a positional takes all that are left.
  OptionHandle Repeated() const;

 private:
  CLI::Option* option_;
};

class Command {
 public:
  using Parser = std::function<absl::Status(const std::string&)>;

  Command(CLI::App* app, std::function<CommandResult()>* chosen) : app_(app), chosen_(chosen) {}

  // An empty summary hides the command.
  Command Subcommand(const std::string& name, const std::string& summary,
                     const std::string& example) const;
  // The options that follow are listed under this heading.
  void Group(const std::string& heading) const;

  // `usage` is "--flag VALUE", or a positional's name.
  OptionHandle Option(const std::string& usage, const std::string& help, Parser parse) const;
  void Flag(const std::string& name, const std::string& help,
            const std::function<void()>& set) const;
  void Flag(const std::string& name, const std::string& help, bool& target) const;
  OptionHandle Text(const std::string& usage, const std::string& help, std::string& target) const;
  OptionHandle Texts(const std::string& usage, const std::string& help,
                     std::vector<std::string>& target) const;

  template <typename T>
  OptionHandle Number(const std::string& usage, const std::string& help, T& target) const {
    return NumberWith<T>(usage, help, [&target](T value) { target = value; });
  }

  // Sets a message's field.
  template <typename Message, typename T>
  OptionHandle Number(const std::string& usage, const std::string& help, Message* message,
                      void (Message::*set)(T)) const {
    return NumberWith<T>(usage, help, [message, set](T value) { (message->*set)(value); });
  }

  // The same, for a field in which 0 means the default, and so cannot be asked for.
  template <typename Message, typename T>
  OptionHandle Positive(const std::string& usage, const std::string& help, Message* message,
                        void (Message::*set)(T)) const {
    return Option(usage, help, [message, set](const std::string& text) {
      const T value = ParseNumber<T>(text).value_or(0);
      (message->*set)(value);
      return value > 0 ? absl::OkStatus()
                       : BadInput("{} is not a {}number above 0", Quote(text),
                                  std::is_integral_v<T> ? "whole " : "");
    });
  }

  // Calls `set` with the index of the choice.
  OptionHandle Choice(const std::string& flag, const std::vector<std::string>& choices,
                      const std::string& help, const std::function<void(int)>& set) const;

  // What to do if this is the command that was asked for.
  void OnRun(const std::function<CommandResult()>& run) const;

 private:
  template <typename T>
  OptionHandle NumberWith(const std::string& usage, const std::string& help,
                          std::function<void(T)> set) const {
    return Option(usage, help, [set = std::move(set)](const std::string& text) {
      const std::optional<T> value = ParseNumber<T>(text);
      if (value) set(*value);
      return value ? absl::OkStatus()
                   : BadInput("{} is not a {}", Quote(text),
                              std::is_integral_v<T> ? "whole number in range" : "number");
    });
  }

  CLI::App* app_;
  std::function<CommandResult()>* chosen_;
};

// Parses the arguments, with any --config file, against what `declare` adds, and runs the command.
CommandResult RunCommandLine(std::vector<std::string> arguments,
                             const std::function<void(const Command&)>& declare);

}  // namespace sumito
