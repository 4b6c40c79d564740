#include "coordinator/catalog/trees/tree_export.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "coordinator/catalog/trees/publish/publish.h"
#include "core/records/pgn_writer.h"
#include "core/rules/canonical.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

// Values this close count as equally level, which leaves room to prefer variety.
constexpr int kLevelBand = 8;
constexpr uint64_t kMaxPublishedPositions = 20'000;

int ValueForFirst(const TreeNode& node) { return node.seat == 0 ? node.value : -node.value; }

// A shortest line from the root to each node.
class TreeLines {
 public:
  explicit TreeLines(const StoredTree& tree) : tree_(tree) {
    if (tree.has_version1_pages()) FindParents();
  }

  // 0 for the root.
  uint64_t ParentOf(const TreeNode& node) const {
    const auto found = version1_nodes_.find(node.key);
    return found != version1_nodes_.end() ? found->second.parent : node.parent;
  }

  GameState LineTo(const TreeNode& node) {
    const uint64_t key = ParentOf(node);
    const auto [known, added] = ancestors_.try_emplace(key);
    if (added) known->second = tree_.FindNode(key);
    const std::optional<TreeNode> parent = known->second;
    if (!parent || parent->ply >= node.ply) return {tree_.rules(), tree_.root(), /*max_plies=*/0};
    GameState state = LineTo(*parent);
    Position position = state.position();
    position.clock = 0;
    if (const std::optional<Move> move = FindMoveTo(state.rules(), position, node.key))
      state.Play(*move);
    return state;
  }

 private:
  struct Ancestry {
    uint16_t ply = 0;
    uint64_t parent = 0;
  };

  // Such a tree was grown in memory, and so fits there.
  void FindParents() {
    tree_.ForEachNode([&](const TreeNode& node) { version1_nodes_[node.key] = {node.ply}; });
    tree_.ForEachNode([&](const TreeNode& node) {
      if (node.size == 1 && !node.expanded) return;
      const Position position = node.ToPosition(tree_.root());
      for (const Move move : tree_.rules().LegalMoves(position)) {
        Position next = position;
        tree_.rules().Play(next, move);
        const auto child = version1_nodes_.find(CanonicalKey(tree_.rules(), next));
        if (child != version1_nodes_.end() && child->second.parent == 0 &&
            child->second.ply == node.ply + 1)
          child->second.parent = node.key;
      }
    });
  }

  const StoredTree& tree_;
  absl::flat_hash_map<uint64_t, Ancestry> version1_nodes_;
  absl::flat_hash_map<uint64_t, std::optional<TreeNode>> ancestors_;
};

void WriteJsonLine(const StoredTree& tree, const TreeNode& node,
                   absl::FunctionRef<void(std::string_view)> write) {
  const Rules& rules = tree.rules();
  const Position position = node.ToPosition(tree.root());
  const std::optional<Move> best = FindMoveTo(rules, position, node.best);
  write(fmt::format(
      R"({{"fen":"{}","ply":{},"value":{},"score":{},"size":{},"expanded":{},"best":{},"wins":{},"draws":{},"losses":{},"proven":{}}})"
      "\n",
      rules.FormatPosition(position), node.ply, node.value, node.score, node.size, node.expanded,
      best ? '"' + rules.FormatMove(*best, Notation::kAbaPro) + '"' : "null", node.wins, node.draws,
      node.losses, node.proof().HoldsAt(rules, 0) ? std::to_string(node.proven) : "null"));
}

// One pass for each ply puts them in order without holding them.
void WriteJsonLines(const StoredTree& tree, absl::FunctionRef<void(std::string_view)> write) {
  for (int ply = 0, deepest = 0; ply <= deepest; ++ply) {
    tree.ForEachNode([&](const TreeNode& node) {
      deepest = std::max<int>(deepest, node.ply);
      if (node.ply == ply) WriteJsonLine(tree, node, write);
    });
  }
}

// Takes a band's openings in turns, in which each parent gives one.
class OpeningBand {
 public:
  uint64_t qualifying = 0;
  uint64_t wanted = 0;

  bool is_full() const { return (turns_.empty() ? 0 : turns_[0].size()) >= wanted; }

  void Add(const TreeNode& node, uint64_t parent) {
    const uint32_t turn = siblings_[parent]++;
    turns_.resize(std::max<size_t>(turns_.size(), turn + 1));
    if (turns_[turn].size() < wanted) turns_[turn].push_back(node);
  }

  void AppendTo(std::vector<TreeNode>& openings) const {
    const size_t end = openings.size() + wanted;
    for (const std::vector<TreeNode>& turn : turns_)
      openings.insert(openings.end(), turn.begin(), turn.end());
    openings.resize(std::min(openings.size(), end));
  }

 private:
  absl::flat_hash_map<uint64_t, uint32_t> siblings_;
  std::vector<std::vector<TreeNode>> turns_;
};

// The nodes come in order of their hashed keys, which is as good as shuffled.
absl::StatusOr<std::vector<TreeNode>> ChooseOpenings(const StoredTree& tree, const TreeLines& lines,
                                                     const v1::TreeExportRequest& request) {
  const bool windowed = request.has_min_value() || request.has_max_value();
  std::vector<OpeningBand> bands((1 << 15) / kLevelBand + 1);
  const auto band_of = [&](const TreeNode& node) -> OpeningBand* {
    const int value = ValueForFirst(node);
    // A finished position has no best move.
    if (node.ply < request.min_ply() || (request.max_ply() > 0 && node.ply > request.max_ply()) ||
        node.best == 0 || (request.has_min_value() && value < request.min_value()) ||
        (request.has_max_value() && value > request.max_value())) {
      return nullptr;
    }
    return &bands[windowed ? 0 : std::abs(value) / kLevelBand];
  };
  uint64_t nodes = 0;
  tree.ForEachNode([&](const TreeNode& node) {
    ++nodes;
    if (OpeningBand* band = band_of(node)) ++band->qualifying;
  });
  uint64_t found = 0;
  for (OpeningBand& band : bands)
    found += band.wanted = std::min(band.qualifying, request.count() - found);
  if (found < request.count()) {
    return BadInput(
        "{} openings were asked for, but only {} of the {} positions in the tree {} qualify; widen "
        "--ply or --value, or grow the tree",
        request.count(), found, nodes, Quote(tree.name()));
  }
  tree.ForEachNode([&](const TreeNode& node) {
    if (OpeningBand* band = band_of(node); band != nullptr && !band->is_full())
      band->Add(node, lines.ParentOf(node));
  });
  std::vector<TreeNode> openings;
  for (const OpeningBand& band : bands) band.AppendTo(openings);
  return openings;
}

absl::Status WriteOpenings(const StoredTree& tree, const v1::TreeExportRequest& request,
                           absl::FunctionRef<void(std::string_view)> write) {
  TreeLines lines(tree);
  SUMITO_ASSIGN_OR_RETURN(const std::vector<TreeNode> openings,
                          ChooseOpenings(tree, lines, request));
  for (const TreeNode& node : openings) {
    const GameState line = lines.LineTo(node);
    write(request.format() == v1::TreeExportRequest::PGN
              ? FormatPgn(line,
                          {.event = tree.name(),
                           .tags = {{"Value", std::to_string(ValueForFirst(node))}}},
                          {})
              : line.rules().FormatPosition(line.position()) + '\n');
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ExportTree(const StoredTree& tree, const v1::TreeExportRequest& request,
                        absl::FunctionRef<void(std::string_view)> write) {
  using Request = v1::TreeExportRequest;
  const WalkOptions walk = {.count = request.count() > 0 ? request.count() : UINT64_MAX,
                            .max_ply = request.max_ply()};
  if (request.format() == Request::JSON_LINES) {
    WriteJsonLines(tree, write);
  } else if (request.format() == Request::CSV) {
    WriteTreeAsCsv(tree, walk, write);
  } else if (request.count() == 0) {
    return BadInput("--count must be at least 1");
  } else if (request.format() != Request::VARIATIONS && request.format() != Request::HTML) {
    return WriteOpenings(tree, request, write);
  } else if (request.count() > kMaxPublishedPositions) {
    return BadInput("main lines and pages hold at most {} positions", kMaxPublishedPositions);
  } else {
    write(request.format() == Request::HTML ? TreeAsPage(tree, walk)
                                            : TreeAsVariations(tree, walk));
  }
  return absl::OkStatus();
}

}  // namespace sumito
