// Positions, moves and PGN.
#include "coordinator/stats/pgn_results.h"
#include "core/records/book.h"
#include "core/records/pgn_writer.h"
#include "core/text/strings.h"
#include "tests/fuzz/fuzzing.h"

namespace sumito {
namespace {

bool FuzzPosition(std::string_view input) {
  const Rules& rules = ChooseGame(input);
  const absl::StatusOr<Position> position = rules.ParsePosition(input);
  if (!position.ok()) return false;
  const auto reads_back = [&](const Position& written) {
    const absl::StatusOr<Position> again = rules.ParsePosition(rules.FormatPosition(written));
    return again.ok() && rules.Hash(*again) == rules.Hash(written);
  };
  Require(reads_back(*position), "a position reads back");
  const MoveList moves = rules.LegalMoves(*position);
  Require(moves.empty() == (rules.Judge(*position) != 0), "only a finished game has no moves");
  if (moves.empty()) return true;
  Position next = *position;
  rules.Play(next, moves[input.size() % moves.size()]);
  Require(reads_back(next), "the position after a move reads back");
  return true;
}

std::vector<std::string> PositionSeeds() {
  std::vector<std::string> seeds;
  for (size_t game = 0; game < AllGames().size(); ++game) {
    const Rules& rules = *AllGames()[game];
    for (const size_t plies : {0, 40, 90})
      seeds.push_back(Seed({game}, rules.FormatPosition(SeedGame(rules, plies).position())));
  }
  return seeds;
}

bool FuzzMoves(std::string_view input) {
  const Rules& rules = ChooseGame(input);
  const auto notation = static_cast<Notation>(Choose(input, 3));
  Position position = rules.DefaultStart();
  bool all = true;
  for (const std::string_view word : Words(input)) {
    const absl::StatusOr<Move> move = rules.ParseMove(position, word, notation);
    all = all && move.ok();
    if (!move.ok()) continue;
    Require(rules.IsLegal(position, *move), "an accepted move is legal");
    Require(rules.ParseMove(position, rules.FormatMove(*move, notation), notation) == move,
            "a move reads back");
    rules.Play(position, *move);
  }
  return all;
}

std::vector<std::string> MoveSeeds() {
  std::vector<std::string> seeds;
  for (size_t game = 0; game < AllGames().size(); ++game) {
    const GameState played = SeedGame(*AllGames()[game], 60);
    for (size_t notation = 0; notation < 3; ++notation) {
      std::string& seed = seeds.emplace_back(Seed({game, notation}, ""));
      for (const Move move : played.moves())
        seed += played.rules().FormatMove(move, static_cast<Notation>(notation)) + " ";
    }
  }
  return seeds;
}

// As `replay`, `ratings` and `--book` read it.
bool FuzzPgn(std::string_view input) {
  const Rules& rules = ChooseGame(input);
  const MemoryFile file(input);
  PgnReader reader(*LineReader::Open(file.path()));
  bool accepted = false;
  for (GameText text; reader.Next(text);) accepted = ReplayText(text, {}).ok() || accepted;
  const std::vector<std::string> paths = {file.path()};
  accepted = ReadPgnResults(paths, FirstPlayer::kUnknown, /*pool=*/false).ok() || accepted;
  return ReadBook(file.path(), {.rules = &rules}).ok() || accepted;
}

std::vector<std::string> PgnSeeds() {
  std::vector<std::string> seeds = {Seed({0}, "Title\n# note\nx5o/7/7/7/7/6x/o5x o 0 1; id 1\n"),
                                    Seed({0}, "1. g2! {a\nb} a2 (1... b2 $1) 1/2-1/2\r\nf2 b2\n"),
                                    Seed({0}, std::string_view("\xff\xfeg\0002\0", 6))};
  seeds.push_back(Seed({0}, "P5p/7/2*4/7/7/7/p5P[] b - - hmvc 2; id \"a;\"; fmvn 3;\n"));
  seeds.push_back(Seed({4}, "1a1a2b1,0i5i6\n\"0a12b1_2i56\",x\n5/6/7/8/3bw4/8/7/6/5-1b2w w\n"));
  seeds.push_back(Seed({4}, "[Variant \"belgian\"]\n[Notation \"Aba-Pro\"]\n1. a1b2 i5h5 *\n"));
  for (size_t game = 0; game < AllGames().size(); ++game) {
    const PgnDetails details = {.players = {"a \"b\"", "c"},
                                .winners = 1,
                                .tags = {{"Winner", "c"}, {"TimeControl", "1+0.01"}},
                                .comments = {"+0.12"}};
    seeds.push_back(Seed({game}, FormatPgn(SeedGame(*AllGames()[game], 8), details, {})));
  }
  return seeds;
}

}  // namespace

constinit const FuzzedParser kPositionParser = {"positions", FuzzPosition, PositionSeeds};
constinit const FuzzedParser kMoveParser = {"moves", FuzzMoves, MoveSeeds};
constinit const FuzzedParser kPgnParser = {"pgn", FuzzPgn, PgnSeeds};

}  // namespace sumito
