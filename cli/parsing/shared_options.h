// The options that many commands have.
#pragma once

#include <optional>
#include <string>

#include "cli/parsing/command.h"
#include "core/records/pgn_writer.h"
#include "core/records/transcript.h"
#include "eval/records/records.h"

namespace sumito {

// Where the state is, and how to print. These may come before the command's name or after it.
struct GlobalOptions {
  std::string data;
  std::string join;
  bool json = false;
  std::string command_line;  // As a shell would take it.

  void AddJson(const Command& command);
  void AddData(const Command& command);
  // --data, --join and --json.
  void AddAll(const Command& command);
};

struct GameOptions {
  v1::RuleSet rules;
  std::string layout;
  std::string fen;
  Notation notation = Notation::kAbaPro;

  void AddTo(const Command& command);
  void AddNotation(const Command& command);

  absl::StatusOr<Variant> ToVariant() const { return Variant::Of(rules); }
  // From --fen or --layout, or else the game's first layout.
  absl::StatusOr<Position> Start(const Variant& variant) const;
  bool HasStart() const { return !layout.empty() || !fen.empty(); }
  // For reading records. The game is left open unless it was named.
  absl::StatusOr<RecordDefaults> ToRecordDefaults() const;
};

// --nodes, --depth, --movetime and --tc, of which one may be given.
void AddLimitOptions(const Command& command, v1::Limit& limit, const std::string& usual);

// --log-level and --log-format, which take effect at once.
void AddLogOptions(const Command& command);

// "90", "90s", "10m" or "1.5h".
absl::StatusOr<double> ParseDuration(const std::string& text);

}  // namespace sumito
