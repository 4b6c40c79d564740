#include "coordinator/catalog/trees/tree_review.h"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "coordinator/catalog/trees/tree_walk.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

using Finding = v1::TreeReview::Finding;

class Reviewer {
 public:
  Reviewer(const StoredTree& tree, const v1::ReviewRequest& request)
      : tree_(tree),
        min_games_(request.min_games() > 0 ? request.min_games() : 10),
        loss_(request.loss() > 0 ? request.loss() : 100),
        count_(request.count() > 0 ? std::min(request.count(), 10'000U) : 20) {}

  v1::TreeReview Run() {
    WalkTree(tree_, {.min_games = min_games_}, [&](const WalkStop& stop) { Judge(stop); });
    KeepFirst(*review_.mutable_mistakes(), [](const Finding& found) {
      return std::pair(found.played().games(), found.instead_value() - found.value());
    });
    KeepFirst(*review_.mutable_neglected(), [](const Finding& found) {
      return std::pair(found.reached(), found.value() - found.instead_value());
    });
    return std::move(review_);
  }

 private:
  void KeepFirst(google::protobuf::RepeatedPtrField<Finding>& findings, auto merit) const {
    std::ranges::stable_sort(findings, std::greater<>(), merit);
    while (std::cmp_greater(findings.size(), count_)) findings.RemoveLast();
  }

  void Judge(const WalkStop& stop) {
    steps_.emplace_back(stop.parent, stop.move);
    if (!stop.entry.node || !stop.entry.node->expanded || stop.moves.empty()) return;
    const auto games = [](const TreeMove& move) { return move.played.games; };
    const TreeMove& best = stop.moves.front();
    const TreeMove& usual = *std::ranges::max_element(stop.moves, {}, games);
    const auto best_played = std::ranges::find_if(stop.moves, games);
    if (best_played == stop.moves.end()) return;
    for (const TreeMove& move : stop.moves) {
      // A slower win is no mistake, and neither is a quicker loss.
      const int loss = Counted(best) - Counted(move);
      if (move.twin_of == kNoMove && games(move) >= min_games_ && loss >= loss_)
        *review_.add_mistakes() = Describe(stop, move, best);
    }
    if (stop.entry.Total().games >= min_games_ && Counted(best) > Counted(*best_played))
      *review_.add_neglected() = Describe(stop, best, usual);
  }

  static int Counted(const TreeMove& move) {
    return std::clamp(move.value(), -kMaxEvaluation, kMaxEvaluation);
  }

  std::string Spell(Move move) const { return tree_.rules().FormatMove(move, Notation::kAbaPro); }

  Finding Describe(const WalkStop& stop, const TreeMove& move, const TreeMove& instead) const {
    Finding found;
    for (size_t at = stop.index; at != 0; at = steps_[at].first)
      found.add_line(Spell(steps_[at].second));
    std::ranges::reverse(*found.mutable_line());
    found.set_fen(tree_.rules().FormatPosition(stop.position));
    found.set_reached(stop.entry.Total().games);
    found.set_move(Spell(move.move));
    found.set_value(move.value());
    if (move.played.games > 0) *found.mutable_played() = DescribePlayed(move.played);
    found.set_instead(Spell(instead.move));
    found.set_instead_value(instead.value());
    return found;
  }

  const StoredTree& tree_;
  uint32_t min_games_;
  int64_t loss_;
  uint32_t count_;
  std::vector<std::pair<size_t, Move>> steps_;  // To each stop.
  v1::TreeReview review_;
};

}  // namespace

v1::TreeReview FindDisagreements(const StoredTree& tree, const v1::ReviewRequest& request) {
  return Reviewer(tree, request).Run();
}

absl::StatusOr<v1::TreeReview> ReviewTree(const StoredTree& tree,
                                          const v1::ReviewRequest& request) {
  const TreeEntry root = tree.Find(tree.root());
  if (root.played.empty()) {
    return BadInput("the tree {} has no games from its root; `sumito book import` adds them",
                    Quote(tree.name()));
  }
  if (!root.node || !root.node->expanded) {
    return BadInput("the tree {} has no values yet; `sumito explore --follow-games` finds them",
                    Quote(tree.name()));
  }
  return FindDisagreements(tree, request);
}

}  // namespace sumito
