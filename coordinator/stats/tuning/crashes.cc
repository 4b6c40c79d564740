#include "coordinator/stats/tuning/crashes.h"

#include <algorithm>
#include <cmath>

namespace sumito {
namespace {

// Chernoff's bound on so many crashes happening by chance, as a negative logarithm.
double Surprise(uint64_t crashes, uint64_t plays, double chance) {
  const double rate = static_cast<double>(crashes) / (static_cast<double>(plays) + 1e-6);
  if (rate <= chance) return 0;
  return static_cast<double>(plays) *
         (rate * std::log(rate / chance) + (1 - rate) * std::log((1 - rate) / (1 - chance)));
}

}  // namespace

void CrashRecord::Add(double value, bool crashed) {
  auto at = std::ranges::lower_bound(tried_, value, {}, &Tried::value);
  if (at == tried_.end() || at->value != value) at = tried_.insert(at, {value});
  if (!at->barred) {
    plays_ -= at->plays;
    crashes_ -= at->crashes;
  }
  ++at->plays;
  at->crashes += crashed ? 1 : 0;
  const double elsewhere = static_cast<double>(crashes_ + 1) / static_cast<double>(plays_ + 2);
  // Not every time, since a game also ends when the rival crashes first.
  at->barred = at->crashes >= 4 && 5 * at->crashes >= 3 * at->plays &&
               (at->barred || Surprise(at->crashes, at->plays, elsewhere) > 12);
  if (!at->barred) {
    plays_ += at->plays;
    crashes_ += at->crashes;
  }
}

bool CrashRecord::IsBarred(double value) const {
  if (tried_.empty()) return false;
  auto at = std::ranges::lower_bound(tried_, value, {}, &Tried::value);
  if (at == tried_.end() || (at != tried_.begin() && value - at[-1].value < at->value - value))
    --at;
  return at->barred;
}

bool CrashRecord::IsSuspect(double value) const {
  const auto at = std::ranges::lower_bound(tried_, value, {}, &Tried::value);
  const auto suspect = [&](const Tried& tried) {
    return tried.barred || tried.crashes == tried.plays;
  };
  if (at != tried_.end() && (suspect(*at) || at->value == value)) return suspect(*at);
  return at != tried_.begin() && suspect(at[-1]);
}

std::vector<double> CrashRecord::Barred() const {
  std::vector<double> values;
  for (const Tried& tried : tried_) {
    if (tried.barred) values.push_back(tried.value);
  }
  return values;
}

}  // namespace sumito
