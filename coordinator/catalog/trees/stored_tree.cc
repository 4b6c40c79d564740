#include "coordinator/catalog/trees/stored_tree.h"
#include <fmt/ranges.h>

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <set>
#include <tuple>

#include "coordinator/catalog/jobs/stored_jobs.h"
#include "coordinator/jobs/explore/analysts.h"
#include "coordinator/stats/elo.h"
#include "coordinator/store/tree_table.h"
#include "core/records/move_line.h"
#include "core/records/transcript.h"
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

v1::TreePosition::Proof DescribeProof(int value) {
  v1::TreePosition::Proof proof;
  proof.set_text("draws");
  if (value == 0) return proof;
  proof.set_outcome(value > 0 ? v1::TreePosition::Proof::win : v1::TreePosition::Proof::loss);
  proof.set_plies(kWinScore - std::abs(value));
  proof.set_text(fmt::format("{} in {}", value > 0 ? "wins" : "loses", (proof.plies() + 1) / 2));
  return proof;
}

// Twins have the same rank, and stay in the order of the rules.
void RankTreeMoves(std::vector<TreeMove>& moves) {
  for (TreeMove& move : moves) {
    const auto first = std::ranges::find(moves, move.key, &TreeMove::key);
    if (&*first == &move) continue;
    move.twin_of = first->move;
    first->played.Add(move.played);
  }
  for (TreeMove& move : moves)
    move.played = std::ranges::find(moves, move.key, &TreeMove::key)->played;
  std::ranges::stable_sort(moves, std::greater<>(), [](const TreeMove& move) {
    return move.node ? std::tuple(true, move.value(), move.node->size)
                     : std::tuple(false, 0, move.played.games);
  });
}

}  // namespace

PlayedMove TreeEntry::Total() const {
  PlayedMove total;
  for (const PlayedMove& move : played) total.Add(move);
  return total;
}

v1::TreePosition::Played DescribePlayed(const PlayedMove& played) {
  v1::TreePosition::Played shown;
  shown.set_games(played.games);
  shown.set_wins(played.wins);
  shown.set_draws(played.draws);
  shown.set_losses(played.losses);
  if (const uint32_t finished = played.wins + played.draws + played.losses; finished > 0)
    shown.set_score((played.wins + played.draws / 2.0) / finished);
  return shown;
}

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
  const std::string first_page = FindTreePage(database, job, 0);
  if (first_page.empty())
    return Error(absl::StatusCode::kNotFound, "the tree {} has no stored positions yet; see job {}",
                 Quote(name), job);
  tree.has_version1_pages_ = tree.Read(first_page).is_version1();
  for (int analyst = 0; analyst < stored.status.spec().engines_size(); ++analyst)
    tree.analysts_.push_back(DescribeAnalyst(stored.status.spec(), analyst));
  if (tree.analysts_.empty()) tree.analysts_.emplace_back();
  return tree;
}

TreePageReader StoredTree::Read(std::string_view page) const {
  const std::optional<TreePageReader> reader = TreePageReader::Of(page);
  if (!reader) database_.ReportDamage(fmt::format("a page of the tree of job {}", job_));
  return reader.value_or(TreePageReader());
}

TreeEntry StoredTree::Find(const Position& position) const {
  const uint64_t key = CanonicalKey(rules(), position);
  const std::string bytes = FindTreePage(database_, job_, key);
  const TreePageReader page = Read(bytes);
  TreeEntry entry = {page.Find(key)};
  for (size_t i = 0; i < page.move_count(); ++i) {
    if (page.move(i).key == key) entry.played.push_back(page.move(i));
  }
  return entry;
}

std::optional<TreeNode> StoredTree::FindNode(uint64_t key) const {
  return Read(FindTreePage(database_, job_, key)).Find(key);
}

void StoredTree::ForEachNode(absl::FunctionRef<void(const TreeNode&)> visit) const {
  ScanTreePages(database_, job_, [&](std::string_view bytes) {
    const TreePageReader page = Read(bytes);
    for (size_t i = 0; i < page.node_count(); ++i) visit(page.node(i));
  });
}

v1::MoveBook StoredTree::ToMoveBook() const {
  v1::MoveBook book;
  ForEachNode([&](const TreeNode& node) {
    if (!node.expanded) return;
    v1::MoveBook::Entry& entry = *book.add_entries();
    entry.set_key(node.key);
    entry.set_next(node.best);
    entry.set_score(node.value);
  });
  return book;
}

void StoredTree::AddPrincipalLine(Position position, TreeNode node, Line& line) const {
  for (std::set<uint64_t> seen; seen.size() < kLongestLine && seen.insert(node.key).second;) {
    position.clock = 0;
    const std::optional<Move> move = FindMoveTo(rules(), position, node.best);
    if (!move) break;
    line.Add(rules().FormatMove(*move, Notation::kAbaPro));
    rules().Play(position, *move);
    const std::optional<TreeNode> next = node.expanded ? FindNode(node.best) : std::nullopt;
    if (!next) break;
    node = *next;
  }
}

const std::string& StoredTree::AnalystOf(TreeNode node) const {
  for (std::set<uint64_t> seen;
       analysts_.size() > 1 && node.expanded && seen.insert(node.key).second;) {
    node = FindNode(node.best).value_or(node);
  }
  return analysts_[std::min<size_t>(node.analyst, analysts_.size() - 1)];
}

Proof StoredTree::ProofOf(const Position& position, const TreeNode& node) const {
  if (const Winners winners = rules().Judge(position); winners != 0)
    return {FinalScore(winners, position.seat)};
  return node.proof().HoldsAt(rules(), position.clock) ? node.proof() : Proof();
}

std::vector<TreeMove> StoredTree::MovesOf(const Position& position, const TreeEntry& entry) const {
  const MoveNamer namer(rules(), position);
  Position without_clock = position;
  without_clock.clock = 0;
  std::vector<TreeMove> moves;
  for (const Move legal : rules().LegalMoves(without_clock)) {
    TreeMove move = {.move = legal, .child = position};
    rules().Play(move.child, legal);
    if (!entry.played.empty()) {
      const auto played =
          std::ranges::find(entry.played, namer.NameOfMoveTo(move.child), &PlayedMove::move);
      if (played != entry.played.end()) move.played = *played;
    }
    move.games = move.played.games;
    if (!entry.node && move.games == 0) continue;
    move.key = CanonicalKey(rules(), move.child);
    move.node = FindNode(move.key);
    if (move.node || move.games > 0) moves.push_back(move);
  }
  RankTreeMoves(moves);
  return moves;
}

v1::TreePosition::Move StoredTree::DescribeMove(const TreeMove& move) const {
  v1::TreePosition::Move shown;
  shown.set_move(rules().FormatMove(move.move, Notation::kAbaPro));
  shown.set_games(move.games);
  if (move.played.games > 0) *shown.mutable_played() = DescribePlayed(move.played);
  if (move.twin_of != kNoMove)
    shown.set_twin_of(rules().FormatMove(move.twin_of, Notation::kAbaPro));
  if (!move.node) return shown;
  shown.set_value(move.value());
  shown.set_size(move.node->size);
  shown.set_engine(AnalystOf(*move.node));
  if (HasPlayouts(*move.node))
    *shown.mutable_results() = DescribePlayouts(*move.node, /*turned=*/true);
  if (const Proof proof = ProofOf(move.child, *move.node); proof.exists())
    *shown.mutable_proof() = DescribeProof(ValueFromChild(proof.value));
  return shown;
}

v1::TreePosition StoredTree::Describe(const Position& position, const TreeEntry& entry) const {
  v1::TreePosition shown;
  shown.set_name(name_);
  shown.set_game(std::string(rules().name()));
  shown.set_fen(rules().FormatPosition(position));
  if (const Winners winners = rules().Judge(position); winners != 0)
    shown.set_finished(std::string(ResultText(winners)));
  if (!entry.played.empty()) *shown.mutable_played() = DescribePlayed(entry.Total());
  if (!entry.node) return shown;
  const TreeNode& node = *entry.node;
  shown.set_value(node.value);
  shown.set_score(node.score);
  shown.set_ply(node.ply);
  shown.set_size(node.size);
  shown.set_engine(AnalystOf(node));
  if (HasPlayouts(node)) *shown.mutable_results() = DescribePlayouts(node, /*turned=*/false);
  if (const Proof proof = ProofOf(position, node); proof.exists())
    *shown.mutable_proof() = DescribeProof(proof.value);
  return shown;
}

absl::StatusOr<v1::TreePosition> StoredTree::Show(const v1::TreeRequest& request) const {
  SUMITO_ASSIGN_OR_RETURN(const Position start,
                          request.fen().empty() ? root_ : variant_.Parse(request.fen()));
  SUMITO_ASSIGN_OR_RETURN(
      const GameState line,
      PlayLine(rules(), start, fmt::format("{}", fmt::join(request.moves(), " "))));
  const Position& position = line.position();
  const TreeEntry entry = Find(position);
  if (!entry.exists() && line.ending() != Ending::kRules &&
      CanonicalKey(rules(), position) != CanonicalKey(rules(), root_)) {
    return Error(absl::StatusCode::kNotFound, "the position {} is not in the tree {}",
                 rules().FormatPosition(position), Quote(name_));
  }
  v1::TreePosition shown = Describe(position, entry);
  if (shown.has_finished()) return shown;
  if (entry.node) AddPrincipalLine(position, *entry.node, *shown.mutable_line());
  for (const TreeMove& move : MovesOf(position, entry)) {
    v1::TreePosition::Move& added = *shown.add_moves() = DescribeMove(move);
    added.add_line(added.move());
    if (move.node) AddPrincipalLine(move.child, *move.node, *added.mutable_line());
  }
  return shown;
}

}  // namespace sumito
