#include <cstdlib>
#include <map>
#include <set>

#include "core/rules/canonical.h"
#include "tests/unit/study/brute_force.h"
#include "tests/unit/study/grown_trees.h"

namespace sumito {
namespace {

int SignOf(int value) { return std::clamp(value, -1, 1); }

std::unique_ptr<ExploreJob> GrowToTheEnd(const Position& root, bool exhaustive) {
  auto job = NewTree(TreeSpec("ataxx", GameNamed("ataxx").FormatPosition(root),
                              [&](v1::JobSpec& spec, v1::ExploreSpec& explore) {
                                spec.mutable_conditions()->mutable_rules()->set_blocked(
                                    std::string(BlockedRuleName(root.blocked_rule)));
                                exhaustive ? explore.set_exhaustive(true) : explore.set_solve(true);
                              }));
  GrowSynthetically(*job);
  return job;
}

// Every proof in the tree is right with no clock, and at the latest clock at which it claims to be.
// Adds the keys of those that it checks.
void CheckProofs(Job& job, const Position& root, BruteForce& truth, std::set<uint64_t>& checked) {
  const Rules& rules = GameNamed("ataxx");
  for (const TreeNode& node : NodesOf(job)) {
    if (!node.proof().exists()) continue;
    const std::string board = BruteForce::BoardOf(rules, node.ToPosition(root));
    truth.Add(board);
    ASSERT_EQ(SignOf(node.proven), truth.Result(board)) << board;
    ASSERT_EQ(SignOf(node.value), truth.Result(board)) << board;
    if (node.proven != 0) {
      ASSERT_GE(kWinScore - std::abs(node.proven), truth.Plies(board)) << board;
      if (job.spec().explore().exhaustive()) {
        ASSERT_EQ(kWinScore - std::abs(node.proven), truth.Plies(board)) << board;
      }
    }
    int clock = 99;
    while (clock >= 0 && !node.proof().HoldsAt(rules, clock)) --clock;
    ASSERT_GE(clock, 0) << board;
    ASSERT_EQ(SignOf(node.proven), truth.ResultWithClock(board, clock)) << board << clock;
    checked.insert(node.key);
  }
}

std::vector<Position> AllThreeByThree(BlockedRule rule) {
  const Rules& rules = GameNamed("ataxx");
  std::vector<Position> all;
  for (int code = 0; code < 2 * 19'683; ++code) {
    std::string fen;
    int rest = code;
    for (int cell = 0; cell < 9; ++cell, rest /= 3)
      (fen += "1xo"[rest % 3]) += cell % 9 == 2 || cell == 5 ? "/" : "";
    Position& position = all.emplace_back(*rules.ParsePosition(fen + (rest == 0 ? " x" : " o")));
    position.blocked_rule = rule;
  }
  std::ranges::stable_sort(all, {},
                           [](const Position& p) { return Count(p.pieces[0] | p.pieces[1]); });
  return all;
}

TEST(Proofs, AgreeWithBruteForceOnEveryThreeByThreePosition) {
  const Rules& rules = GameNamed("ataxx");
  const bool slow = std::getenv("SUMITO_SLOW_TESTS") != nullptr;
  for (const BlockedRule rule : {BlockedRule::kPass, BlockedRule::kStop, BlockedRule::kFill}) {
    if (rule != BlockedRule::kPass && !slow) continue;
    const std::vector<Position> all = AllThreeByThree(rule);
    BruteForce truth(rule);
    for (const Position& position : all) truth.Add(BruteForce::BoardOf(rules, position));
    truth.Solve();
    std::set<uint64_t> checked;
    size_t trees = 0;
    for (const Position& position : all) {
      const uint64_t key = CanonicalKey(rules, position);
      if (rules.Judge(position) != 0 || checked.contains(key)) continue;
      CheckProofs(*GrowToTheEnd(position, /*exhaustive=*/trees++ < 4), position, truth, checked);
      ASSERT_TRUE(checked.contains(key)) << rules.FormatPosition(position);
      if (HasFatalFailure()) return;
    }
  }
}

// Seven open cells, scattered over the 4x4 corner, with a stone of each side on them.
std::string RandomArena(Random& random) {
  std::string cells = "xo11111---------";
  for (size_t i = 1; i < cells.size(); ++i) std::swap(cells[i], cells[random.Below(i + 1)]);
  for (const size_t row : {12, 8, 4}) cells.insert(row, "/");
  return cells + " x";
}

// A few plies before the end of a game from `start`, at any clock.
Position RandomEndgame(const std::string& start, Random& random) {
  const Rules& rules = GameNamed("ataxx");
  Position position = *rules.ParsePosition(start);
  position.blocked_rule = static_cast<BlockedRule>(random.Below(3));
  const GameState game = RandomGame(rules, position, random);
  const size_t early = std::min<size_t>(game.moves().size(), 1 + random.Below(8));
  for (const Move move : game.moves().first(game.moves().size() - early))
    rules.Play(position, move);
  position.clock = random.Below(2) == 0 ? 0 : 96 + random.Below(4);
  return position;
}

TEST(Proofs, AgreeWithBruteForceOnRandomEndgames) {
  const Rules& rules = GameNamed("ataxx");
  const int wanted = std::getenv("SUMITO_SLOW_TESTS") != nullptr ? 1000 : 100;
  Random random(5);
  std::map<std::string, int> results;
  for (int solved = 0; solved < wanted;) {
    // Few endings on an open board are small enough to list, so those are given up on early.
    constexpr std::array kOpen = {"x2o/4/4/o2x x", "x3o/5/2-2/5/o3x x", "x5o/7/7/7/7/7/o5x x"};
    const bool open = solved % 4 == 0;
    const Position root =
        RandomEndgame(open ? kOpen[random.Below(3)] : RandomArena(random), random);
    if (rules.Judge(root) != 0 || Canonical(rules, root).pieces != root.pieces) continue;
    const std::string board = BruteForce::BoardOf(rules, root);
    BruteForce truth(root.blocked_rule);
    if (!truth.Add(board, open ? 200 : 5000)) continue;
    // A tree holds each position in whichever orientation is canonical.
    for (const Symmetry& symmetry : rules.grid().symmetries()) {
      if (Transform(symmetry, root.blocked) == root.blocked)
        truth.Add(BruteForce::BoardOf(rules, Transform(symmetry, root)));
    }
    truth.Solve();
    const auto job = GrowToTheEnd(root, /*exhaustive=*/false);
    std::set<uint64_t> checked;
    ASSERT_NO_FATAL_FAILURE(CheckProofs(*job, root, truth, checked));
    const v1::ExploreResult result = ResultOfTree(*job);
    const auto text = [&](int outcome) {
      return outcome == 0 ? "1/2-1/2" : (outcome > 0) == (root.seat == 0) ? "1-0" : "0-1";
    };
    ASSERT_EQ(result.solved_without_clock(), text(truth.Result(board))) << board;
    ASSERT_TRUE(result.has_solved() || root.clock > 0) << board;
    if (result.has_solved()) {
      ASSERT_EQ(result.solved(), text(truth.ResultWithClock(board, root.clock))) << board;
    }
    ++results[result.solved()];
    ++solved;
  }
  // Wins for each side, draws, and wins that the clock puts in doubt.
  EXPECT_EQ(results.size(), 4) << testing::PrintToString(results);
}

}  // namespace
}  // namespace sumito
