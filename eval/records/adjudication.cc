#include "eval/records/adjudication.h"

#include <algorithm>

namespace sumito {
namespace {

// For two sides, which move in turn.
Winners LeaderByScore(const v1::Adjudication& rules, const GameState& state,
                      std::string_view scores) {
  const size_t plies = scores.size() / sizeof(int16_t);
  const size_t needed = rules.score_plies() > 0 ? rules.score_plies() : 6;
  if (plies < needed) return 0;
  Winners agreed = AllSides(2);
  for (size_t back = 1; back <= needed; ++back) {
    const int score = ValueAt<int16_t>(scores, plies - back);
    if (score == kNoScore || std::cmp_less(std::abs(score), rules.score())) return 0;
    const size_t mover = (state.side() + back) % 2;
    agreed &= 1 << (score > 0 ? mover : mover ^ 1);
  }
  return agreed;
}

Winners LeaderByMaterial(const v1::Adjudication& rules, const GameState& state) {
  const Rules& game = state.rules();
  const int leader = First(game.Leaders(state.position()));
  if (rules.material_on_move() && leader != state.side()) return 0;
  for (int side = 0; side < game.info().sides; ++side) {
    const int lead =
        game.Material(state.position(), leader) - game.Material(state.position(), side);
    if (side != leader && std::cmp_less(lead, rules.material())) return 0;
  }
  return 1 << leader;
}

}  // namespace

Ruling Adjudicate(const v1::Adjudication& rules, const GameState& state, std::string_view scores) {
  const int sides = state.rules().info().sides;
  if (rules.score() > 0 && sides == 2) {
    if (const Winners leader = LeaderByScore(rules, state, scores); leader != 0)
      return {leader, "by score"};
  }
  if (rules.material() > 0) {
    if (const Winners leader = LeaderByMaterial(rules, state); leader != 0)
      return {leader, "by material"};
  }
  if ((rules.plies() > 0 && state.moves().size() >= rules.plies()) ||
      (rules.move_number() > 0 && state.position().move_number >= rules.move_number()))
    return {AllSides(sides), "by length"};
  return {};
}

}  // namespace sumito
