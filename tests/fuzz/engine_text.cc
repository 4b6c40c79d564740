// UAI replies, and the files that set up engines and jobs.
#include <CLI/CLI.hpp>

#include "cli/inputs/cuteataxx_settings.h"
#include "cli/inputs/spsa_parameters.h"
#include "cli/parsing/config_file.h"
#include "core/text/strings.h"
#include "eval/cluster/join_file.h"
#include "tests/fuzz/fuzzing.h"
#include "worker/uai/protocol.h"

namespace sumito {
namespace {

bool FuzzUai(std::string_view input) {
  const Rules& rules = ChooseGame(input);
  std::vector<DeclaredOption> options;
  bool accepted = false;
  for (const std::string_view line : Split(input, '\n')) {
    if (const std::optional<DeclaredOption> option = ParseOptionLine(line)) {
      options = {*option};
      accepted = true;
    } else if (const std::optional<int16_t> score = ParseInfoScore(line)) {
      Require(std::abs(*score) <= kWinScore, "a score is in range");
      accepted = true;
    } else if (const std::optional<std::string_view> move = AfterCommand(line, "bestmove")) {
      accepted = rules.ParseMove(rules.DefaultStart(), *move).ok() || accepted;
    } else if (!options.empty()) {
      const auto command = FormatSetOption(options, options[0].name, line);
      Require(!command.ok() || std::ranges::count(*command, '\n') == 1, "an option is one line");
    }
  }
  return accepted;
}

std::vector<std::string> UaiSeeds() {
  return {Seed({0}, "option name Hash Size type spin default 1 min 1 max 64\n16\nuaiok"),
          Seed({0}, "option name Style type combo default a var a var b\nb\n"),
          Seed({0}, "info depth 3 score cp -20 pv g2\ninfo score mate 3\nbestmove g2"),
          Seed({4}, "info score 1.5 string x\nbestmove a1b2")};
}

bool FuzzConfig(const std::string& path, std::vector<std::string>& notes) {
  CLI::App root;
  CLI::App* sprt = root.add_subcommand("sprt");
  sprt->add_option("--elo1")->type_name("X");
  sprt->add_option("--game");
  root.add_subcommand("jobs")->add_subcommand("list")->add_option("--limit");
  std::vector<std::string> arguments = {"sprt", "--config", path};
  return ApplyConfigFile(root, arguments, notes).ok();
}

bool FuzzSettings(std::string_view input) {
  const size_t kind = Choose(input, 4);
  const MemoryFile file(input);
  std::vector<std::string> notes;
  if (kind == 0) return ReadSpsaParameters(file.path(), notes).ok();
  if (kind == 1) return ReadCuteataxxSettings(file.path()).ok();
  return kind == 2 ? FuzzConfig(file.path(), notes) : ReadJoinFile(file.path()).ok();
}

std::vector<std::string> SettingsSeeds() {
  return {Seed({0}, "Title\na,70,0,300,20,0.004\nb; float; 3; 1; 20; 2,5; 0,004 # c\n"),
          Seed({1}, R"({"games": 4, "tournament": "gauntlet", "timecontrol": {"time": 9, "inc": 1},
              "openings": {"shuffle": true}, "adjudicate": {"material": 9, "timeout_buffer": 5},
              "pgn": {"enabled": true, "event": "e"}, "options": {"Hash": 1},
              "sprt": {"enabled": true, "autostop": true, "elo1": 5, "confidence": 0.9},
              "engines": [{"builtin": "random", "timecontrol": {"ply": 2}},
                          {"name": "b", "path": "b", "arguments": "-x y", "options": {"a": "b"}}]})"),
          Seed({2}, "Title\ngame = \"abalone\" # c\n[sprt]\nelo1 = 2,5\n[jobs.list]\nlimit=1\n"),
          Seed({3}, R"({"version": 1, "address": "[::1]:7600", "token": ")" + std::string(64, 'a') +
                        "\"}")};
}

}  // namespace

constinit const FuzzedParser kUaiParser = {"uai", FuzzUai, UaiSeeds};
constinit const FuzzedParser kSettingsParser = {"settings", FuzzSettings, SettingsSeeds};

}  // namespace sumito
