// Training data from recorded games.
#pragma once

#include <string_view>

#include "core/text/line_reader.h"
#include "eval/data/data_file.h"

namespace sumito {

// Whether a file's first line of content is a tag or a first move.
bool StartsPgn(std::string_view line);

// Each position gets its game's result, and no score. Games that are unfinished or forfeited are
// left out with a note, and one that cannot be read is a bad row.
absl::Status ReadPgnData(LineReader lines, const Rules& rules, DataNotes& notes,
                         const SampleSink& sink);

}  // namespace sumito
