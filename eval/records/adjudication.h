// Ending a game early. The worker decides, and the coordinator checks, with this one function.
#pragma once

#include <string_view>

#include "eval/records/records.h"

namespace sumito {

struct Ruling {
  Winners winners = 0;  // 0 plays on.
  std::string_view reason;
};

inline bool Adjudicates(const v1::Adjudication& rules) {
  return rules.score() > 0 || rules.material() > 0 || rules.plies() > 0 || rules.move_number() > 0;
}

// `scores` has 16 bits for each move played, or is empty.
Ruling Adjudicate(const v1::Adjudication& rules, const GameState& state, std::string_view scores);

}  // namespace sumito
