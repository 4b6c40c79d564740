#include "coordinator/catalog/trees/stored_tree.h"

#include <algorithm>
#include <set>

#include "coordinator/catalog/jobs/stored_jobs.h"
#include "coordinator/catalog/trees/tree_pages.h"
#include "coordinator/stats/elo.h"
#include "coordinator/store/tree_table.h"
#include "core/rules/canonical.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

constexpr size_t kLongestLine = 10;

bool HasPlayouts(const TreeNode& node) { return node.wins + node.draws + node.losses > 0; }

// With `turned`, for the player who moved into the position.
v1::TreePosition::Playouts DescribePlayouts(const TreeNode& node, bool turned) {
  const int games = node.wins + node.draws + node.losses;
  v1::TreePosition::Playouts results;
  results.set_games(games);
  for (const auto& [shown, count] :
       {std::pair{results.mutable_win(), turned ? node.losses : node.wins},
        {results.mutable_draw(), node.draws},
        {results.mutable_loss(), turned ? node.wins : node.losses}}) {
    const double rate = static_cast<double>(count) / games;
    // Wilson's interval is centred a little nearer to a half than the rate is.
    const double centre = (count + kZ95 * kZ95 / 2) / (games + kZ95 * kZ95);
    const double margin = ShareMargin(rate, games);
    shown->set_rate(rate);
    shown->set_low(std::max(0.0, centre - margin));
    shown->set_high(std::min(1.0, centre + margin));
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

void StoredTree::AddPrincipalLine(Position position, TreeNode node, Line& line) const {
  for (std::set<uint64_t> seen; seen.size() < kLongestLine && seen.insert(node.key).second;) {
    position.clock = 0;
    const std::optional<Move> move = FindMoveTo(*variant_.rules, position, node.best);
    if (!move) break;
    line.Add(variant_.rules->FormatMove(*move, Notation::kAbaPro));
    variant_.rules->Play(position, *move);
    const std::optional<TreeNode> next =
        node.expanded ? FindTreeNode(database_, job_, node.best) : std::nullopt;
    if (!next) break;
    node = *next;
  }
}

std::optional<v1::TreePosition::Move> StoredTree::DescribeMove(const Position& position,
                                                               Move move) const {
  Position child = position;
  variant_.rules->Play(child, move);
  const std::optional<TreeNode> node = Find(child);
  if (!node) return std::nullopt;
  v1::TreePosition::Move shown;
  shown.set_move(variant_.rules->FormatMove(move, Notation::kAbaPro));
  shown.set_value(ValueFromChild(node->value));
  shown.set_size(node->size);
  shown.add_line(shown.move());
  AddPrincipalLine(child, *node, *shown.mutable_line());
  if (HasPlayouts(*node)) *shown.mutable_results() = DescribePlayouts(*node, /*turned=*/true);
  return shown;
}

absl::StatusOr<v1::TreePosition> StoredTree::Show(const v1::TreeRequest& request) const {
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
  v1::TreePosition shown;
  shown.set_name(name_);
  shown.set_game(std::string(rules.name()));
  shown.set_fen(rules.FormatPosition(position));
  shown.set_value(node->value);
  shown.set_score(node->score);
  shown.set_ply(node->ply);
  shown.set_size(node->size);
  AddPrincipalLine(position, *node, *shown.mutable_line());
  if (HasPlayouts(*node)) *shown.mutable_results() = DescribePlayouts(*node, /*turned=*/false);
  position.clock = 0;
  for (const Move move : rules.LegalMoves(position)) {
    if (auto entry = DescribeMove(position, move)) *shown.add_moves() = *std::move(entry);
  }
  std::ranges::stable_sort(
      *shown.mutable_moves(), std::greater<>(),
      [](const v1::TreePosition::Move& move) { return std::pair(move.value(), move.size()); });
  return shown;
}

}  // namespace sumito
