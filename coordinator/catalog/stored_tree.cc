#include "coordinator/catalog/stored_tree.h"

#include <algorithm>
#include <set>

#include "coordinator/store/job_table.h"
#include "coordinator/store/tree_table.h"
#include "core/rules/canonical.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

constexpr size_t kLongestLine = 10;

// With `turned`, for the player who moved into the position.
Json DescribePlayouts(const TreeNode& node, bool turned) {
  const int games = node.wins + node.draws + node.losses;
  if (games == 0) return nullptr;
  Json results = {{"games", games}};
  for (const auto& [name, count] : {std::pair{"win", turned ? node.losses : node.wins},
                                    {"draw", node.draws},
                                    {"loss", turned ? node.wins : node.losses}}) {
    const double rate = static_cast<double>(count) / games;
    // Wilson's interval is centred a little nearer to a half than the rate is.
    const double centre = (count + kZ95 * kZ95 / 2) / (games + kZ95 * kZ95);
    const double margin = ShareMargin(rate, games);
    results[name] = {{"rate", rate},
                     {"low", std::max(0.0, centre - margin)},
                     {"high", std::min(1.0, centre + margin)}};
  }
  return results;
}

}  // namespace

absl::StatusOr<StoredTree> StoredTree::Open(Database& database, const std::string& name) {
  const uint64_t job = FindTree(database, name);
  if (job == 0) {
    const std::vector<std::string> known = TreeNames(database);
    return Error(
        absl::StatusCode::kNotFound, "unknown tree {}; {}", Quote(name),
        known.empty() ? "`sumito explore` grows one" : "the trees are: " + Join(known, ", "));
  }
  SUMITO_ASSIGN_OR_RETURN(const StoredJob stored, LoadJob(database, job));
  SUMITO_ASSIGN_OR_RETURN(const Variant variant,
                          Variant::Of(stored.status.spec().conditions().rules()));
  SUMITO_ASSIGN_OR_RETURN(const Position root,
                          variant.Parse(stored.status.spec().openings().start()));
  StoredTree tree(database, name, job, variant, root);
  if (!tree.Find(root))
    return Error(absl::StatusCode::kNotFound, "the tree {} has no stored positions yet; see job {}",
                 Quote(name), job);
  return tree;
}

std::optional<TreeNode> StoredTree::Find(const Position& position) const {
  return FindTreeNode(database_, job_, CanonicalKey(*variant_.rules, position));
}

std::vector<TreeNode> StoredTree::Nodes() const { return LoadTree(database_, job_); }

v1::MoveBook StoredTree::ToMoveBook() const {
  v1::MoveBook book;
  for (const TreeNode& node : Nodes()) {
    if (!node.expanded) continue;
    v1::MoveBook::Entry& entry = *book.add_entries();
    entry.set_key(node.key);
    entry.set_next(node.best);
    entry.set_score(node.value);
  }
  return book;
}

Json StoredTree::PrincipalLine(Position position, TreeNode node) const {
  Json line = Json::array();
  for (std::set<uint64_t> seen; line.size() < kLongestLine && seen.insert(node.key).second;) {
    position.clock = 0;
    const std::optional<Move> move = FindMoveTo(*variant_.rules, position, node.best);
    if (!move) break;
    line.push_back(variant_.rules->FormatMove(*move, Notation::kAbaPro));
    variant_.rules->Play(position, *move);
    const std::optional<TreeNode> next =
        node.expanded ? FindTreeNode(database_, job_, node.best) : std::nullopt;
    if (!next) break;
    node = *next;
  }
  return line;
}

Json StoredTree::DescribeMove(const Position& position, Move move) const {
  Position child = position;
  variant_.rules->Play(child, move);
  const std::optional<TreeNode> node = Find(child);
  if (!node) return nullptr;
  const std::string text = variant_.rules->FormatMove(move, Notation::kAbaPro);
  Json line = PrincipalLine(child, *node);
  line.insert(line.begin(), text);
  return {{"move", text},
          {"value", ValueFromChild(node->value)},
          {"size", node->size},
          {"line", line},
          {"results", DescribePlayouts(*node, true)}};
}

absl::StatusOr<Json> StoredTree::Show(const v1::TreeRequest& request) const {
  const Rules& rules = *variant_.rules;
  SUMITO_ASSIGN_OR_RETURN(Position position,
                          request.fen().empty() ? root_ : variant_.Parse(request.fen()));
  for (int ply = 0; ply < request.moves_size(); ++ply) {
    SUMITO_ASSIGN_OR_RETURN(const Move move, Within(fmt::format("move {} of the line", ply + 1),
                                                    rules.ParseMove(position, request.moves(ply))));
    rules.Play(position, move);
  }
  const std::optional<TreeNode> node = Find(position);
  if (!node)
    return Error(absl::StatusCode::kNotFound, "the position {} is not in the tree {}",
                 rules.FormatPosition(position), Quote(name_));
  Json shown = {{"name", name_},
                {"game", rules.name()},
                {"fen", rules.FormatPosition(position)},
                {"value", node->value},
                {"score", node->score},
                {"ply", node->ply},
                {"size", node->size},
                {"line", PrincipalLine(position, *node)},
                {"results", DescribePlayouts(*node, false)}};
  position.clock = 0;
  std::vector<Json> moves;
  for (const Move move : rules.LegalMoves(position)) {
    if (Json entry = DescribeMove(position, move); !entry.is_null())
      moves.push_back(std::move(entry));
  }
  std::ranges::stable_sort(moves, std::greater<>(), [](const Json& move) {
    return std::pair(move["value"].get<int>(), move["size"].get<int>());
  });
  shown["moves"] = moves;
  return shown;
}

}  // namespace sumito
