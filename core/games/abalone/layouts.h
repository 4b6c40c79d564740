// The named start positions of Abalone.
#pragma once

#include <array>

#include "core/rules/rules.h"

namespace sumito {

inline constexpr auto kAbaloneLayouts = std::to_array<Layout>({
    {"standard", "sssss/ssssss/2sss2/8/9/8/2SSS2/SSSSSS/SSSSS 0 0 b 0 1"},
    {"belgian-daisy", "ss1SS/sssSSS/1ss1SS1/8/9/8/1SS1ss1/SSSsss/SS1ss 0 0 b 0 1"},
    {"german-daisy", "5/ss2SS/sss1SSS/1ss2SS1/9/1SS2ss1/SSS1sss/SS2ss/5 0 0 b 0 1"},
    {"dutch-daisy", "ss1SS/sSsSsS/1ss1SS1/8/9/8/1SS1ss1/SsSsSs/SS1ss 0 0 b 0 1"},
    {"swiss-daisy", "5/ss2SS/sSs1SsS/1ss2SS1/9/1SS2ss1/SsS1sSs/SS2ss/5 0 0 b 0 1"},
    {"alien", "S1S1S/1SssS1/1SsSsS1/3SS3/9/3ss3/1sSsSs1/1sSSs1/s1s1s 0 0 b 0 1"},
    {"fujiyama", "sssss/1sSSs1/2sSs2/3ss3/9/3SS3/2SsS2/1SssS1/SSSSS 0 0 b 0 1"},
    {"snakes", "SSSSS/S5/S6/S2SSss1/1S1S1s1s1/1SSss2s/6s/5s/sssss 0 0 b 0 1"},
    {"snakes-variant", "SSSSS/S5/S6/S1sssss1/1S5s1/1SSSSS1s/6s/5s/sssss 0 0 b 0 1"},
    {"infiltration", "1SsS1/1SSSS1/1SsSsS1/1S4S1/9/1s4s1/1sSsSs1/1ssss1/1sSs1 0 0 b 0 1"},
    {"domination", "5/s4S/ss3SS/ssss1SSS/3S1S3/SSS1ssss/SS3ss/S4s/5 0 0 b 0 1"},
    {"the-wall", "2s2/6/1sssss1/ssssssss/9/SSSSSSSS/1SSSSS1/6/2S2 0 0 b 0 1"},
});

// The one layout for each number of seats from three to six.
inline constexpr auto kTeamAbaloneLayouts = std::to_array<Layout>({
    {"standard", "bbbbb/bbbbbb/7/a6c/aa5cc/aa4cc/aa3cc/aa2cc/aa1cc 0 0 0 a 0 1"},
    {"standard", "cccc1/1ccc1d/2cc1dd/5ddd/bbb3ddd/bbb5/bb1aa2/b1aaa1/1aaaa 0 0 0 0 a 0 1"},
    {"standard", "cccc1/cccc1d/5dd/b2ee1dd/bb1eee1dd/bb1ee2d/bb5/b1aaaa/1aaaa 0 0 0 0 0 a 0 1"},
    {"standard", "1ddd1/c1dd1e/cc1d1ee/ccc2eee/9/bbb2fff/bb1a1ff/b1aa1f/1aaa1 0 0 0 0 0 0 a 0 1"},
});

}  // namespace sumito
