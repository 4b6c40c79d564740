// What a game states about itself, so that other code never has to ask which game it has.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace sumito {

struct Layout {
  std::string_view name;
  std::string_view fen;
};

// Which set of defaults a game takes from SearchOptionTable().
enum class SearchDefaults : uint8_t { kCloning, kAbalone };

// How games are begun when the user gives no book, start or number of random plies.
struct OpeningDefaults {
  // The fewest random plies in an opening for a match.
  uint32_t match_plies = 5;
  // Self-play begins with this many rounds of random play, and then part of another.
  uint32_t min_self_play_rounds = 6;
  uint32_t max_self_play_rounds = 11;
  uint32_t plies_per_round = 1;
  // Self-play and `bench` start from every layout, and not only from the first.
  bool all_layouts = false;
};

// Which models `train` chooses when the user names none.
struct TrainingDefaults {
  // An untrained engine's games are too aimless for patterns to learn from, but a few named terms
  // can.
  bool starts_with_terms = false;
  // Given enough games, a network plays better than patterns.
  bool ends_with_network = false;
};

struct GameInfo {
  std::string_view name;
  std::string_view summary;
  int seats = 2;
  int sides = 2;
  // Pieces are marbles, which leave the board by ejection. Only drawing depends on this.
  bool ejects = false;
  // The first is the default.
  std::span<const Layout> layouts;

  // Play could go on for ever, so Sumito ends it at a threefold repetition or a ply limit, and a
  // player needs the moves so far as well as the position.
  bool can_repeat = ejects;
  // The side to move is often stuck while the other is not, and a BlockedRule says what follows.
  bool has_blocked_rule = false;
  // Each Notation spells a move differently.
  bool has_notations = false;
  // Tournaments may be scored by the French federation's rules.
  bool has_federation_scoring = false;
  // What Rules::Material() counts, as a word to follow the number.
  std::string_view material_name = "stones";
  // The material that wins at once, or 0 if none does.
  int material_to_win = 0;

  SearchDefaults search_defaults = SearchDefaults::kCloning;
  OpeningDefaults openings;
  TrainingDefaults training;
};

}  // namespace sumito
