// What the unit tests share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "core/games/games.h"
#include "core/random/random.h"
#include "core/rules/game_state.h"
#include "core/text/strings.h"
#include "eval/storage/digest.h"

namespace sumito {

class TempFolder {
 public:
  TempFolder() { std::filesystem::create_directories(path_); }
  TempFolder(const TempFolder&) = delete;
  ~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::string& path() const { return path_; }

  std::string Write(const std::string& name, std::string_view bytes) const {
    std::filesystem::create_directories(std::filesystem::path(path_ + "/" + name).parent_path());
    std::ofstream(path_ + "/" + name, std::ios::binary) << bytes;
    return path_ + "/" + name;
  }

 private:
  std::string path_ = testing::TempDir() + "/sumito-test-" + SecretHex(8);
};

inline const Rules& GameNamed(std::string_view name) { return **FindGame(name); }

// A whole game in which a third of the moves are greedy, so that pieces meet.
inline GameState RandomGame(const Rules& rules, const Position& start, Random& random) {
  GameState state(rules, start);
  while (!state.over()) {
    const MoveList moves = rules.LegalMoves(state.position());
    state.Play(random.Below(3) == 0 ? rules.GreedyMove(state.position())
                                    : moves[random.Below(moves.size())]);
  }
  return state;
}

// Every position of `games` such games, from each layout in turn.
inline std::vector<Position> RandomPositions(const Rules& rules, size_t games, uint64_t seed = 1) {
  Random random(seed);
  std::vector<Position> positions;
  for (size_t game = 0; game < games; ++game) {
    Position position =
        *rules.ParsePosition(rules.info().layouts[game % rules.info().layouts.size()].fen);
    if (rules.info().has_blocked_rule) position.blocked_rule = static_cast<BlockedRule>(game % 3);
    positions.push_back(position);
    const GameState played = RandomGame(rules, position, random);
    for (const Move move : played.moves()) {
      rules.Play(position, move);
      positions.push_back(position);
    }
  }
  return positions;
}

MATCHER_P(FailsSaying, text, "") {
  *result_listener << arg.status();
  return !arg.ok() && MessageOf(arg.status()).find(text) != std::string::npos;
}

}  // namespace sumito
