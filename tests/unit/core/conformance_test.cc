// The suite that every game passes.
#include <map>
#include <set>

#include "core/games/game_types.h"
#include "core/perft/perft.h"
#include "core/records/pgn_writer.h"
#include "core/records/transcript.h"
#include "core/rules/canonical.h"
#include "core/rules/self_play_start.h"
#include "tests/unit/core/plain_rules.h"
#include "tests/unit/support.h"

namespace sumito {
namespace {

class Conformance : public testing::TestWithParam<const Rules*> {
 protected:
  const Rules& rules_ = *GetParam();

  std::vector<Position> Children(const Position& position) const {
    std::vector<Position> children;
    for (const Move move : rules_.LegalMoves(position))
      rules_.Play(children.emplace_back(position), move);
    return children;
  }

  uint64_t SlowPerft(const Position& position, int depth) const {
    if (depth == 1) return rules_.LegalMoves(position).size();
    uint64_t nodes = 0;
    for (const Position& child : Children(position)) nodes += SlowPerft(child, depth - 1);
    return nodes;
  }

  static std::vector<Position> Sorted(std::vector<Position> positions) {
    std::ranges::sort(positions, {}, [](const Position& p) { return p.pieces; });
    return positions;
  }
};

TEST_P(Conformance, FastRulesAgreeWithPlainOnes) {
  const PlainRules plain(rules_);
  for (const Position& position : RandomPositions(rules_, rules_.info().can_repeat ? 8 : 24)) {
    ASSERT_EQ(rules_.Judge(position), plain.Judge(position)) << rules_.FormatPosition(position);
    ASSERT_TRUE(Sorted(Children(position)) == Sorted(plain.Children(position)))
        << rules_.FormatPosition(position);
  }
}

TEST_P(Conformance, OnlyGeneratedMovesAreLegal) {
  for (const Position& position : RandomPositions(rules_, 2)) {
    const MoveList moves = rules_.LegalMoves(position);
    if (moves.empty()) continue;
    int legal = 0;
    for (int code = 0; code < 5000; ++code) legal += rules_.IsLegal(position, code) ? 1 : 0;
    ASSERT_EQ(legal, moves.size()) << rules_.FormatPosition(position);
    ASSERT_FALSE(rules_.IsLegal(position, 0xffff));
    for (const Move move : moves) ASSERT_TRUE(rules_.IsLegal(position, move));
    ASSERT_TRUE(rules_.IsLegal(position, rules_.GreedyMove(position)));
  }
}

TEST_P(Conformance, StepsShowWhereTheMoversPiecesGo) {
  const Grid& grid = rules_.grid();
  for (const Position& before : RandomPositions(rules_, 1)) {
    for (const Move move : rules_.LegalMoves(before)) {
      Position after = before;
      rules_.Play(after, move);
      const std::vector<MoveStep> steps = rules_.StepsOf(before, move);
      ASSERT_EQ(steps.empty(), move == kPass);
      for (const MoveStep& step : steps) {
        ASSERT_EQ(SeatOn(before, *grid.CellAt(step.from)), step.kind == "clone" ? -1 : step.seat);
        const std::optional<int> to = grid.CellAt(step.to);
        ASSERT_EQ(to ? SeatOn(after, *to) : -1, step.kind == "eject" ? -1 : step.seat);
      }
    }
  }
}

TEST_P(Conformance, WhatItStatesIsWhatItDoes) {
  const GameInfo& info = rules_.info();
  EXPECT_EQ(info.can_repeat,
            WithGame(rules_, []<typename G>(std::type_identity<G>) { return CanRepeat<G>; }));
  bool spellings_differ = false;
  for (const Move move : rules_.LegalMoves(rules_.DefaultStart())) {
    spellings_differ |=
        rules_.FormatMove(move, Notation::kAbaPro) != rules_.FormatMove(move, Notation::kNacre);
  }
  EXPECT_EQ(info.has_notations, spellings_differ);
  Random random(1);
  std::set<uint32_t> plies;
  std::set<std::string_view> layouts;
  for (int i = 0; i < 2000; ++i) {
    plies.insert(DrawSelfPlayPlies(info, random));
    layouts.insert(DrawSelfPlayLayout(info, random).name);
  }
  const OpeningDefaults& openings = info.openings;
  EXPECT_EQ(*plies.begin(), openings.min_self_play_rounds * openings.plies_per_round);
  EXPECT_EQ(*plies.rbegin() + 1, (openings.max_self_play_rounds + 1) * openings.plies_per_round);
  EXPECT_EQ(layouts.size(), openings.all_layouts ? info.layouts.size() : 1);
}

TEST_P(Conformance, EverySimdLevelCountsAlike) {
  const std::vector<Position> positions = RandomPositions(rules_, 6);
  for (size_t i = 0; i < positions.size(); ++i) {
    // Those near the end of a game have the passes and the finished positions.
    if (i % 61 != 0 && rules_.Judge(positions[std::min(i + 2, positions.size() - 1)]) == 0)
      continue;
    const uint64_t nodes = SlowPerft(positions[i], 3);
    for (const SimdLevel level : SupportedSimdLevels())
      ASSERT_EQ(Perft(rules_, positions[i], 3, level), nodes)
          << rules_.FormatPosition(positions[i]);
  }
}

TEST_P(Conformance, TextRoundTrips) {
  for (const Layout& layout : rules_.info().layouts)
    EXPECT_EQ(rules_.FormatPosition(*rules_.FindLayout(layout.name)), layout.fen);
  for (const Position& position : RandomPositions(rules_, 1)) {
    ASSERT_TRUE(*rules_.ParsePosition(rules_.FormatPosition(position)) == position);
    for (const Notation notation : {Notation::kAbaPro, Notation::kNacre, Notation::kPlayStrategy}) {
      for (const Move move : rules_.LegalMoves(position))
        ASSERT_EQ(rules_.ParseMove(position, rules_.FormatMove(move, notation), notation)
                      .value_or(kNoMove),
                  move);
    }
  }
}

TEST_P(Conformance, SymmetriesKeepTheRules) {
  EXPECT_EQ(rules_.grid().symmetries().size(), rules_.grid().hexagonal() ? 12 : 8);
  for (const Position& position : RandomPositions(rules_, 1)) {
    for (const Symmetry& symmetry : rules_.grid().symmetries()) {
      const Position image = Transform(symmetry, position);
      std::vector<Position> children = Children(position);
      for (Position& child : children) child = Transform(symmetry, child);
      ASSERT_TRUE(Sorted(Children(image)) == Sorted(children));
      ASSERT_EQ(CanonicalKey(rules_, image) == CanonicalKey(rules_, position),
                image.blocked == position.blocked);
    }
  }
}

TEST_P(Conformance, HashesTellPositionsApartButIgnoreCounters) {
  std::map<uint64_t, Position> seen;
  for (Position position : RandomPositions(rules_, 40)) {
    const uint64_t hash = rules_.Hash(position);
    position.clock = position.move_number = 0;
    position.blocked_rule = BlockedRule::kPass;
    ASSERT_EQ(rules_.Hash(position), hash);
    ASSERT_TRUE(seen.try_emplace(hash, position).first->second == position);
  }
}

TEST_P(Conformance, ALineStopsAtAnIllegalMoveOrTheEnd) {
  Random random(8);
  for (int i = 0; i < 6; ++i) {
    const GameState game = RandomGame(rules_, rules_.DefaultStart(), random);
    std::vector<Move> moves(game.moves().begin(), game.moves().end());
    moves.push_back(kPass);
    GameState whole(rules_, rules_.DefaultStart());
    EXPECT_EQ(whole.PlayLine(moves), game.moves().size());
    EXPECT_TRUE(whole.position() == game.position());
    EXPECT_EQ(whole.winners(), game.winners());

    const size_t spoilt = random.Below(game.moves().size());
    moves[spoilt] = kNoMove;
    GameState part(rules_, rules_.DefaultStart());
    EXPECT_EQ(part.PlayLine(moves), spoilt);
    EXPECT_FALSE(part.over());
    part.PlayLine(std::span(game.moves()).subspan(spoilt));
    EXPECT_TRUE(part.position() == game.position());
    EXPECT_TRUE(std::ranges::equal(part.moves(), game.moves()));
  }
}

TEST_P(Conformance, GamesEndAndSurvivePgn) {
  const TempFolder folder;
  Random random(7);
  for (int i = 0; i < 6; ++i) {
    const GameState game = RandomGame(rules_, rules_.DefaultStart(), random);
    ASSERT_NE(game.winners(), 0);
    const std::string name = "a \"quoted\\\" {name}]";
    PgnReader reader(*LineReader::Open(folder.Write(
        "g.pgn",
        FormatPgn(game, {.players = {name}, .winners = game.winners(), .last_comment = "} 0-1"},
                  {static_cast<Notation>(i % 3)}))));
    GameText text;
    ASSERT_TRUE(reader.Next(text));
    EXPECT_EQ(text.Tag("Black"), name);
    EXPECT_EQ(text.Result(), ResultText(game.winners()));
    EXPECT_TRUE(ReplayText(text, {})->position() == game.position());
  }
}

INSTANTIATE_TEST_SUITE_P(EveryGame, Conformance,
                         testing::ValuesIn(AllGames().begin(), AllGames().end()),
                         [](const auto& test) { return std::string(test.param->name()); });

}  // namespace
}  // namespace sumito
