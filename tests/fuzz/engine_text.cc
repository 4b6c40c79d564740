// UAI replies and requests, and the files that set up engines and jobs.
#include <CLI/CLI.hpp>

#include "cli/inputs/cuteataxx_settings.h"
#include "cli/inputs/spsa_parameters.h"
#include "cli/parsing/config_file.h"
#include "core/text/strings.h"
#include "eval/cluster/join_file.h"
#include "tests/fuzz/fuzzing.h"
#include "worker/uai/uai_server.h"

namespace sumito {
namespace {

bool FuzzUai(std::string_view input) {
  const Rules& rules = ChooseGame(input);
  std::vector<DeclaredOption> options;
  bool accepted = false;
  const GameState state(rules, rules.DefaultStart());
  for (const std::string_view line : Split(input, '\n')) {
    const ProtocolLine words(line);
    if (const std::optional<DeclaredOption> option = ParseOptionLine(words)) {
      options = {*option};
      accepted = true;
    } else if (const std::optional<int16_t> score = ParseInfoScore(words)) {
      Require(std::abs(*score) <= kWinScore, "a score is in range");
      accepted = true;
    } else if (words[0] == "bestmove") {
      accepted = ParseBestMove(words, state, Dialect::kUci).ok() || accepted;
    } else if (!options.empty()) {
      v1::Setting setting;
      setting.set_name(options[0].name);
      setting.set_value(std::string(line));
      const auto command = FormatSetOption(options, setting);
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

// The engine does not search, so no limit can make an input slow.
bool FuzzUaiServer(std::string_view input) {
  const auto load = [](const Rules&) {
    UaiServer::LoadedEngine greedy;
    greedy.engine.mutable_built_in()->set_kind(v1::BuiltInEngine::GREEDY);
    return greedy;
  };
  std::string said;
  UaiServer server({.rules = &ChooseGame(input)}, load, SimdLevel::kScalar,
                   [&](std::string_view lines) { said += lines; });
  Require(server.Load().ok(), "the engine loads");
  int unanswered = 0;
  for (const std::string_view line : Split(input, '\n')) {
    const std::string_view command = ProtocolLine(line)[0];
    unanswered += command == "go" || command == "isready" || command == "uai" ? 1 : 0;
    if (!server.Handle(line)) break;
  }
  server.Finish();
  for (const std::string_view line : Split(said, '\n')) {
    const std::string_view word = ProtocolLine(line)[0];
    unanswered -= word == "bestmove" || word == "readyok" || word == "uaiok" ? 1 : 0;
  }
  Require(unanswered == 0, "each request is answered once");
  Require(ToUtf8(said) == said, "the answers are text");
  return said.find("info string error") == std::string::npos;
}

std::vector<std::string> UaiServerSeeds() {
  return {Seed({0},
               "uai\nisready\nuainewgame\nposition startpos moves g2\ngo nodes 5\n"
               "position\tstartpos  moves g2 a2\ngo btime 9 wtime 9 binc 1 movestogo 3\nquit"),
          Seed({0},
               "setoption name UAI_Blocked value fill\nsetoption name Hash value 4\n"
               "position fen x5o/7/7/7/7/7/o5x o 0 1\ngo infinite\nisready\nstop"),
          Seed({0},
               "setoption name UAI_Variant value abalone\nsetoption name UAI_MaxPlies value 2\n"
               "position startpos moves a1b2 i5h5\ngo depth 2\ngo movetime 1")};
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
constinit const FuzzedParser kUaiServerParser = {"uai-server", FuzzUaiServer, UaiServerSeeds};
constinit const FuzzedParser kSettingsParser = {"settings", FuzzSettings, SettingsSeeds};

}  // namespace sumito
