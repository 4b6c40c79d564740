#include "cli/output/pace.h"

#include <cmath>

#include "coordinator/report/text.h"

namespace sumito {
namespace {

constexpr double kWindowSeconds = 10;
constexpr size_t kWindowChanges = 50;
constexpr double kLeastSeconds = 0.3;

}  // namespace

void Pace::Add(const Reading& reading) {
  now_ = reading.seconds;
  if (changes_.empty() || reading.count != changes_.back().count ||
      reading.progress != changes_.back().progress)
    changes_.push_back(reading);
  while (changes_.size() > kWindowChanges && now_ - changes_[1].seconds > kWindowSeconds)
    changes_.pop_front();
}

std::optional<double> Pace::RateOf(double Reading::* field) const {
  if (changes_.empty()) return std::nullopt;
  const double span = now_ - changes_.front().seconds;
  const double gained = changes_.back().*field - changes_.front().*field;
  if (span < kLeastSeconds || gained <= 0) return std::nullopt;
  return gained / span;
}

std::string FormatRate(double per_second) {
  constexpr double kLeastShown = 3;  // Rounding misstates a smaller figure.
  if (per_second >= kLeastShown) return Grouped(std::llround(per_second)) + "/s";
  if (per_second * 60 >= kLeastShown) return Grouped(std::llround(per_second * 60)) + "/min";
  return Grouped(std::llround(per_second * 3600)) + "/h";
}

}  // namespace sumito
