#include "coordinator/catalog/trees/tree_export.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "core/records/pgn_writer.h"
#include "core/rules/canonical.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

// Values this close count as equally level, which leaves room to prefer variety.
constexpr int kLevelBand = 8;

int ValueForFirst(const TreeNode& node) { return node.seat == 0 ? node.value : -node.value; }

// A shortest line from the root to each node.
class TreeLines {
 public:
  explicit TreeLines(const StoredTree& tree) : tree_(tree), nodes_(tree.Nodes()) {
    if (std::ranges::none_of(nodes_, &TreeNode::parent)) FindParents();
  }

  const std::vector<TreeNode>& nodes() const { return nodes_; }

  // Null for the root.
  const TreeNode* ParentOf(const TreeNode& node) const {
    const bool known = node.parent > 0 && node.parent <= nodes_.size();
    return known && nodes_[node.parent - 1].ply < node.ply ? &nodes_[node.parent - 1] : nullptr;
  }

  GameState LineTo(const TreeNode& node) const {
    const TreeNode* parent = ParentOf(node);
    if (parent == nullptr) return {*tree_.variant().rules, tree_.root(), /*max_plies=*/0};
    GameState state = LineTo(*parent);
    Position position = state.position();
    position.clock = 0;
    if (const std::optional<Move> move = FindMoveTo(state.rules(), position, node.key))
      state.Play(*move);
    return state;
  }

 private:
  // For a snapshot that does not hold them.
  void FindParents() {
    const Rules& rules = *tree_.variant().rules;
    absl::flat_hash_map<uint64_t, TreeNode*> by_key;
    by_key.reserve(nodes_.size());
    for (TreeNode& node : nodes_) by_key[node.key] = &node;
    for (uint32_t index = 0; index < nodes_.size(); ++index) {
      const TreeNode& node = nodes_[index];
      if (node.size == 1 && !node.expanded) continue;
      const Position position = node.ToPosition(tree_.root());
      for (const Move move : rules.LegalMoves(position)) {
        Position next = position;
        rules.Play(next, move);
        const auto child = by_key.find(CanonicalKey(rules, next));
        if (child != by_key.end() && child->second->parent == 0 &&
            child->second->ply == node.ply + 1)
          child->second->parent = index + 1;
      }
    }
  }

  const StoredTree& tree_;
  std::vector<TreeNode> nodes_;
};

void WriteJsonLines(const StoredTree& tree, absl::FunctionRef<void(std::string_view)> write) {
  const Rules& rules = *tree.variant().rules;
  std::vector<TreeNode> nodes = tree.Nodes();
  std::ranges::stable_sort(nodes, {}, &TreeNode::ply);
  for (const TreeNode& node : nodes) {
    const Position position = node.ToPosition(tree.root());
    const std::optional<Move> best = FindMoveTo(rules, position, node.best);
    write(fmt::format(
        R"({{"fen":"{}","ply":{},"value":{},"score":{},"size":{},"expanded":{},"best":{},"wins":{},"draws":{},"losses":{}}})"
        "\n",
        rules.FormatPosition(position), node.ply, node.value, node.score, node.size, node.expanded,
        best ? '"' + rules.FormatMove(*best, Notation::kAbaPro) + '"' : "null", node.wins,
        node.draws, node.losses));
  }
}

// The best request.count() of them, or all if there are fewer.
std::vector<const TreeNode*> RankOpenings(const StoredTree& tree, const TreeLines& lines,
                                          const v1::TreeExportRequest& request) {
  const bool windowed = request.has_min_value() || request.has_max_value();
  // The nodes are in order of their hashed keys, which is as good as shuffled.
  std::vector<std::vector<const TreeNode*>> bands(windowed ? 1 : (1 << 15) / kLevelBand + 1);
  for (const TreeNode& node : lines.nodes()) {
    const int value = ValueForFirst(node);
    if (node.ply < request.min_ply() || (request.max_ply() > 0 && node.ply > request.max_ply()) ||
        node.best == 0 || (request.has_min_value() && value < request.min_value()) ||
        (request.has_max_value() && value > request.max_value())) {
      continue;
    }
    bands[windowed ? 0 : std::abs(value) / kLevelBand].push_back(&node);
  }
  std::vector<const TreeNode*> openings;
  for (const std::vector<const TreeNode*>& band : bands) {
    absl::flat_hash_map<uint32_t, uint32_t> siblings;
    std::vector<std::vector<const TreeNode*>> rounds;
    for (const TreeNode* node : band) {
      if (openings.size() + (rounds.empty() ? 0 : rounds[0].size()) == request.count()) break;
      if (tree.variant().rules->Judge(node->ToPosition(tree.root())) != 0) continue;
      const uint32_t round = siblings[node->parent]++;
      rounds.resize(std::max<size_t>(rounds.size(), round + 1));
      rounds[round].push_back(node);
    }
    for (const std::vector<const TreeNode*>& round : rounds)
      openings.insert(openings.end(), round.begin(), round.end());
    if (openings.size() >= request.count()) break;
  }
  return openings;
}

}  // namespace

absl::Status ExportTree(const StoredTree& tree, const v1::TreeExportRequest& request,
                        absl::FunctionRef<void(std::string_view)> write) {
  if (request.format() == v1::TreeExportRequest::JSON_LINES) {
    WriteJsonLines(tree, write);
    return absl::OkStatus();
  }
  const TreeLines lines(tree);
  const std::vector<const TreeNode*> openings = RankOpenings(tree, lines, request);
  if (request.count() == 0) return BadInput("--count must be at least 1");
  if (openings.size() < request.count()) {
    return BadInput(
        "{} openings were asked for, but only {} of the {} positions in the tree {} qualify; widen "
        "--ply or --value, or grow the tree",
        request.count(), openings.size(), lines.nodes().size(), Quote(tree.name()));
  }
  for (const TreeNode* node : std::span(openings).first(request.count())) {
    const GameState line = lines.LineTo(*node);
    write(request.format() == v1::TreeExportRequest::PGN
              ? FormatPgn(line,
                          {.event = tree.name(),
                           .tags = {{"Value", std::to_string(ValueForFirst(*node))}}},
                          {})
              : line.rules().FormatPosition(line.position()) + '\n');
  }
  return absl::OkStatus();
}

}  // namespace sumito
