// Reading other engines' terms: CSV with a header, or LIBSVM's sparse form.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "eval/data/data_file.h"
#include "eval/fit/linear/row_set.h"

namespace sumito {

// `game` is empty if the file does not say.
using TermRowSink = std::function<absl::Status(float result, std::string_view game,
                                               std::span<const TermValue> values)>;

// `names` holds the terms of the files read so far, and gains this one's. A CSV file has a column
// `result` (or else its first is), may have one called `game`, and all the others are terms.
// Columns of text and a row of units are skipped with a note.
absl::Status ReadTermTable(const std::string& path, std::vector<std::string>& names,
                           DataNotes& notes, const TermRowSink& sink);

}  // namespace sumito
