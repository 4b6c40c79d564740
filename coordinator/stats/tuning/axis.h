// An option as the tuners see it: a range of numbers.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace sumito {

struct Axis {
  // Choices are numbered from 0, and their order means nothing.
  enum class Kind : uint8_t { kReal, kInteger, kChoice };

  Kind kind = Kind::kReal;
  double low = 0;
  double high = 1;
  double start = 0;

  // The distance between neighbouring values. A real option has at least 2,000 of them, at round
  // numbers, so that what is played does not hang on the last bits of any arithmetic.
  double Grain() const {
    return kind == Kind::kReal ? std::pow(10, std::floor(std::log10((high - low) / 2000))) : 1;
  }

  double Nearest(double value) const {
    const double grain = Grain();
    return std::clamp(std::round(value / grain) * grain, low, high);
  }

  // How far from the start to look at first. Engines often declare ranges far wider than is of any
  // use, and then the start's own size is the better guide.
  double FirstWidth() const {
    const double range = high - low;
    return std::max(Grain(), std::clamp(0.75 * std::abs(start), range / 20, range / 4));
  }
};

}  // namespace sumito
