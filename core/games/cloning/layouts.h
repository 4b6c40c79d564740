// The named start positions of the cloning games.
#pragma once

#include <array>

#include "core/rules/rules.h"

namespace sumito {

// The empty board and the arcade machine's nineteen.
inline constexpr auto kAtaxxLayouts = std::to_array<Layout>({
    {"standard", "x5o/7/7/7/7/7/o5x x 0 1"},
    {"arcade-1", "x5o/7/3-3/2-1-2/3-3/7/o5x x 0 1"},
    {"arcade-2", "x5o/7/3-3/2---2/3-3/7/o5x x 0 1"},
    {"arcade-3", "x5o/7/2-1-2/7/2-1-2/7/o5x x 0 1"},
    {"arcade-4", "x5o/1-3-1/2-1-2/7/2-1-2/1-3-1/o5x x 0 1"},
    {"arcade-5", "x5o/7/2-1-2/3-3/2-1-2/7/o5x x 0 1"},
    {"arcade-6", "x2-2o/7/7/-5-/7/7/o2-2x x 0 1"},
    {"arcade-7", "x2-2o/3-3/7/--3--/7/3-3/o2-2x x 0 1"},
    {"arcade-8", "x2-2o/3-3/3-3/---1---/3-3/3-3/o2-2x x 0 1"},
    {"arcade-9", "x5o/2-1-2/1-3-1/7/1-3-1/2-1-2/o5x x 0 1"},
    {"arcade-10", "x2-2o/7/1-3-1/-5-/1-3-1/7/o2-2x x 0 1"},
    {"arcade-11", "x1-1-1o/7/-2-2-/7/-2-2-/7/o1-1-1x x 0 1"},
    {"arcade-12", "x1-1-1o/7/2-1-2/1-3-1/2-1-2/7/o1-1-1x x 0 1"},
    {"arcade-13", "x2-2o/2-1-2/1-3-1/-5-/1-3-1/2-1-2/o2-2x x 0 1"},
    {"arcade-14", "x1-1-1o/1-3-1/-5-/7/-5-/1-3-1/o1-1-1x x 0 1"},
    {"arcade-15", "x1-1-1o/7/-1-1-1-/7/-1-1-1-/7/o1-1-1x x 0 1"},
    {"arcade-16", "x2-2o/7/1--1--1/--3--/1--1--1/7/o2-2x x 0 1"},
    {"arcade-17", "x1-1-1o/2-1-2/-5-/-2-2-/-5-/2-1-2/o1-1-1x x 0 1"},
    {"arcade-18", "x5o/2-1-2/--1-1--/3-3/--1-1--/2-1-2/o5x x 0 1"},
    {"arcade-19", "x1---1o/7/--1-1--/-5-/--1-1--/7/o1---1x x 0 1"},
});

inline constexpr auto kEightByEightLayouts = std::to_array<Layout>({
    {"standard", "x6o/8/8/8/8/8/8/o6x x 0 1"},
    {"island", "x6o/8/8/3--3/3--3/8/8/o6x x 0 1"},
    {"pillars", "x6o/8/2-2-2/8/8/2-2-2/8/o6x x 0 1"},
    {"gates", "x2--2o/8/8/-6-/-6-/8/8/o2--2x x 0 1"},
});

inline constexpr auto kHexxagonLayouts = std::to_array<Layout>({
    {"standard", "x3o/6/7/4-3/o2-4x/4-3/7/6/x3o x 0 1"},
    {"open", "x3o/6/7/8/o7x/8/7/6/x3o x 0 1"},
    {"well", "x3o/6/7/8/o3-3x/8/7/6/x3o x 0 1"},
    {"star", "x3o/6/3-3/2-2-2/o7x/2-2-2/3-3/6/x3o x 0 1"},
    {"notches", "x1-1o/6/-5-/8/o7x/8/-5-/6/x1-1o x 0 1"},
});

}  // namespace sumito
