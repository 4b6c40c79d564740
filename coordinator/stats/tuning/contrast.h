// What a tune measures of one option, and where.
#pragma once

namespace sumito {

// A measurement of the Elo by which one value beats another.
struct Contrast {
  double first;
  double second;
  double elo;
  double precision;  // One over its variance.
};

// The part of an option's range that is being explored. The curve is most detailed there.
struct Region {
  double centre = 0;
  double below = 1;
  double above = 1;

  double width() const { return (below + above) / 2; }
  void Transfer(auto& archive) { archive(centre, below, above); }
};

}  // namespace sumito
