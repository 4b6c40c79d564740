// What the parts of an explanation share: a game as they see it, and their rows' tests.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "coordinator/jobs/results/explanation.pb.h"
#include "coordinator/stats/choosing/groups.h"
#include "eval/records/records.h"

namespace sumito {

struct SeenGame {
  const v1::GameRecord* record = nullptr;
  uint64_t number = 0;  // From 1.
  int side = 0;         // That of the engine which is being explained.
  // Before each move, and at the end.
  std::vector<Position> positions;
  std::vector<uint8_t> movers;  // The side that played each move.

  const v1::Outcome& outcome() const { return record->outcome(); }
  double score() const { return static_cast<double>(outcome().points(side)) / kGamePoints; }
};

// A row that may be beyond chance. It is marked, and its finding listed, if the correction for all
// the rows leaves it so.
struct Suspicion {
  double chance = 1;
  std::function<void()> mark;
  v1::Explanation::Finding finding;
};

inline void Suspect(std::string_view table, auto& row, double chance, std::string text,
                    std::vector<Suspicion>& suspicions) {
  Suspicion& added = suspicions.emplace_back(Suspicion{chance, [&row] { row.set_marked(true); }});
  added.finding.set_table(std::string(table));
  added.finding.set_name(row.name());
  added.finding.set_text(std::move(text));
}

inline void SetInterval(const Estimate& estimate, auto& row) {
  row.set_low(estimate.low);
  row.set_high(estimate.high);
}

// Keeps the numbers of the first few games.
inline void NoteExample(uint64_t game, auto& row) {
  if (row.losses_size() < 5) row.add_losses(game);
}

}  // namespace sumito
