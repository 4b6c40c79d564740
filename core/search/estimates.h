// Better estimates of a position than its evaluation alone.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/games/game.h"
#include "core/search/options.h"
#include "core/search/searcher.h"

namespace sumito {

// An evaluation errs, and a search seeks out its errors. Those of neighbouring positions differ,
// so their mean errs less; and where the same cells are taken, they tend to repeat.
class Estimates {
 public:
  static constexpr bool AreUsed(const SearchOptions& options) {
    return (options.smooth_parent | options.smooth_grandparent | options.correction |
            options.tempo) != 0;
  }

  void Clear() { errors_ = {}; }
  void SetRoot(int side) { root_ = side; }

  // Scores are for the side to move. Each earlier ply of the path has been through here.
  int Of(const SearchOptions& options, const View& view, int ply, int evaluation) {
    evaluations_[ply] = evaluation;
    int pull = 0;
    if (ply > 0) pull += (-evaluations_[ply - 1] - evaluation) * options.smooth_parent;
    if (ply > 1) pull += (evaluations_[ply - 2] - evaluation) * options.smooth_grandparent;
    pull += ErrorOf(view, ply) * options.correction / kErrorUnit;
    return std::clamp(evaluation + pull / 100 + options.tempo, -kMaxEvaluation, kMaxEvaluation);
  }

  // A search of the position now at `ply` gave `score`.
  void Learn(const View& view, int ply, int depth, int score) {
    int16_t& error = ErrorOf(view, ply);
    const int seen = kErrorUnit * std::clamp(score - evaluations_[ply], -kMaxError, kMaxError);
    error = static_cast<int16_t>(error + (seen - error) * std::min(depth + 1, 12) / 64);
  }

 private:
  static constexpr int kErrorUnit = 16;
  static constexpr int kMaxError = 400;
  static constexpr int kKeyBits = 12;

  int16_t& ErrorOf(const View& view, int ply) {
    const uint64_t key = (view.own | view.other) * 0x9e3779b97f4a7c15 >> (64 - kKeyBits);
    return errors_[key][(ply + root_) & 1];
  }

  std::array<std::array<int16_t, 2>, size_t{1} << kKeyBits> errors_{};
  std::array<int, kMaxPly + 1> evaluations_{};
  int root_ = 0;
};

}  // namespace sumito
