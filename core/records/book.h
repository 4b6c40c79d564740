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
};

// One position a line, or games whose final positions are the openings. `defaults.rules` must be
// set.
absl::StatusOr<Book> ReadBook(const std::string& path, const RecordDefaults& defaults);

// Whether the first line of a file of positions is a heading and not a damaged position.
bool IsTitleLine(std::string_view line);

}  // namespace sumito
