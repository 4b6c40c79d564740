// Writing games as PGN.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/rules/game_state.h"

namespace sumito {

struct PgnStyle {
  Notation notation = Notation::kAbaPro;
  // Calls the first player White, as chess tools expect. Otherwise it is Black.
  bool chess_colors = false;
};

struct PgnDetails {
  std::string event = "?";
  std::string date = "????.??.??";
  std::string round = "?";
  std::vector<std::string> players;  // By side. Missing ones are "?".
  Winners winners = 0;
  std::vector<std::pair<std::string, std::string>> tags;  // Any others, each named once.
  std::vector<std::string> comments;                      // By ply; may be short.
  std::string last_comment;
  std::string site = "Sumito";
  // By ply; may be short. Move text in brackets, to follow the move and its comment.
  std::vector<std::string> variations;
};

// Ends with a blank line. No line of moves is longer than 79 characters; a tag has one line however
// long it is.
std::string FormatPgn(const GameState& game, const PgnDetails& details, const PgnStyle& style);

}  // namespace sumito
