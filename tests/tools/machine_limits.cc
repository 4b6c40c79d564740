// What one core can do at best, for tests/benchmarks/speed.py. Prints a JSON object of rates a
// second.
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdio>

namespace {

template <typename Work>
double RateOf(int times, Work work) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < times; ++i) work();
  return times / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Adding to floats that are in the first-level cache, with the widest vectors.
constexpr int kFloats = 4096;
#if defined(__x86_64__)
[[gnu::target_clones("avx512f", "avx2", "default")]]
#endif
void AddToFloats() {
  alignas(64) static std::array<float, kFloats> floats;
#pragma GCC unroll 8
  for (float& number : floats) number += 1;
  asm volatile("" : "+m"(floats));
}

// A byte to another process through a pipe, and back.
double RoundTrips() {
  std::array<int, 2> out{};
  std::array<int, 2> back{};
  if (pipe(out.data()) != 0 || pipe(back.data()) != 0) return 0;
  char byte = 0;
  if (fork() == 0) {
    close(out[1]);
    while (read(out[0], &byte, 1) == 1 && write(back[1], &byte, 1) == 1) continue;
    _exit(0);
  }
  close(back[1]);
  const double rate = RateOf(100'000, [&] {
    if (write(out[1], &byte, 1) != 1 || read(back[0], &byte, 1) != 1) _exit(1);
  });
  close(out[1]);
  wait(nullptr);
  return rate;
}

}  // namespace

int main() {
  const double additions = kFloats * RateOf(1'000'000, [] { AddToFloats(); });
  std::printf("{\"float_additions\": %.0f, \"round_trips\": %.0f}\n", additions, RoundTrips());
  return 0;
}
