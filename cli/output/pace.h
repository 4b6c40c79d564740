// How fast a job has gone lately.
#pragma once

#include <deque>
#include <optional>
#include <string>

namespace sumito {

// Looks back ten seconds, or further if few results came in that time, as with long games.
class Pace {
 public:
  struct Reading {
    double seconds = 0;
    double count = 0;  // Of games or positions.
    double progress = 0;
  };

  void Add(const Reading& reading);

  // What each gains in a second. There is no figure until it has risen.
  std::optional<double> CountRate() const { return RateOf(&Reading::count); }
  std::optional<double> ProgressRate() const { return RateOf(&Reading::progress); }

 private:
  std::optional<double> RateOf(double Reading::* field) const;

  std::deque<Reading> changes_;
  double now_ = 0;
};

// As "1,200/s", "11/min" or "30/h".
std::string FormatRate(double per_second);

}  // namespace sumito
