#include <string>
#include <vector>

#include "coordinator/catalog/trees/publish/publish.h"
#include "core/rules/canonical.h"
#include "core/text/csv.h"

namespace sumito {
namespace {

// With a letter first, so that a spreadsheet does not take it for a number.
std::string KeyCell(uint64_t key) { return fmt::format("k{:016x}", key); }

std::string NumberCell(bool known, int64_t number) { return known ? std::to_string(number) : ""; }

}  // namespace

void WriteTreeAsCsv(const StoredTree& tree, const WalkOptions& options,
                    absl::FunctionRef<void(std::string_view)> write) {
  const Rules& rules = tree.rules();
  write(
      "key,fen,ply,move,next_key,next_fen,value,proof,engine,positions,games,wins,draws,losses\n");
  WalkTree(tree, options, [&](const WalkStop& stop) {
    const std::string key = KeyCell(CanonicalKey(rules, stop.position));
    const std::string fen = rules.FormatPosition(stop.position);
    for (const TreeMove& move : stop.moves) {
      if (move.twin_of != kNoMove) continue;
      const v1::TreePosition::Move shown = tree.DescribeMove(move);
      const PlayedMove& played = move.played;
      write(fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{},{}\n", key, CsvField(fen), stop.ply,
                        shown.move(), KeyCell(move.key), CsvField(rules.FormatPosition(move.child)),
                        NumberCell(shown.has_value(), shown.value()), shown.proof().text(),
                        CsvField(shown.engine()), shown.size(), played.games, played.wins,
                        played.draws, played.losses));
    }
  });
}

}  // namespace sumito
