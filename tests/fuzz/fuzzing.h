// What the fuzzed parsers share.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "core/files/descriptor.h"
#include "core/games/games.h"
#include "core/random/random.h"
#include "core/rules/game_state.h"
#include "tests/fuzz/parsers.h"

namespace sumito {

// Defined in the files beside this one.
extern const FuzzedParser kPositionParser, kMoveParser, kPgnParser, kUaiParser, kUaiServerParser,
    kSettingsParser, kWeightsParser, kDataParser, kReportParser;

inline void Require(bool holds, std::string_view what) {
  if (holds) return;
  fmt::print(stderr, "it is not so that {}\n", what);
  std::abort();
}

// Uses up one byte of the input to choose among `count` things.
inline size_t Choose(std::string_view& input, size_t count) {
  if (input.empty()) return 0;
  const size_t choice = static_cast<uint8_t>(input[0]) % count;
  input.remove_prefix(1);
  return choice;
}

inline const Rules& ChooseGame(std::string_view& input) {
  return *AllGames()[Choose(input, AllGames().size())];
}

// The input with which Choose() makes these choices and leaves `rest`.
inline std::string Seed(std::initializer_list<size_t> choices, std::string_view rest) {
  return std::string(choices.begin(), choices.end()).append(rest);
}

// Up to `plies` greedy and random moves.
inline GameState SeedGame(const Rules& rules, size_t plies) {
  Random random(plies);
  GameState state(rules, rules.DefaultStart());
  while (!state.over() && state.moves().size() < plies) {
    const MoveList moves = rules.LegalMoves(state.position());
    state.Play(random.Below(3) > 0 ? rules.GreedyMove(state.position())
                                   : moves[random.Below(moves.size())]);
  }
  return state;
}

class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes) : file_(memfd_create("input", MFD_CLOEXEC)) {
    Require(write(file_.get(), bytes.data(), bytes.size()) == std::ssize(bytes),
            "the input could be written");
  }

  std::string path() const { return fmt::format("/proc/self/fd/{}", file_.get()); }

 private:
  Descriptor file_;
};

}  // namespace sumito
