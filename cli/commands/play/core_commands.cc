#include <unistd.h>

#include <chrono>
#include <iostream>

#include "cli/commands/commands.h"
#include "cli/inputs/local_engines.h"
#include "cli/output/table.h"
#include "core/games/games.h"
#include "core/perft/perft.h"
#include "eval/engines/bench.h"
#include "eval/engines/built_in.h"
#include "worker/uai/uai_server.h"

namespace sumito {
namespace {

CommandResult ListGames(bool json) {
  Json games = Json::array();
  Table table({"Game", "", "Layouts"});
  for (const Rules* rules : AllGames()) {
    const GameInfo& info = rules->info();
    std::vector<std::string> names;
    Json layouts = Json::array();
    for (const Layout& layout : info.layouts) {
      names.emplace_back(layout.name);
      layouts.push_back({{"name", layout.name}, {"fen", layout.fen}});
    }
    games.push_back({{"name", info.name},
                     {"summary", info.summary},
                     {"seats", info.seats},
                     {"sides", info.sides},
                     {"layouts", layouts}});
    for (size_t first = 0; first < names.size(); first += 4) {
      table.Add(
          {std::string(first == 0 ? info.name : ""), std::string(first == 0 ? info.summary : ""),
           Join(std::span(names).subspan(first, std::min<size_t>(4, names.size() - first)), " ")});
    }
  }
  json ? PrintJson({{"games", games}}) : Print(table);
  return kExitOk;
}

struct CoreCommand {
  GlobalOptions& global;
  GameOptions game;
  std::string engine = "default";
  uint32_t depth = 0;
  bool divide = false;
  bool speed = false;

  CommandResult CountMoves() const {
    SUMITO_ASSIGN_OR_RETURN(const SimdLevel level, ChooseSimdLevel());
    SUMITO_ASSIGN_OR_RETURN(const Variant variant, game.ToVariant());
    SUMITO_ASSIGN_OR_RETURN(const Position start, game.Start(variant));
    if (depth > kMaxPerftDepth) return BadInput("--depth is at most {}", kMaxPerftDepth);
    const Rules& rules = *variant.rules;
    const auto began = std::chrono::steady_clock::now();
    Json moves = Json::object();
    uint64_t nodes = divide && depth > 0 ? 0 : Perft(rules, start, static_cast<int>(depth), level);
    for (const Move move : divide&& depth > 0 ? rules.LegalMoves(start) : MoveList()) {
      Position child = start;
      rules.Play(child, move);
      const uint64_t count = Perft(rules, child, static_cast<int>(depth) - 1, level);
      moves[rules.FormatMove(move, game.notation)] = count;
      nodes += count;
    }
    const double seconds = std::max(
        1e-9, std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
    const auto nps = static_cast<uint64_t>(static_cast<double>(nodes) / seconds);
    if (global.json) {
      Json report = {{"nodes", nodes},
                     {"simd", SimdName(level)},
                     {"depth", depth},
                     {"seconds", seconds},
                     {"nps", nps}};
      if (divide) report["moves"] = moves;
      PrintJson(report);
      return kExitOk;
    }
    for (const auto& [move, count] : moves.items())
      fmt::print("{} {}\n", move, count.get<uint64_t>());
    fmt::print("{} nodes in {:.3f} s, {} a second ({})\n", nodes, seconds, Grouped(nps),
               SimdName(level));
    return kExitOk;
  }

  // The signature counts `material`'s nodes, so that it changes with the search and not with the
  // shipped weights.
  CommandResult Bench() {
    SUMITO_ASSIGN_OR_RETURN(const auto local, LocalEngines::Open(global.data));
    local->InferGame(engine, game.rules);
    SUMITO_ASSIGN_OR_RETURN(const Variant variant, game.ToVariant());
    if (speed) {
      const uint64_t nps = MeasureNodesPerSecond(local->level());
      global.json ? PrintJson({{"nps", nps}}) : fmt::print("{}\n", nps);
      return kExitOk;
    }
    if (depth > 30) return BadInput("--depth is at most 30");
    SUMITO_ASSIGN_OR_RETURN(const v1::Engine resolved, local->Resolve(engine, *variant.rules));
    if (!resolved.has_built_in() || resolved.built_in().kind() != v1::BuiltInEngine::SEARCH)
      return BadInput("bench needs a built-in engine that searches");
    SUMITO_ASSIGN_OR_RETURN(
        const SharedWeights weights,
        local->files().GetWeights(resolved.built_in().weights(), *variant.rules));
    SearchOptions options = DefaultSearchOptions(*variant.rules);
    SUMITO_RETURN_IF_ERROR(ApplySettings(resolved.built_in().options(), options));
    const BenchResult result = RunBench(weights, options, local->level(),
                                        depth > 0 ? static_cast<int>(depth) : 10, /*positions=*/40);
    const uint64_t signature = SearchSignature(local->level());
    const auto nps = static_cast<uint64_t>(static_cast<double>(result.nodes) / result.seconds);
    if (global.json) {
      PrintJson({{"signature", signature},
                 {"search_revision", kSearchRevision},
                 {"nodes", result.nodes},
                 {"seconds", result.seconds},
                 {"nps", nps},
                 {"simd", SimdName(local->level())}});
    } else {
      fmt::print("{} on {}: {} nodes, {} a second ({})\nSignature {}, search revision {}\n",
                 Printable(resolved.name()), variant.rules->name(), result.nodes, Grouped(nps),
                 SimdName(local->level()), signature, kSearchRevision);
    }
    return kExitOk;
  }

  CommandResult ServeUai() {
    SUMITO_ASSIGN_OR_RETURN(const auto local, LocalEngines::Open(global.data));
    local->InferGame(engine, game.rules);
    SUMITO_ASSIGN_OR_RETURN(const Variant variant, game.ToVariant());
    const auto load = [&](const Rules& rules) -> absl::StatusOr<UaiServer::LoadedEngine> {
      UaiServer::LoadedEngine loaded;
      SUMITO_ASSIGN_OR_RETURN(loaded.engine, local->Resolve(engine, rules));
      SUMITO_ASSIGN_OR_RETURN(loaded.weights,
                              local->files().GetWeights(loaded.engine.built_in().weights(), rules));
      if (loaded.engine.book().empty()) return loaded;
      SUMITO_ASSIGN_OR_RETURN(loaded.book, local->files().GetBook(loaded.engine.book()));
      return loaded;
    };
    UaiServer server(variant, load, local->level(), [](std::string_view lines) {
      std::fwrite(lines.data(), 1, lines.size(), stdout);
      std::fflush(stdout);
    });
    SUMITO_RETURN_IF_ERROR(server.Load());
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    for (std::string line; std::getline(std::cin, line) && server.Handle(line);) {
    }
    server.Finish();
    return kExitOk;
  }
};

}  // namespace

void AddCoreCommands(const Command& root, GlobalOptions& global) {
  const std::shared_ptr<CoreCommand> core(new CoreCommand{global});

  const Command games =
      root.Subcommand("games", "List the games and their layouts", "sumito games --json");
  global.AddJson(games);
  games.OnRun([&global] { return ListGames(global.json); });

  const Command perft =
      root.Subcommand("perft", "Count move sequences, to check and time the rules",
                      "sumito perft --game abalone --layout belgian-daisy --depth 5");
  perft.Number("--depth N", "Their length", core->depth).Required();
  perft.Flag("--divide", "Also count below each first move", core->divide);
  core->game.AddTo(perft);
  core->game.AddNotation(perft);
  global.AddJson(perft);
  perft.OnRun([core] { return core->CountMoves(); });

  const Command bench =
      root.Subcommand("bench", "Time the search, and print its node-count signature",
                      "sumito bench --game abalone");
  bench.Text("ENGINE", "Whose weights and options to time (default: default)", core->engine);
  bench.Text("--game NAME", "Default ataxx", *core->game.rules.mutable_game());
  bench.Number("--depth N", "Default 10", core->depth);
  bench.Flag("--speed", "Print only this machine's speed, for --scale-nps", core->speed);
  global.AddData(bench);
  global.AddJson(bench);
  bench.OnRun([core] { return core->Bench(); });

  const Command uai =
      root.Subcommand("uai", "Run a built-in engine as a UAI engine", "sumito uai default");
  uai.Text("ENGINE", "Which (default: default)", core->engine);
  uai.Text("--engine ENGINE", "The same", core->engine);
  uai.Text("--game NAME", "Until UAI_Variant changes it (default ataxx)",
           *core->game.rules.mutable_game());
  uai.Text("--blocked pass|stop|fill", "Until UAI_Blocked changes it",
           *core->game.rules.mutable_blocked());
  global.AddData(uai);
  uai.OnRun([core] { return core->ServeUai(); });
}

}  // namespace sumito
