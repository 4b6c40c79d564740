#include "core/records/move_line.h"

#include <algorithm>

#include "core/records/transcript.h"
#include "core/text/strings.h"

namespace sumito {

absl::StatusOr<Move> ParseTypedMove(const Rules& rules, const Position& position,
                                    std::string_view text) {
  absl::StatusOr<Move> move = rules.ParseMove(position, text);
  if (move.ok()) return move;
  if (const Winners winners = rules.Judge(position); winners != 0)
    return BadInput("{}, which finished {}", MessageOf(move.status()), ResultText(winners));
  std::vector<std::string> legal;
  for (const Move other : rules.LegalMoves(position))
    legal.push_back(rules.FormatMove(other, Notation::kAbaPro));
  std::ranges::sort(legal);
  return BadInput("{}; the legal moves are: {}", MessageOf(move.status()), Join(legal, " "));
}

absl::StatusOr<GameState> PlayLine(const Rules& rules, const Position& start,
                                   std::string_view line) {
  std::string spaced(line);
  std::ranges::replace(spaced, ',', ' ');
  GameState state(rules, start, /*max_plies=*/0);
  for (std::string_view word : Words(spaced)) {
    if (IsDigit(word[0])) word.remove_prefix(word.rfind('.') + 1);
    if (word.empty()) continue;
    const size_t ply = state.moves().size() + 1;
    SUMITO_RETURN_IF_ERROR(CheckRecordedPlies(ply));
    SUMITO_ASSIGN_OR_RETURN(const Move move, Within(fmt::format("ply {} of the line", ply),
                                                    ParseTypedMove(rules, state.position(), word)));
    state.Play(move);
  }
  return state;
}

std::string FormatLine(const Rules& rules, std::span<const Move> moves) {
  std::string text;
  for (const Move move : moves)
    text.append(text.empty() ? "" : " ").append(rules.FormatMove(move, Notation::kAbaPro));
  return text;
}

std::string FormatNumberedLine(const Rules& rules, Position position, std::span<const Move> moves,
                               Notation notation) {
  std::string text;
  for (const Move move : moves) {
    const bool numbered = position.seat == 0 || text.empty();
    if (!text.empty()) text += ' ';
    if (numbered)
      text += fmt::format("{}{} ", position.move_number, position.seat == 0 ? "." : "...");
    text += rules.FormatMove(move, notation);
    rules.Play(position, move);
  }
  return text;
}

}  // namespace sumito
