// A UAI engine for Ataxx that sleeps where another would think, so that two cores can stand in for
// hundreds. It plays the greedy move Skill times in a hundred, and otherwise a random one.
#include <chrono>
#include <iostream>
#include <thread>

#include "core/games/games.h"
#include "core/random/random.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

void Serve(const Rules& rules, std::chrono::milliseconds usual) {
  Random random(std::chrono::steady_clock::now().time_since_epoch().count());
  Position position;
  uint32_t skill = 50;
  double pace = 0;
  for (std::string line; std::getline(std::cin, line) && line != "quit"; std::fflush(stdout)) {
    if (line == "uai") {
      fmt::print("option name Skill type spin default 50 min 0 max 100\nuaiok\n");
    } else if (line == "isready") {
      fmt::print("readyok\n");
    } else if (line == "uainewgame") {
      pace = 0;
    } else if (line.starts_with("setoption name Skill")) {
      skill = ParseNumber<uint32_t>(Words(line).back()).value_or(skill);
    } else if (line.starts_with("position fen ")) {
      position = *rules.ParsePosition(line.substr(13));
      // Games differ in length, and the same game always takes as long.
      if (pace == 0) pace = 0.5 + Random(rules.Hash(position)).Uniform();
    } else if (line.starts_with("go")) {
      std::this_thread::sleep_for(usual * pace);
      const MoveList moves = rules.LegalMoves(position);
      const Move move = random.Below(100) < skill ? rules.GreedyMove(position)
                                                  : moves[random.Below(moves.size())];
      fmt::print("bestmove {}\n", rules.FormatMove(move, Notation::kAbaPro));
    }
  }
}

}  // namespace
}  // namespace sumito

int main() { sumito::Serve(**sumito::FindGame("ataxx"), std::chrono::milliseconds(10)); }
