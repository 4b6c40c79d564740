// The text of UAI, as engines really write it.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/strings.h"
#include "worker/players/player.h"

namespace sumito {

// Fairy-Stockfish plays Ataxx through chess's UCI, in which the first player is White.
enum class Dialect : uint8_t { kUai, kUci };

// One line of the protocol: words between runs of spaces and tabs. It refers to the line's text.
class ProtocolLine {
 public:
  explicit ProtocolLine(std::string_view line) : words_(Words(line)) {}

  size_t size() const { return words_.size(); }
  // Empty past the end. The command is word 0.
  std::string_view operator[](size_t i) const { return i < size() ? words_[i] : ""; }
  // The index of the first of `keywords` at or after `from`, or size().
  size_t Find(std::initializer_list<std::string_view> keywords, size_t from = 1) const;
  // The words from `begin` up to `end`, with one space between them.
  std::string Text(size_t begin, size_t end = SIZE_MAX) const;

 private:
  std::vector<std::string_view> words_;
};

struct DeclaredOption {
  std::string name;
  std::string type;
  std::string default_value;
  std::optional<double> min;
  std::optional<double> max;
  std::vector<std::string> choices;
};

// Nothing unless the line declares an option.
std::optional<DeclaredOption> ParseOptionLine(const ProtocolLine& line);

// In any letter case. Null if there is none.
const DeclaredOption* FindOption(std::span<const DeclaredOption> declared, std::string_view name);

// The `setoption` line, with the name as the engine spells it. An error says what the engine takes.
absl::StatusOr<std::string> FormatSetOption(std::span<const DeclaredOption> declared,
                                            const v1::Setting& setting);

// The score in an `info` line, if it is exact and of the best move.
std::optional<int16_t> ParseInfoScore(const ProtocolLine& line);

// Takes an exact score of any rank, with as much of its line as is legal, in place of the one that
// `lines` has for the same move.
void NoteInfoLine(const ProtocolLine& line, const GameState& state, Dialect dialect,
                  std::vector<SearchLine>& lines);

// The move in a `bestmove` line, if it is legal.
absl::StatusOr<Move> ParseBestMove(const ProtocolLine& line, const GameState& state,
                                   Dialect dialect);

// The `position` and `go` lines.
std::string FormatRequest(const Turn& turn, Dialect dialect = Dialect::kUai);

}  // namespace sumito
