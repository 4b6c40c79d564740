// Laying results out for a terminal or a spreadsheet.
#pragma once

#include <string>
#include <string_view>

#include "coordinator/jobs/results/document.h"
#include "coordinator/jobs/results/results.pb.h"

namespace sumito {

// Each line ends with a newline, and is Printable().
std::string FormatTable(const Table& table);
std::string FormatDocument(const Document& document);

// With any control code replaced, so that a name from a file cannot drive the terminal.
std::string Printable(std::string_view text);
// The same, but newlines stay.
std::string PrintableLines(std::string_view text);
// The columns that it takes on a terminal.
size_t DisplayWidth(std::string_view text);
// "42 s", "3:05" or "1:02:03".
std::string FormatSeconds(double seconds);

// A name that a spreadsheet would run as a formula starts with an apostrophe.
std::string RatingsAsCsv(const v1::RatingList& ratings);

}  // namespace sumito
