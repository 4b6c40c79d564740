// A UAI engine for Ataxx that compiles in a moment, for the tests' git repositories. It plays the
// greedy move SKILL times in a hundred, and otherwise any.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#ifndef SKILL
#define SKILL 90
#endif
#ifndef BENCH
#define BENCH 1000
#endif

namespace {

constexpr int kSide = 7;

int Distance(int a, int b) {
  const int files = std::abs(a % kSide - b % kSide);
  const int ranks = std::abs(a / kSide - b / kSide);
  return files > ranks ? files : ranks;
}

struct Board {
  uint64_t own = 0;
  uint64_t other = 0;
  uint64_t empty = 0;
  uint64_t seed = 0;

  explicit Board(const char* fen) {
    const char mover = std::strchr(fen, ' ')[1];
    for (const char* c = fen; *c != '\0'; ++c) seed = seed * 131 + *c;
    for (int cell = 0; *fen != ' '; ++fen) {
      for (int run = *fen >= '1' && *fen <= '7' ? *fen - '0' : 0; run > 0; --run)
        empty |= uint64_t{1} << cell++;
      if (*fen == 'x' || *fen == 'o') (*fen == mover ? own : other) |= uint64_t{1} << cell++;
      if (*fen == '-') ++cell;
    }
  }

  int Draw(int below) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return static_cast<int>((seed >> 33) % below);
  }

  int Captures(int target) const {
    int count = 0;
    for (uint64_t rest = other; rest != 0; rest &= rest - 1)
      count += Distance(__builtin_ctzll(rest), target) == 1 ? 1 : 0;
    return count;
  }

  void Answer() {
    const int greed = Draw(100) < SKILL ? 100 : 0;
    int best = -1;
    int from = 0;
    int to = 0;
    for (uint64_t targets = empty; targets != 0; targets &= targets - 1) {
      const int target = __builtin_ctzll(targets);
      const int captures = Captures(target);
      for (uint64_t sources = own; sources != 0; sources &= sources - 1) {
        const int distance = Distance(__builtin_ctzll(sources), target);
        const int worth = greed * (2 * captures + 2 - distance) + Draw(100);
        if (distance > 2 || worth <= best) continue;
        best = worth;
        from = __builtin_ctzll(sources);
        to = target;
      }
    }
    if (best < 0) return static_cast<void>(std::puts("bestmove 0000"));
    std::printf("bestmove %c%d%c%d\n", 'a' + from % kSide, kSide - from / kSide, 'a' + to % kSide,
                kSide - to / kSide);
  }
};

}  // namespace

int main(int argc, char** argv) {
  if (argc > 1 && std::strcmp(argv[1], "bench") == 0) {
    std::printf("%d nodes 50000 nps\n", BENCH);
    return 0;
  }
  Board board("7/7/7/7/7/7/7 x");
  char* line = nullptr;
  for (size_t size = 0; getline(&line, &size, stdin) > 0 && line[0] != 'q'; std::fflush(stdout)) {
    if (std::strcmp(line, "uai\n") == 0)
      std::puts("option name Hash type spin default 1 min 1 max 9\nuaiok");
    if (std::strcmp(line, "isready\n") == 0) std::puts("readyok");
    if (std::strncmp(line, "position fen ", 13) == 0) board = Board(line + 13);
    if (line[0] == 'g') board.Answer();
  }
  std::free(line);
}
