// Which values of an option crash the engine.
#pragma once

#include <cstdint>
#include <vector>

namespace sumito {

class CrashRecord {
 public:
  void Add(double value, bool crashed);

  // Whether this value, or the nearest that was tried, has crashed the engine most times, and more
  // often than the other options can explain.
  bool IsBarred(double value) const;
  // Whether a value that was tried next to it, on either side, is barred or has never worked.
  bool IsSuspect(double value) const;
  std::vector<double> Barred() const;

  // The least and greatest values tried. There must be one.
  double least() const { return tried_.front().value; }
  double greatest() const { return tried_.back().value; }
  bool empty() const { return tried_.empty(); }

  void Transfer(auto& archive) { archive(tried_, plays_, crashes_); }

 private:
  struct Tried {
    double value = 0;
    uint64_t plays = 0;
    uint64_t crashes = 0;
    bool barred = false;

    void Transfer(auto& archive) { archive(value, plays, crashes, barred); }
  };

  std::vector<Tried> tried_;  // In order of value.
  // Over the values that are not barred.
  uint64_t plays_ = 0;
  uint64_t crashes_ = 0;
};

}  // namespace sumito
