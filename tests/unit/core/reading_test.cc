#include <zlib.h>

#include "core/process/machine.h"
#include "core/records/book.h"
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
                                   std::string("a\ré😀\r\rb\r"), little, big, little.substr(2)}) {
    EXPECT_EQ(ReadText(folder.Write("f", saved), 100).value_or("error"), clean);
    gzFile packed = gzopen((folder.path() + "/packed").c_str(), "wb");
    gzwrite(packed, saved.data(), saved.size());
    gzclose(packed);
    EXPECT_EQ(ReadText(folder.path() + "/packed", 100).value_or("error"), clean);
  }
}

TEST(LineReader, RefusesWhatIsNotText) {
  const TempFolder folder;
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
