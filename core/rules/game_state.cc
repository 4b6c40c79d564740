#include "core/rules/game_state.h"

#include <algorithm>
#include <limits>

namespace sumito {

GameState::GameState(const Rules& rules, const Position& start, int max_plies)
    : rules_(&rules),
      start_(start),
      position_(start),
      max_plies_(rules.info().can_repeat ? max_plies : 0) {
  moves_.reserve(256);
  Update(rules.Judge(start));
}

void GameState::Play(Move move) {
  const Winners winners = rules_->PlayAndJudge(position_, move);
  moves_.push_back(Move{move});  // A temporary lets `move` stay in its register.
  Update(winners);
}

size_t GameState::PlayLine(std::span<const Move> moves) {
  size_t played = 0;
  if (rules_->info().can_repeat) {
    while (played < moves.size() && !over() && rules_->IsLegal(position_, moves[played]))
      Play(moves[played++]);
    return played;
  }
  played = rules_->PlayLine(position_, moves);
  moves_.insert(moves_.end(), moves.begin(), moves.begin() + static_cast<ptrdiff_t>(played));
  Update(rules_->Judge(position_));
  return played;
}

int GameState::plies_left() const {
  const int left = max_plies_ - static_cast<int>(moves_.size());
  return max_plies_ == 0 || left <= 0 ? std::numeric_limits<int>::max() : left;
}

void GameState::Update(Winners winners) {
  winners_ = winners;
  ending_ = winners_ != 0 ? Ending::kRules : Ending::kNone;
  if (rules_->info().can_repeat && !over()) JudgeHistory();
}

[[gnu::noinline]] void GameState::JudgeHistory() {
  if (position_.clock == 0) recent_.clear();
  recent_.push_back(rules_->Hash(position_));
  if (std::ranges::count(recent_, recent_.back()) >= 3) {
    ending_ = Ending::kRepetition;
    winners_ = AllSides(rules_->info().sides);
  } else if (max_plies_ > 0 && std::ssize(moves_) >= max_plies_) {
    ending_ = Ending::kPlyLimit;
    winners_ = rules_->Leaders(position_);
  }
}

}  // namespace sumito
