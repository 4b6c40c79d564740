// Reading opening books.
#pragma once

#include <string>
#include <vector>

#include "core/records/transcript.h"

namespace sumito {

inline constexpr size_t kMaxBookOpenings = 2'000'000;

struct Book {
  // Distinct and unfinished, in the file's order.
  std::vector<Position> openings;
  // What was left out, for the user to see.
  std::vector<std::string> notes;
  // By opening, as FormatOpening() writes it, where its moves are known. It may be short.
  std::vector<std::string> lines;
};

// A position, and the moves that led to it if they are known.
struct Opening {
  Position position;
  Position start;
  std::vector<Move> moves;
};

// "FEN", or "FEN moves g2 a2" as in UAI.
std::string FormatOpening(const Rules& rules, const Opening& opening);
absl::StatusOr<Opening> ParseOpening(const Rules& rules, BlockedRule blocked_rule,
                                     std::string_view text, size_t max_plies = SIZE_MAX);

// One opening to a line, in that form.
std::string FormatBook(const Rules& rules, const Book& book);

// One opening a line, or games whose final positions are the openings. A game that will not do is
// skipped with a note. `defaults.rules` must be set.
absl::StatusOr<Book> ReadBook(const std::string& path, const RecordDefaults& defaults);

// Whether the first line of a file of positions is a heading and not a damaged position.
bool IsTitleLine(std::string_view line);

}  // namespace sumito
