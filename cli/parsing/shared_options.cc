#include "cli/parsing/shared_options.h"

#include <sys/mman.h>

#include <filesystem>

#include "cli/output/logging.h"
#include "core/games/games.h"
#include "core/records/apgn.h"
#include "eval/cluster/join_file.h"
#include "eval/records/limits.h"

namespace sumito {

void GlobalOptions::AddJson(const Command& command) {
  command.Flag("--json", "Print one JSON object", json);
}

void GlobalOptions::AddData(const Command& command) {
  command.Text("--data DIR", "The data directory (default $SUMITO_DATA, or ./sumito-data)", data);
}

void GlobalOptions::AddAll(const Command& command) {
  AddData(command);
  command.Option("--join FILE", "Use the coordinator that this join file names",
                 [this](const std::string& path) -> absl::Status {
                   join = path;
                   if (std::error_code ignored; !std::filesystem::is_other(path, ignored))
                     return absl::OkStatus();
                   // It is read again at each connection, so a pipe's is kept in memory.
                   SUMITO_ASSIGN_OR_RETURN(const v1::JoinFile file, ReadJoinFile(path));
                   join = fmt::format("/proc/self/fd/{}", memfd_create("join", MFD_CLOEXEC));
                   return WriteJoinFile(join, file);
                 });
  AddJson(command);
}

void GameOptions::AddTo(const Command& command) {
  command.Text("--game NAME", "One that `sumito games` lists (default ataxx)",
               *rules.mutable_game());
  command.Text("--layout NAME", "A named start position", layout);
  command.Text("--fen TEXT", "Any start position", fen);
  command.Text("--blocked pass|stop|fill", "When only the side to move is stuck (default pass)",
               *rules.mutable_blocked());
  command.Positive("--max-plies N",
                   "In Abalone, the ply at which the side ahead wins (default 400)", &rules,
                   &v1::RuleSet::set_max_plies);
}

void GameOptions::AddNotation(const Command& command) {
  command.Choice("--notation", {"abapro", "nacre", "playstrategy"},
                 "How Abalone's moves are spelt (default abapro)",
                 [this](int choice) { notation = static_cast<Notation>(choice); });
}

absl::StatusOr<Position> GameOptions::Start(const Variant& variant) const {
  if (!layout.empty() && !fen.empty()) return BadInput("give --layout or --fen, not both");
  if (layout.empty()) return variant.Parse(fen);
  SUMITO_ASSIGN_OR_RETURN(Position position, FindRecordedLayout(*variant.rules, layout));
  position.blocked_rule = variant.blocked_rule;
  return position;
}

absl::StatusOr<RecordDefaults> GameOptions::ToRecordDefaults() const {
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, ToVariant());
  RecordDefaults defaults = {.rules = rules.game().empty() ? nullptr : variant.rules,
                             .fen = fen,
                             .blocked_rule = variant.blocked_rule,
                             .notation = notation,
                             .layout = layout};
  absl::Status start = Start(variant).status();
  if (start.ok() && !fen.empty()) defaults.rules = variant.rules;
  if (start.ok()) return defaults;
  // Without --game, the start may be any game's.
  for (const Rules* other : rules.game().empty() ? AllGames() : std::span<const Rules* const>()) {
    if (fen.empty() && FindRecordedLayout(*other, layout).ok()) return defaults;
    defaults.rules = layout.empty() && other->ParsePosition(fen).ok() ? other : nullptr;
    if (defaults.rules != nullptr) return defaults;
  }
  return start;
}

void AddLimitOptions(const Command& command, v1::Limit& limit, const std::string& usual) {
  const auto add = [&](const std::string& key, const std::string& value, const std::string& help) {
    command.Option(fmt::format("--{} {}", key, value), help,
                   [&limit, key](const std::string& text) -> absl::Status {
                     // The options are read in the order in which they are declared.
                     if (key == "tc" && IsEndlessClock(text) && IsSet(limit) && !IsTimed(limit))
                       return absl::OkStatus();
                     if (IsSet(limit))
                       return BadInput("give only one of --nodes, --depth, --movetime and --tc");
                     SUMITO_ASSIGN_OR_RETURN(limit, ParseLimit(key, text));
                     return absl::OkStatus();
                   });
  };
  add("nodes", "N", fmt::format("Nodes for each move (the default limit is {})", usual));
  add("depth", "N", "Plies for each move");
  add("movetime", "MS", "Milliseconds for each move");
  add("tc", "CLOCK", "[MOVES/]TIME[+INCREMENT] in seconds, as in 8+0.08 or 40/1:30");
}

void AddLogOptions(const Command& command) {
  command.Choice("--log-level", {"debug", "info", "warning", "error"},
                 "The least that is logged (default info)",
                 [](int choice) { SetLogLevel(static_cast<LogLevel>(choice)); });
  command.Choice("--log-format", {"text", "json"}, "With json, one object to a line",
                 [](int choice) {
                   if (choice == 1) UseJsonLogs();
                 });
}

absl::StatusOr<double> ParseDuration(const std::string& text) {
  const size_t unit =
      text.empty() ? std::string::npos : std::string_view("smhd").find(Lower(text.back()));
  const double count =
      ParseNumber<double>(
          std::string_view(text).substr(0, text.size() - (unit == std::string::npos ? 0 : 1)))
          .value_or(0);
  if (count <= 0 || count > 1e7)
    return BadInput("{} is not a length of time such as 90s, 10m or 1.5h", Quote(text));
  return unit == std::string::npos ? count : count * std::array{1, 60, 3600, 86400}[unit];
}

}  // namespace sumito
