// What APGN, the Abalone community's kind of PGN, says with its tags.
#pragma once

#include <string_view>

#include "core/records/pgn_reader.h"
#include "core/rules/rules.h"

namespace sumito {

// The game that APGN records.
const Rules& ApgnRules();

// Whether the tags are APGN's. Its Variant tag names a layout, but chess has a "standard" too.
bool IsApgn(const GameText& game);

// A layout by Sumito's name or APGN's. An error lists Sumito's names.
absl::StatusOr<Position> FindRecordedLayout(const Rules& rules, std::string_view name);

}  // namespace sumito
