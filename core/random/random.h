// Random numbers and hashing that give the same values on every machine and in every release.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

namespace sumito {

// The SplitMix64 finalizer (Steele, Lea and Flood, 2014): a bijection that spreads every bit.
constexpr uint64_t Mix(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

constexpr uint64_t Mix(uint64_t a, uint64_t b) { return Mix(Mix(a + 0x9e3779b97f4a7c15) ^ b); }

// SplitMix64. The standard and Abseil distributions differ between versions, so games use this.
class Random {
 public:
  explicit constexpr Random(uint64_t seed) : state_(seed) {}

  constexpr uint64_t Next() { return Mix(state_ += 0x9e3779b97f4a7c15); }

  // In [0, bound).
  constexpr uint32_t Below(uint64_t bound) {
    return static_cast<uint32_t>(((Next() >> 32) * bound) >> 32);
  }

  // In [0, 1).
  constexpr double Uniform() { return static_cast<double>(Next() >> 11) * 0x1p-53; }

  template <typename T>
  void Shuffle(std::span<T> items) {
    // A copy draws the same numbers a little sooner, so that memory can be fetched in time.
    constexpr size_t kLead = 16;
    Random ahead = *this;
    for (size_t i = 0; i < kLead; ++i) ahead.Next();
    for (size_t i = items.size(); i > 1; --i) {
      if (i > kLead) __builtin_prefetch(&items[ahead.Below(i - kLead)]);
      std::swap(items[i - 1], items[Below(i)]);
    }
  }

 private:
  uint64_t state_;
};

}  // namespace sumito
