// Perft counts and layouts, against sources that share no code with Sumito.
#include <cstdlib>

#include "core/perft/perft.h"
#include "tests/unit/support.h"

namespace sumito {
namespace {

struct KnownCounts {
  const char* game;
  const char* fen;
  std::vector<uint64_t> nodes;  // From depth 1.
  BlockedRule blocked_rule = BlockedRule::kPass;
};

std::vector<KnownCounts> AllKnownCounts() {
  // clang-format off
  return {
      // Counted by libataxx.
      {"ataxx", "7/7/7/2x1o2/7/7/7 o 0 1", {23, 419, 7887, 168317, 4266992}},
      {"ataxx", "7/7/7/2x1o2/7/7/7 x 0 1", {23, 419, 7887, 168317, 4266992}},
      {"ataxx", "7/7/7/7/-------/-------/x5o o 0 1", {2, 4, 13, 30, 73, 174}},
      {"ataxx", "7/7/7/7/-------/-------/x5o x 0 1", {2, 4, 13, 30, 73, 174}},
      {"ataxx", "7/7/7/7/7/7/7 o 0 1", {0, 0, 0, 0}},
      {"ataxx", "7/7/7/7/7/7/7 x 0 1", {0, 0, 0, 0, 0}},
      {"ataxx", "7/7/7/7/ooooooo/ooooooo/xxxxxxx o 0 1", {75, 249, 14270, 452980}},
      {"ataxx", "7/7/7/7/ooooooo/ooooooo/xxxxxxx x 0 1", {1, 75, 249, 14270, 452980}},
      {"ataxx", "7/7/7/7/xxxxxxx/xxxxxxx/ooooooo o 0 1", {1, 75, 249, 14270, 452980}},
      {"ataxx", "7/7/7/7/xxxxxxx/xxxxxxx/ooooooo x 0 1", {75, 249, 14270, 452980}},
      {"ataxx", "x5o/7/2-1-2/3-3/2-1-2/7/o5x o 0 1", {14, 196, 4100, 83104, 2114588}},
      {"ataxx", "x5o/7/2-1-2/3-3/2-1-2/7/o5x x 0 1", {14, 196, 4100, 83104, 2114588}},
      {"ataxx", "x5o/7/2-1-2/7/2-1-2/7/o5x o 0 1", {14, 196, 4184, 86528, 2266352}},
      {"ataxx", "x5o/7/2-1-2/7/2-1-2/7/o5x x 0 1", {14, 196, 4184, 86528, 2266352}},
      {"ataxx", "x5o/7/3-3/2-1-2/3-3/7/o5x o 0 1", {16, 256, 5948, 133264, 3639856}},
      {"ataxx", "x5o/7/3-3/2-1-2/3-3/7/o5x x 0 1", {16, 256, 5948, 133264, 3639856}},
      {"ataxx", "x5o/7/7/7/7/7/o5x o 0 1", {16, 256, 6460, 155888, 4752668}},
      {"ataxx", "x5o/7/7/7/7/7/o5x o 100 1", {0, 0, 0, 0, 0}},
      {"ataxx", "x5o/7/7/7/7/7/o5x x 0 1",
       {16, 256, 6460, 155888, 4752668, 141865520, 5023479496, 176821532236}},
      {"ataxx", "x5o/7/7/7/7/7/o5x x 100 1", {0, 0, 0, 0, 0}},
      {"ataxx", "xxxxxxx/-------/-------/o6/7/7/7 x 0 1", {1, 8, 8, 127, 127, 2626, 2626}},
      {"ataxx", "xxxxxxx/ooooooo/ooooooo/7/7/7/7 x 0 1", {1, 75, 249, 14270, 452980}},
      {"ataxx", "6o/3o1o1/1x2x2/3xxxo/3xx2/4xxx/4x1x o 1 11",
       {27, 2289, 82405, 6252280, 283334796}},
      {"ataxx", "1xxxxoo/ooxooxx/o1oooxx/oooxxxx/1ooxxxo/oo1xxxx/ooxoxxx x 1 43",
       {16, 229, 4651, 66563, 1339649}},
      {"ataxx", "xxxxoxx/xxxxoxx/xxxooxx/ooxxoxo/ooxxoxo/ooxxooo/oo1oxoo x 3 47",
       {4, 22, 106, 362, 1778}},
      {"ataxx", "oooxxxx/oooxxxx/oooxxxx/xxooxxx/xxooxxx/oooooxo/ooooox1 x 0 59",
       {4, 16, 57, 263, 995}},
      {"ataxx", "oooxooo/ooxooo1/1xxooxx/xoooxxx/xoooxxx/xoooxxx/xxoooxo x 0 62",
       {8, 82, 749, 7045, 62793}},
      {"ataxx", "xoooo1o/x-oo1-1/x1-o-1o/x1ooxoo/o1-o-o1/1-ooo-o/xxo1ooo x 2 29",
       {15, 819, 15069, 715873, 15223047}},
      {"ataxx", "o1o-3/1oo-oxx/1ooxxxx/--oxx--/1ooxxxx/1xx-xxx/xx1-3 o 0 22",
       {33, 1468, 45075, 2041363, 60847589}},
      {"ataxx", "oo1o1o1/o--1--o/o--1--1/x1xxoo1/x--x--1/x--x--x/xxx3x o 0 14",
       {27, 590, 15000, 315250, 7554807}},
      {"ataxx", "1x1-1oo/1x-1-oo/1-1xx-1/-2-1x-/1-3-1/1o-1-x1/ooo-1xx o 0 8",
       {30, 1269, 41887, 1691378, 60949493}},
      {"ataxx", "ooxxxx1/ooooxxx/1o-o-xx/ooo1oxx/oo-x-xx/1oxxxxo/xxxxxxo x 1 41",
       {19, 261, 4659, 54663, 932304}},
      {"ataxx", "ooo-ooo/oox-ooo/1ox-ooo/-------/xxo-xxx/ooo-xxx/1oo-xxx x 0 29",
       {6, 53, 302, 2117, 12966}},
      {"ataxx", "oooooxx/oooooxx/xxx-xxx/xx---xx/xxx-xxx/xxxxxxx/1xx2xx o 0 43",
       {1, 24, 24, 545, 730}},
      {"ataxx", "x1x1ooo/1-----1/x-x1o-o/o-1-o-1/x-oox-x/x-----x/xxxx1xx o 95 69",
       {22, 494, 10504, 232137, 4763723}},
      {"ataxx", "xxo-ooo/xxo-2o/xo---o1/xx1xxoo/x1---oo/3-oo1/xxx-ooo x 96 77",
       {34, 910, 27386, 727056, 9573955}},
      {"ataxx", "ooo-xxo/ooo-xoo/oox-xoo/-------/xxx-xxx/1x1-2x/1xx-1xx o 98 74",
       {1, 26, 6, 138, 198}},
      {"ataxx", "1o1-oo1/ooo-ooo/ooo-o1o/-------/xxx-ooo/xxx-ooo/xxx-ooo x 99 74", {1, 0, 0, 0, 0}},
      {"ataxx", "xxoo3/xooo3/oooo3/ooo4/7/7/7 x 4 20", {1, 75, 125, 6252, 212824}},
      {"ataxx", "7/7/7/7/4ooo/4ooo/4oox x 98 60", {1, 55, 7, 437, 437}},
      {"ataxx", "7/7/7/2xo3/7/7/7 x 0 1", {23, 370, 5780, 123727, 2810610}},
      {"ataxx", "x-5/--5/7/7/7/5--/5-o x 97 60", {5, 25, 374, 1836, 48142}},
      {"ataxx", "x--4/---4/---4/7/7/7/6o x 0 1", {1, 8, 8, 138, 138}},
      {"ataxx", "xxxxxxx/xxxxxxx/xxxxxxx/xxx1ooo/ooooooo/ooooooo/ooooooo o 99 80", {9, 0, 0, 0, 0}},
      // Counted by Qenolaba.
      {"abalone", "sssss/ssssss/2sss2/8/9/8/2SSS2/SSSSSS/SSSSS 0 0 b 0 1",
       {44, 1936, 98912, 5045110, 283320928}},
      {"abalone", "ss1SS/sssSSS/1ss1SS1/8/9/8/1SS1ss1/SSSsss/SS1ss 0 0 b 0 1",
       {52, 2692, 149322, 8270666, 483942012}},
      {"abalone", "5/ss2SS/sss1SSS/1ss2SS1/9/1SS2ss1/SSS1sss/SS2ss/5 0 0 b 0 1",
       {80, 6244, 493480, 38240570, 2993218888}},
      {"abalone", "ss1SS/sSsSsS/1ss1SS1/8/9/8/1SS1ss1/SsSsSs/SS1ss 0 0 b 0 1",
       {44, 1946, 87324, 3958134}},
      {"abalone", "5/ss2SS/sSs1SsS/1ss2SS1/9/1SS2ss1/SsS1sSs/SS2ss/5 0 0 b 0 1",
       {64, 4066, 254170, 15826362}},
      {"abalone", "S1S1S/1SssS1/1SsSsS1/3SS3/9/3ss3/1sSsSs1/1sSSs1/s1s1s 0 0 b 0 1",
       {48, 2336, 114756, 5714414}},
      {"abalone", "sssss/1sSSs1/2sSs2/3ss3/9/3SS3/2SsS2/1SssS1/SSSSS 0 0 b 0 1",
       {48, 2310, 112680, 5573514}},
      {"abalone", "SSSSS/S5/S6/S2SSss1/1S1S1s1s1/1SSss2s/6s/5s/sssss 0 0 b 0 1",
       {78, 6153, 487205, 38766924}},
      {"abalone", "SSSSS/S5/S6/S1sssss1/1S5s1/1SSSSS1s/6s/5s/sssss 0 0 b 0 1",
       {98, 9256, 819965, 70890405}},
      {"abalone", "1SsS1/1SSSS1/1SsSsS1/1S4S1/9/1s4s1/1sSsSs1/1ssss1/1sSs1 0 0 b 0 1",
       {58, 3420, 193778, 11145208}},
      {"abalone", "5/s4S/ss3SS/ssss1SSS/3S1S3/SSS1ssss/SS3ss/S4s/5 0 0 b 0 1",
       {80, 5466, 409270, 27797934}},
      {"abalone", "2s2/6/1sssss1/ssssssss/9/SSSSSSSS/1SSSSS1/6/2S2 0 0 b 0 1",
       {102, 9630, 882256, 77263408}},
      {"abalone", "5/1s1s2/1sS1s2/1sSSSs2/1sSSsSs2/3SSSss/1SsSs2/3s2/5 0 2 b 0 1",
       {44, 3243, 155191, 11039606}},
      {"abalone", "5/6/2SS3/2SSsS2/1s1SSsSS1/3SSs2/1s1s2s/s2s2/5 5 3 w 0 1",
       {42, 2576, 109581, 6891746}},
      {"abalone", "5/s5/3ss2/1ssSS3/2SSS1sS1/3SS1sS/5s1/3s2/5 5 5 w 0 1",
       {48, 2291, 111364, 5529325}},
      {"abalone", "1s3/4s1/4s2/2S5/3SS4/2SSSs2/ssSss2/SsSs2/5 4 5 w 0 1",
       {49, 2063, 100577, 4526096}},
      // Counted by libhexx.
      {"hexxagon", "x3o/6/7/4-3/o2-4x/4-3/7/6/x3o x 0 1", {24, 570, 16548, 476406, 15882279}},
      {"hexxagon", "x3o/6/7/8/o7x/8/7/6/x3o x 0 1", {24, 570, 16824, 492714, 16906239}},
      // As in MichielVerloop/AbaloneAI.
      {"abalone3", "bbbbb/bbbbbb/7/a6c/aa5cc/aa4cc/aa3cc/aa2cc/aa1cc 0 0 0 a 0 1",
       {40, 1587, 62440}},
      {"abalone4", "cccc1/1ccc1d/2cc1dd/5ddd/bbb3ddd/bbb5/bb1aa2/b1aaa1/1aaaa 0 0 0 0 a 0 1",
       {43, 1696, 71767}},
      // Counted from a plain reading of the rules.
      {"ataxx8", "x6o/8/8/8/8/8/8/o6x x 0 1", {16, 256, 6496}},
      {"ataxx8", "1xx1oooo/xx2o1oo/xxxx2oo/1xxx4/xxx5/1ooo4/ooo1o2x/ooo3xx x 0 21",
       {89, 7650, 690931}},
      {"ataxx8", "xxoooooo/xxoooooo/xooooooo/1oooooox/xxoxooox/xooxooox/xoox1xxx/oooooxx1 x 0 39",
       {12, 190, 2063}},
      {"dominate", "x6o/8/8/8/8/8/8/o6x x 0 1", {10, 100, 1360}},
      {"dominate", "x1xx1oo1/xxxxxxoo/xx2xx2/xx4oo/xx5o/1xx3o1/1o4oo/oo3o1o o 0 19",
       {37, 1567, 60593}},
      {"dominate", "xxxooooo/xxxxoooo/xxxxxxoo/xxxxxooo/oooooooo/oooxx1oo/ooo1xxxx/oo1xxxxx o 0 35",
       {9, 39, 239}},
      {"hexxagon", "xxx1o/oxo1oo/o1ooo2/oo2-o2/3-3oo/4-x2/3x2o/xxxx2/xxxxx x 0 19",
       {63, 4672, 307707}},
      {"hexxagon", "xxxxx/ooxxxx/oooxxxx/oooo-xxx/oo1-oxxxx/oo1o-xxx/oooxxxx/ooxxxx/xxxxx o 0 34",
       {23, 96, 875}},
      {"abalone3", "bbbbb/1b2b1/3bbc1/aaabccb1/2a5c/2a3c1/aaa3c/2c2c/1aac1 2 0 1 a 18 15",
       {51, 1849, 68079}},
      {"abalone3", "babb1/1a1bc1/3bbb1/aab4c/3cac3/4ac2/1aa1ac1/1ac1c1/4c 5 0 1 b 3 27",
       {34, 1371, 72042}},
      {"abalone4", "c4/ccc1cc/2c1dd1/3c1d1d/b1b3d1d/1bb3d1/1b1a1a1/b1a2a/baa1a 2 2 2 1 d 0 7",
       {45, 1531, 56559}},
      {"abalone4", "c2cd/1c2d1/c1c1dd1/1cbc2dd/b1b5d/8/bb2aaa/1b1a2/a3a 3 3 2 2 b 7 13",
       {30, 1088, 37519}},
      {"abalone5", "cccc1/cccc1d/5dd/b2ee1dd/bb1eee1dd/bb1ee2d/bb5/b1aaaa/1aaaa 0 0 0 0 0 a 0 1",
       {34, 1101, 36992}},
      {"abalone5", "1c3/1cc1dc/c2e3/1b1bc1ed/b1bba1ddd/3bbe2/1b1ae2/5a/3e1 3 0 2 3 4 b 10 15",
       {40, 949, 16524}},
      {"abalone5", "2c2/bce3/2b1dc1/1b1c2ed/1b1b1bc1d/b2a2de/3e2e/1b4/1a3 3 1 2 4 5 c 55 28",
       {17, 200, 3290}},
      {"abalone6", "1ddd1/c1dd1e/cc1d1ee/ccc2eee/9/bbb2fff/bb1a1ff/b1aa1f/1aaa1 0 0 0 0 0 0 a 0 1",
       {36, 1172, 37693}},
      {"abalone6", "1c2e/c1d1dd/c1c2d1/b4ee1/b2c1a1ff/5f2/b1a4/bbaaff/3fa 0 1 2 2 1 2 b 7 8",
       {18, 402, 5262}},
      {"abalone6", "5/1ddd1d/1cc4/c6e/cb2ecff1/1b2aaf1/1b3af/b3f1/2afa 0 1 3 3 1 2 d 6 14",
       {26, 181, 4289}},
      {"ataxx", "7/7/7/7/ooooooo/ooooooo/xxxxxxx x 0 1", {0, 0, 0}, BlockedRule::kStop},
      {"ataxx", "7/7/7/7/oooo3/oooo3/xxoo3 o 0 1", {68, 90, 3728}, BlockedRule::kStop},
      {"ataxx", "7/7/7/7/ooooooo/ooooooo/xxxxxxx x 0 1", {0, 0, 0}, BlockedRule::kFill},
      {"ataxx", "7/7/7/7/oooo3/oooo3/xxoo3 o 0 1", {68, 90, 3728}, BlockedRule::kFill},
  };
  // clang-format on
}

// The three largest counts take minutes at the scalar level, so they need SUMITO_SLOW_TESTS set.
TEST(Perft, MatchesTheReferenceAtEveryLevel) {
  const bool slow = std::getenv("SUMITO_SLOW_TESTS") != nullptr;
  for (const KnownCounts& known : AllKnownCounts()) {
    const Rules& rules = GameNamed(known.game);
    Position position = *rules.ParsePosition(known.fen);
    position.blocked_rule = known.blocked_rule;
    for (int depth = 0; depth <= std::ssize(known.nodes); ++depth) {
      const uint64_t nodes = depth == 0 ? 1 : known.nodes[depth - 1];
      if (nodes > 1'000'000'000 && !slow) continue;
      for (const SimdLevel level : SupportedSimdLevels())
        EXPECT_EQ(Perft(rules, position, depth, level), nodes) << known.fen << " " << depth;
    }
  }
}

// Ataxx's are as gbtami/pychess-variants lists them, and Abalone's as saabalone/KAAH_Test does.
TEST(Layouts, MatchTheReference) {
  const std::vector<std::array<const char*, 3>> layouts = {
      {"ataxx", "standard", "x5o/7/7/7/7/7/o5x x 0 1"},
      {"ataxx", "arcade-1", "x5o/7/3-3/2-1-2/3-3/7/o5x x 0 1"},
      {"ataxx", "arcade-2", "x5o/7/3-3/2---2/3-3/7/o5x x 0 1"},
      {"ataxx", "arcade-3", "x5o/7/2-1-2/7/2-1-2/7/o5x x 0 1"},
      {"ataxx", "arcade-4", "x5o/1-3-1/2-1-2/7/2-1-2/1-3-1/o5x x 0 1"},
      {"ataxx", "arcade-5", "x5o/7/2-1-2/3-3/2-1-2/7/o5x x 0 1"},
      {"ataxx", "arcade-6", "x2-2o/7/7/-5-/7/7/o2-2x x 0 1"},
      {"ataxx", "arcade-7", "x2-2o/3-3/7/--3--/7/3-3/o2-2x x 0 1"},
      {"ataxx", "arcade-8", "x2-2o/3-3/3-3/---1---/3-3/3-3/o2-2x x 0 1"},
      {"ataxx", "arcade-9", "x5o/2-1-2/1-3-1/7/1-3-1/2-1-2/o5x x 0 1"},
      {"ataxx", "arcade-10", "x2-2o/7/1-3-1/-5-/1-3-1/7/o2-2x x 0 1"},
      {"ataxx", "arcade-11", "x1-1-1o/7/-2-2-/7/-2-2-/7/o1-1-1x x 0 1"},
      {"ataxx", "arcade-12", "x1-1-1o/7/2-1-2/1-3-1/2-1-2/7/o1-1-1x x 0 1"},
      {"ataxx", "arcade-13", "x2-2o/2-1-2/1-3-1/-5-/1-3-1/2-1-2/o2-2x x 0 1"},
      {"ataxx", "arcade-14", "x1-1-1o/1-3-1/-5-/7/-5-/1-3-1/o1-1-1x x 0 1"},
      {"ataxx", "arcade-15", "x1-1-1o/7/-1-1-1-/7/-1-1-1-/7/o1-1-1x x 0 1"},
      {"ataxx", "arcade-16", "x2-2o/7/1--1--1/--3--/1--1--1/7/o2-2x x 0 1"},
      {"ataxx", "arcade-17", "x1-1-1o/2-1-2/-5-/-2-2-/-5-/2-1-2/o1-1-1x x 0 1"},
      {"ataxx", "arcade-18", "x5o/2-1-2/--1-1--/3-3/--1-1--/2-1-2/o5x x 0 1"},
      {"ataxx", "arcade-19", "x1---1o/7/--1-1--/-5-/--1-1--/7/o1---1x x 0 1"},
      {"abalone", "standard", "sssss/ssssss/2sss2/8/9/8/2SSS2/SSSSSS/SSSSS 0 0 b 0 1"},
      {"abalone", "belgian-daisy", "ss1SS/sssSSS/1ss1SS1/8/9/8/1SS1ss1/SSSsss/SS1ss 0 0 b 0 1"},
      {"abalone", "german-daisy", "5/ss2SS/sss1SSS/1ss2SS1/9/1SS2ss1/SSS1sss/SS2ss/5 0 0 b 0 1"},
      {"abalone", "dutch-daisy", "ss1SS/sSsSsS/1ss1SS1/8/9/8/1SS1ss1/SsSsSs/SS1ss 0 0 b 0 1"},
      {"abalone", "swiss-daisy", "5/ss2SS/sSs1SsS/1ss2SS1/9/1SS2ss1/SsS1sSs/SS2ss/5 0 0 b 0 1"},
      {"abalone", "alien", "S1S1S/1SssS1/1SsSsS1/3SS3/9/3ss3/1sSsSs1/1sSSs1/s1s1s 0 0 b 0 1"},
      {"abalone", "fujiyama", "sssss/1sSSs1/2sSs2/3ss3/9/3SS3/2SsS2/1SssS1/SSSSS 0 0 b 0 1"},
      {"abalone", "snakes", "SSSSS/S5/S6/S2SSss1/1S1S1s1s1/1SSss2s/6s/5s/sssss 0 0 b 0 1"},
      {"abalone", "snakes-variant", "SSSSS/S5/S6/S1sssss1/1S5s1/1SSSSS1s/6s/5s/sssss 0 0 b 0 1"},
      {"abalone", "infiltration",
       "1SsS1/1SSSS1/1SsSsS1/1S4S1/9/1s4s1/1sSsSs1/1ssss1/1sSs1 0 0 b 0 1"},
      {"abalone", "domination", "5/s4S/ss3SS/ssss1SSS/3S1S3/SSS1ssss/SS3ss/S4s/5 0 0 b 0 1"},
      {"abalone", "the-wall", "2s2/6/1sssss1/ssssssss/9/SSSSSSSS/1SSSSS1/6/2S2 0 0 b 0 1"},
  };
  for (const auto& [game, name, fen] : layouts)
    EXPECT_EQ(GameNamed(game).FormatPosition(*GameNamed(game).FindLayout(name)), fen) << name;
}

}  // namespace
}  // namespace sumito
