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
  Update();
}

void GameState::Play(Move move) {
  rules_->Play(position_, move);
  moves_.push_back(move);
  Update();
}

int GameState::plies_left() const {
  const int left = max_plies_ - static_cast<int>(moves_.size());
  return max_plies_ == 0 || left <= 0 ? std::numeric_limits<int>::max() : left;
}

void GameState::Update() {
  winners_ = rules_->Judge(position_);
  ending_ = winners_ != 0 ? Ending::kRules : Ending::kNone;
  if (!rules_->info().can_repeat || over()) return;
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
