#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_replace.h"
#include "coordinator/catalog/trees/publish/publish.h"
#include "coordinator/catalog/trees/tree_review.h"
#include "coordinator/jobs/analyse/lines.h"
#include "coordinator/report/json.h"
#include "core/records/transcript.h"

namespace sumito {
namespace {

// The data that page/explorer.js describes.
class ExplorerData {
 public:
  explicit ExplorerData(const StoredTree& tree) : tree_(tree), rules_(tree.rules()) {
    for (const std::vector<int>& row : rules_.grid().rows())
      cells_.insert(cells_.end(), row.begin(), row.end());
  }

  void Add(const WalkStop& stop) {
    indexes_[rules_.Hash(stop.position)] = stop.index;
    const v1::TreePosition shown = tree_.Describe(stop.position, stop.entry);
    Json moves = Json::array();
    std::vector<uint64_t>& children = children_.emplace_back();
    for (const TreeMove& move : stop.moves) {
      if (move.twin_of != kNoMove) continue;
      moves.push_back(MoveRow(stop, move));
      children.push_back(rules_.Hash(move.child));
    }
    positions_.push_back({{"fen", shown.fen()},
                          {"value", ValueText(shown)},
                          {"engine", shown.engine()},
                          {"size", shown.size()},
                          {"games", shown.played().games()},
                          {"moves", std::move(moves)}});
  }

  Json Finish() {
    for (size_t stop = 0; stop < children_.size(); ++stop) {
      for (size_t i = 0; i < children_[stop].size(); ++i) {
        const auto next = indexes_.find(children_[stop][i]);
        positions_[stop]["moves"][i].push_back(next != indexes_.end() ? Json(next->second)
                                                                      : Json());
      }
    }
    Json cells = Json::array();
    for (const int cell : cells_) {
      const Point point = rules_.grid().PointOf(cell);
      cells.push_back({rules_.grid().Name(cell), point.row, point.column});
    }
    return {{"name", tree_.name()},
            {"game", tree_.variant().Describe()},
            {"hexagonal", rules_.grid().hexagonal()},
            {"cells", std::move(cells)},
            {"board", Board(tree_.root())},
            {"seat", tree_.root().seat},
            {"review", ToJson(FindDisagreements(tree_, {}))},
            {"positions", std::move(positions_)}};
  }

 private:
  // `shown` is a position or a move.
  static std::string ValueText(const auto& shown) {
    if (shown.has_proof()) return shown.proof().text() + ", proven";
    return shown.has_value() ? DescribeScore(shown.value()) : "";
  }

  std::string Board(const Position& position) const {
    std::string marks;
    for (const int cell : cells_)
      marks += (position.blocked & Bit(cell)) != 0 ? '-' : ".xo"[SeatOn(position, cell) + 1];
    return marks;
  }

  Json MoveRow(const WalkStop& stop, const TreeMove& move) const {
    const v1::TreePosition::Move shown = tree_.DescribeMove(move);
    const std::string before = Board(stop.position);
    const std::string after = Board(move.child);
    std::string changes;
    for (size_t i = 0; i < after.size(); ++i) {
      if (before[i] != after[i]) changes += fmt::format("{}{}", i, after[i]);
    }
    Json twins = Json::array();
    for (const TreeMove& other : stop.moves) {
      if (other.twin_of == move.move)
        twins.push_back(rules_.FormatMove(other.move, Notation::kAbaPro));
    }
    const Winners winners = rules_.Judge(move.child);
    return {shown.move(),
            std::move(twins),
            winners != 0 ? fmt::format("finished, {}", ResultText(winners)) : ValueText(shown),
            shown.size(),
            move.played.games,
            shown.played().has_score() ? Json(std::lround(100 * shown.played().score())) : Json(),
            changes};
  }

  const StoredTree& tree_;
  const Rules& rules_;
  std::vector<int> cells_;
  Json positions_ = Json::array();
  // Positions by hash, and for each stop those that its moves lead to.
  absl::flat_hash_map<uint64_t, size_t> indexes_;
  std::vector<std::vector<uint64_t>> children_;
};

}  // namespace

// The page knows no symmetries, so it has a position once for each orientation that it is met in.
std::string TreeAsPage(const StoredTree& tree, WalkOptions options) {
  options.merge_images = false;
  ExplorerData data(tree);
  WalkTree(tree, options, [&](const WalkStop& stop) { data.Add(stop); });
  // Nothing in the data can then end its element.
  const std::string json = absl::StrReplaceAll(DumpJson(data.Finish()), {{"<", "\\u003c"}});
  return absl::StrReplaceAll(std::string(ExplorerAsset("explorer.html")),
                             {{"/*STYLE*/", std::string(ExplorerAsset("explorer.css"))},
                              {"/*SCRIPT*/", std::string(ExplorerAsset("explorer.js"))},
                              {"/*DATA*/", json}});
}

}  // namespace sumito
