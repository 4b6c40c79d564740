#include <zlib.h>

#include "core/process/machine.h"
#include "core/records/book.h"
#include "core/records/pgn_writer.h"
#include "core/text/csv.h"
#include "tests/unit/support.h"

namespace sumito {
namespace {

TEST(LineReader, ReadsAFileHoweverItWasSaved) {
  const TempFolder folder;
  const std::string clean = "a\né😀\n\nb\n";
  const std::u16string wide = u"\ufeffa\r\né😀\r\n\r\nb";
  std::string little(reinterpret_cast<const char*>(wide.data()), 2 * wide.size());
  std::string big = little;
  for (size_t i = 0; i < big.size(); i += 2) std::swap(big[i], big[i + 1]);
  for (const std::string& saved : {clean, std::string("\xef\xbb\xbf a \r\né😀\r\n\r\nb"),
                                   std::string("a\ré😀\r\rb\r"), little, big}) {
    EXPECT_EQ(ReadText(folder.Write("f", saved), 100).value_or("error"), clean);
    gzFile packed = gzopen((folder.path() + "/packed").c_str(), "wb");
    gzwrite(packed, saved.data(), saved.size());
    gzclose(packed);
    EXPECT_EQ(ReadText(folder.path() + "/packed", 100).value_or("error"), clean);
  }
}

TEST(LineReader, KeepsCharactersWholeAcrossBlocks) {
  const TempFolder folder;
  Random random(1);
  std::string text;
  while (text.size() < 600'000) {
    text.append(random.Below(20) == 0 ? random.Below(100'000) : 0, 'a');
    for (int i = 0; i < 2000; ++i) text += std::array{"é", "名", "😀", "b\n"}[random.Below(4)];
  }
  text += "end\n";
  EXPECT_TRUE(*ReadText(folder.Write("f", text), 1 << 20) == text);
}

TEST(LineReader, ShowsBytesThatAreNotText) {
  const TempFolder folder;
  EXPECT_EQ(*ReadText(folder.Write("f", "Ren\xe9 Ren\xe8\n\xc3"), 100),
            "Ren\\xE9 Ren\\xE8\n\\xC3\n");
  // A character that is cut off at the end of a block, before a block of plain ASCII.
  const std::string block((1 << 16) - 1, 'a');
  EXPECT_TRUE(*ReadText(folder.Write("f", block + "\xc3" + "b"), 1 << 20) == block + "\\xC3b\n");
  EXPECT_EQ(ToUtf8("é\xe9"), "é\ufffd");
}

TEST(Csv, UnquotesFieldsAndFollowsThemOverLines) {
  const TempFolder folder;
  CsvSplitter csv;
  EXPECT_THAT(csv.Split(R"( a ,"b,""c""",,d,,)", ','),
              testing::ElementsAre("a", R"(b,"c")", "", "d"));
  EXPECT_THAT(csv.Split("a\t\t1,5", '\t'), testing::ElementsAre("a", "", "1,5"));
  EXPECT_EQ(csv.FindSeparator(R"("a,b,c";1,5;2)"), ';');
  LineReader lines = *LineReader::Open(folder.Write("f", "1,\"a\nb\",2\n3,\"c\n"));
  EXPECT_THAT(*csv.Split(*lines.Next(), ',', lines), testing::ElementsAre("1", "a\nb", "2"));
  EXPECT_THAT(csv.Split(*lines.Next(), ',', lines), FailsSaying("f:3: a quote is never closed"));
}

TEST(LineReader, RefusesWhatIsNotText) {
  const TempFolder folder;
  EXPECT_THAT(ReadText(folder.Write("f", std::string("a\0b\0", 4)), 100),
              FailsSaying("UTF-16 without a byte-order mark"));
  EXPECT_THAT(ReadText(folder.Write("f", std::string("one\ntwo\0", 8)), 100),
              FailsSaying("f:2: found a NUL"));
  EXPECT_THAT(
      ReadText(folder.Write("f", std::string(LineReader::kMaxLineBytes + 500'000, 'x')), 1 << 30),
      FailsSaying("longer than the limit"));
  EXPECT_THAT(ReadText(folder.path(), 100), FailsSaying("Is a directory"));
}

TEST(PgnReader, CopesWithRealFiles) {
  const TempFolder folder;
  PgnReader reader(*LineReader::Open(folder.Write("f.pgn", R"([black "a"]
[White "b"]

1... c1 {a
comment} 2.g2! (2. f2 {x} (2. f1)) $1 a2 ; rest
*

[Black "b"]

{ engine crashed } 1-0
[Black "cut"]
1. g2 {off
[Black "last"]
1. g2 a2)")));
  std::vector<std::string> games;
  for (GameText game; reader.Next(game);)
    games.push_back(fmt::format("{} {} {} {}", game.line(), game.Tag("Black"), game.move_count(),
                                game.Result()));
  EXPECT_THAT(games, testing::ElementsAre("1 a 3 *", "8 b 0 1-0", "11 cut 1 ", "13 last 2 "));
}

TEST(PgnReader, CountsCommentsAndTagsTowardsItsLimits) {
  const TempFolder folder;
  const auto read = [&](const std::string& text) {
    PgnReader reader(*LineReader::Open(folder.Write("f", "[Event \"e\"]\n" + text)));
    for (GameText game; reader.Next(game);) {
    }
    return absl::StatusOr<int>(reader.status().ok() ? absl::StatusOr<int>(0) : reader.status());
  };
  std::string comments;
  std::string tags;
  for (int i = 0; i < 5000; ++i) {
    comments += ";" + std::string(1000, 'c') + "\n";
    tags += fmt::format("[T{} \"\"]\n", i);
  }
  EXPECT_THAT(read("1. g2 {\n" + comments + "} *"), FailsSaying("limit of 4 MiB"));
  EXPECT_THAT(read("1. g2\n" + comments + "*"), FailsSaying("limit of 4 MiB"));
  EXPECT_THAT(read(tags), FailsSaying("limit of 1000 tags"));
}

TEST(PgnWriter, WrapsMovesAndLongCommentsAndStillReadsBack) {
  const TempFolder folder;
  Random random(1);
  const Rules& rules = GameNamed("ataxx");
  const GameState played = RandomGame(rules, rules.DefaultStart(), random);
  PgnDetails details;
  for (size_t ply = 0; ply < played.moves().size(); ++ply) {
    std::string& comment = details.comments.emplace_back();
    for (int word = random.Below(20); word > 0; --word)
      comment +=
          std::array{"[Event \"x\"] ", "% ", "éééééééééééééééééééééééé", "} 1-0 "}[random.Below(4)];
  }
  const std::string pgn = FormatPgn(played, details, {});
  for (const std::string_view line : Split(std::string_view(pgn).substr(pgn.find("\n\n")), '\n')) {
    EXPECT_LT(line.size(), 80) << line;
    EXPECT_EQ(ToUtf8(line), line);
  }
  PgnReader reader(*LineReader::Open(folder.Write("f", pgn)));
  GameText text;
  ASSERT_TRUE(reader.Next(text));
  EXPECT_TRUE(ReplayText(text, {})->position() == played.position());
}

// The book's openings as a job gets them.
std::string OpeningsIn(const std::string& text, const std::string& game, size_t plies = SIZE_MAX) {
  const TempFolder folder;
  const auto book =
      ReadBook(folder.Write("b", text), {.rules = &GameNamed(game), .max_plies = plies});
  return book.ok() ? FormatBook(GameNamed(game), *book) : MessageOf(book.status());
}

TEST(Book, ReadsEpdAndFairyStockfishPositions) {
  for (const char* line :
       {"x5o/7/3-3/7/7/7/o5x o - - hmvc 6; fmvn 12;", "x5o/7/3-3/7/7/7/o5x o fmvn 12; hmvc 6",
        R"(x5o/7/3-3/7/7/7/o5x o id "a, #; hmvc 1;"; hmvc 6; fmvn 12; # note)",
        "x5o/7/3-3/7/7/7/o5x o 6 12; bm g2;\n; a note", R"("x5o/7/3-3/7/7/7/o5x o 6 12";7;;)",
        "P5p/7/3*3/7/7/7/p5P b - - 6 12", "P5p/7/3*3/7/7/7/p5P[PPpp] b 6 12"}) {
    EXPECT_EQ(OpeningsIn(line, "ataxx"), "x5o/7/3-3/7/7/7/o5x o 6 12\n") << line;
  }
  EXPECT_THAT(OpeningsIn("x5o/7/7/7/7/7/o5x x hmvc many;", "ataxx"),
              testing::HasSubstr("the clock is 'many'"));
}

TEST(Book, ReadsAbalonesOtherPositionText) {
  for (const char* line : {"1a1a2e5,3i5i6h4", "1a12e5_3i56h4", R"("1a1a2e5,3i5i6h4",note)",
                           "1A1A2E5;3I5I6H4", "ww3/w5/7/8/4b4/8/7/6/bb3-1b3w b"}) {
    EXPECT_EQ(OpeningsIn(line, "abalone"), "ss3/s5/7/8/4S4/8/7/6/SS3 3 1 b 0 1\n") << line;
  }
  EXPECT_THAT(OpeningsIn("0a1a9,0i5", "abalone"), testing::HasSubstr("'a9' is not a cell"));
  EXPECT_THAT(OpeningsIn("0a1,0a1", "abalone"), testing::HasSubstr("a1 is listed twice"));
}

TEST(Book, CutsGamesKeepsTheirMovesAndSkipsBadOnes) {
  const std::string games = "g2 a2 g3 z9\nd4\nf2\n";
  const std::string start = "x5o/7/7/7/7/7/o5x x 0 1 moves ";
  EXPECT_EQ(OpeningsIn(games, "ataxx"), start + "f2\n");
  const std::string cut = OpeningsIn(games, "ataxx", 2);
  EXPECT_EQ(cut, start + "g2 a2\n" + start + "f2\n");
  EXPECT_EQ(OpeningsIn(cut, "ataxx"), cut);
  const TempFolder folder;
  EXPECT_THAT(
      ReadBook(folder.Write("b", games), {.rules = &GameNamed("ataxx")})->notes,
      testing::ElementsAre(testing::HasSubstr("b:1: move 2 (ply 4): 'z9'"),
                           testing::HasSubstr("b:2:"), testing::HasSubstr("skipped 2 games")));
}

TEST(Book, ReadsPositionsOrGamesAndReportsWhatItLeftOut) {
  const TempFolder folder;
  const RecordDefaults ataxx = {.rules = &GameNamed("ataxx")};
  const Book listed = *ReadBook(
      folder.Write("b",
                   "My book\n# note\nx5o/7/7/7/7/6x/o5x o 0 1\nx5o/7/7/7/7/6x/o5x o # again\n"),
      ataxx);
  EXPECT_THAT(listed.notes, testing::ElementsAre(testing::HasSubstr("b:1: skipped the title"),
                                                 testing::HasSubstr("1 repeated")));
  EXPECT_TRUE(ReadBook(folder.Write("b", "[Event \"?\"]\n\n1. g2 *\n"), ataxx)->openings ==
              listed.openings);
  EXPECT_THAT(ReadBook(folder.Write("b", "x5o/7/7/7/7/7/o5x x\nx5o/7 x\n"), ataxx),
              FailsSaying("b:2: bad ataxx position"));
  EXPECT_THAT(ReadBook(folder.Write("b", "x6/7/7/7/7/7/7 x\n"), ataxx),
              FailsSaying("already over"));
}

TEST(Machine, TakesTheTightestCgroupQuota) {
  const TempFolder root;
  root.Write("a/cpu.max", "350000 100000\n");
  root.Write("a/b/cpu.max", "max 100000\n");
  root.Write("old/cpu.cfs_quota_us", "50000\n");
  root.Write("old/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(CgroupCores(root.path(), "/a/b"), 3);
  EXPECT_EQ(CgroupCores(root.path(), "/old"), 1);
  EXPECT_EQ(CgroupCores(root.path(), "/other"), 0);
}

}  // namespace
}  // namespace sumito
