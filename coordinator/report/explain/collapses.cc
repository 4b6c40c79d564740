#include "coordinator/report/explain/collapses.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/search/searcher.h"

namespace sumito {
namespace {

// In terms of the chance of winning that a score stands for. A collapse is a fall of at least this
// much within two moves, from no less than the second figure to below a half.
constexpr double kLeastFall = 0.15;
constexpr double kLeastHope = 0.3;

struct OwnScore {
  size_t ply;
  int score;
  double hope;
};

struct Fall {
  OwnScore before;
  OwnScore after;
};

// The first fall from which the score never climbs back.
std::optional<Fall> FirstFall(const SeenGame& game, int side) {
  std::optional<Fall> first;
  std::optional<OwnScore> next;
  std::optional<OwnScore> second;
  double best_later = 0;
  for (size_t ply = game.movers.size(); ply-- > 0;) {
    if (game.movers[ply] != side || MoveAt(*game.record, ply) == kPass) continue;
    const int score = ScoreAt(*game.record, ply);
    if (score == kNoScore) continue;
    const OwnScore own = {ply, score, 1 / (1 + std::exp(-score / double{kScoreScale}))};
    const auto fell_to = [&](const std::optional<OwnScore>& later) {
      return later && later->hope < 0.5 && later->hope <= own.hope - kLeastFall;
    };
    if (own.hope >= kLeastHope && own.hope > best_later) {
      // A fall that the next move has to itself is not moved back to this one.
      const bool continues = first && next && first->before.ply == next->ply;
      if (fell_to(next)) {
        first = {own, *next};
      } else if (fell_to(second) && !continues) {
        first = {own, *second};
      }
    }
    best_later = std::max(best_later, own.hope);
    second = std::exchange(next, own);
  }
  return first;
}

}  // namespace

void Collapses::Add(const SeenGame& game, int side, const std::string& engine) {
  const std::optional<Fall> fall = FirstFall(game, side);
  if (!fall) return;
  ++count_;
  const std::pair key(fall->after.hope - fall->before.hope, game.number);
  if (steepest_.size() == most_ && (most_ == 0 || key >= steepest_.rbegin()->first)) return;
  v1::Explanation::Collapse collapse;
  collapse.set_fen(rules_->FormatPosition(game.positions[fall->before.ply]));
  if (!boards_.insert(collapse.fen()).second) return;
  collapse.set_game(game.number);
  collapse.set_ply(static_cast<uint32_t>(fall->before.ply));
  collapse.set_engine(engine);
  collapse.set_move(rules_->FormatMove(MoveAt(*game.record, fall->before.ply), Notation::kAbaPro));
  collapse.set_before(fall->before.score);
  collapse.set_after(fall->after.score);
  steepest_.emplace(key, std::move(collapse));
  if (steepest_.size() > most_) boards_.erase(steepest_.extract(--steepest_.end()).mapped().fen());
}

void Collapses::Report(v1::Explanation& out) const {
  out.set_collapsed(count_);
  for (const auto& [key, collapse] : steepest_) *out.add_collapses() = collapse;
}

}  // namespace sumito
