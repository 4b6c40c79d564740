#include "tests/fuzz/parsers.h"
#include "tests/unit/support.h"

namespace sumito {
namespace {

// A parser aborts if it accepts something unsound, so this is a short, seeded run of the fuzzer.
TEST(FuzzedParsers, AcceptTheirSeedsAndSurviveDamageToThem) {
  Random random(1);
  for (const FuzzedParser& parser : FuzzedParsers()) {
    int refused = 0;
    for (const std::string& seed : parser.seeds()) {
      EXPECT_TRUE(parser.parse(seed)) << parser.name << ": " << Quote(seed);
      for (int i = 0; i < 40; ++i) {
        std::string damaged = seed;
        damaged[random.Below(seed.size())] = static_cast<char>(random.Next());
        if (i % 4 == 0) damaged.resize(random.Below(seed.size()));
        refused += parser.parse(damaged) ? 0 : 1;
      }
    }
    EXPECT_GT(refused, 0) << parser.name;
  }
}

}  // namespace
}  // namespace sumito
