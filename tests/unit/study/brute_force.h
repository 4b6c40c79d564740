// Ataxx solved by listing every position, with rules of its own on a grid of letters.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/rules/rules.h"

namespace sumito {

// A board is its 49 cells as x, o, - or a dot, and then the side to move. Results are the mover's:
// 1, 0 or -1.
class BruteForce {
 public:
  static std::string BoardOf(const Rules& rules, const Position& position) {
    std::string board;
    const Grid::Marks marks = rules.MarksOf(position);
    for (const std::vector<int>& row : rules.grid().rows()) {
      for (const int cell : row) board += marks[cell] != 0 ? marks[cell] : '.';
    }
    return board + "xo"[position.seat];
  }

  explicit BruteForce(BlockedRule rule) : rule_(rule) {}

  // Lists all that can follow `board`. Returns false if that makes more than `most` positions.
  bool Add(const std::string& board, size_t most = SIZE_MAX) {
    for (Number(board); listed_ < states_.size(); ++listed_) {
      if (states_.size() > most) return false;
      List(listed_);
    }
    return true;
  }

  // Call after the last Add(). Pass n finds the positions that are won or lost in n plies.
  void Solve() {
    for (int plies = 1, found = 1; std::exchange(found, 0) > 0; ++plies) {
      for (State& state : states_) {
        if (state.next.empty() || state.result != 0) continue;
        int best = -1;
        for (const auto& [next, cloned] : state.next)
          best = std::max(best, states_[next].plies < plies ? -states_[next].result : 0);
        if (best == 0) continue;
        state.result = best;
        state.plies = plies;
        ++found;
      }
    }
    clocked_.assign(states_.size() * 101, kUnknown);
  }

  // These two are with no move clock.
  int Result(const std::string& board) const { return states_[numbers_.at(board)].result; }
  int Plies(const std::string& board) const { return states_[numbers_.at(board)].plies; }
  int ResultWithClock(const std::string& board, int clock) {
    return Clocked(numbers_.at(board), clock);
  }

 private:
  static constexpr int16_t kUnknown = 2;

  struct State {
    std::string board;
    std::vector<std::pair<size_t, bool>> next;
    int result = 0;
    int plies = 0;
  };

  size_t Number(const std::string& board) {
    const auto [entry, added] = numbers_.try_emplace(board, states_.size());
    if (added) states_.push_back({board});
    return entry->second;
  }

  static int Distance(int a, int b) {
    return std::max(std::abs(a / 7 - b / 7), std::abs(a % 7 - b % 7));
  }
  static char Other(char side) { return side == 'x' ? 'o' : 'x'; }

  // Each with whether it is a clone.
  static std::vector<std::pair<std::string, bool>> Moves(const std::string& board, char side) {
    std::vector<std::pair<std::string, bool>> moves;
    for (int to = 0; to < 49; ++to) {
      if (board[to] != '.') continue;
      std::string after = board;
      after[to] = side;
      after[49] = Other(side);
      bool clones = false;
      for (int near = 0; near < 49; ++near) {
        if (board[near] == '-' || board[near] == '.' || Distance(near, to) != 1) continue;
        clones = clones || board[near] == side;
        after[near] = side;
      }
      if (clones) moves.emplace_back(after, true);
      for (int from = 0; from < 49; ++from) {
        if (board[from] == side && Distance(from, to) == 2)
          moves.emplace_back(after, false).first[from] = '.';
      }
    }
    return moves;
  }

  void List(size_t number) {
    const std::string board = states_[number].board;
    const char side = board[49];
    const auto count = [&](char mark) { return std::count(board.begin(), board.end() - 1, mark); };
    auto moves = Moves(board, side);
    auto lead = count(side) - count(Other(side));
    bool over = count(side) == 0 || count(Other(side)) == 0;
    if (!over && moves.empty()) {
      const bool both_stuck = Moves(board, Other(side)).empty();
      over = both_stuck || rule_ != BlockedRule::kPass;
      if (!both_stuck && rule_ == BlockedRule::kFill) lead -= count('.');
      moves.emplace_back(board.substr(0, 49) + Other(side), false);
    }
    if (over) {
      states_[number].result = static_cast<int>(std::clamp<int64_t>(lead, -1, 1));
      return;
    }
    for (const auto& [after, cloned] : moves) {
      const size_t next = Number(after);
      states_[number].next.emplace_back(next, cloned);
    }
  }

  int Clocked(size_t number, int clock) {
    const State& state = states_[number];
    if (state.next.empty()) return state.result;
    if (clock >= 100) return 0;
    if (const int known = clocked_[number * 101 + clock]; known != kUnknown) return known;
    int best = -1;
    for (size_t i = 0; i < state.next.size() && best < 1; ++i)
      best = std::max(best, -Clocked(state.next[i].first, state.next[i].second ? 0 : clock + 1));
    clocked_[number * 101 + clock] = static_cast<int16_t>(best);
    return best;
  }

  BlockedRule rule_;
  std::vector<State> states_;
  std::unordered_map<std::string, size_t> numbers_;
  size_t listed_ = 0;
  std::vector<int16_t> clocked_;
};

}  // namespace sumito
