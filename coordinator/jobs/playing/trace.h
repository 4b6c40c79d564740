// At most a few hundred evenly spaced points of something that changes with each unit, to plot.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "coordinator/jobs/results/results.pb.h"

namespace sumito {

class Trace {
 public:
  bool IsDue(uint64_t units) const { return units % spacing_ == 0; }

  void Add(std::vector<double> point) {
    points_.push_back(std::move(point));
    if (points_.size() < 256) return;
    for (size_t i = 0; i < 128; ++i) points_[i] = std::move(points_[2 * i + 1]);
    points_.resize(128);
    spacing_ *= 2;
  }

  void CopyTo(google::protobuf::RepeatedPtrField<v1::Numbers>& out) const {
    for (const std::vector<double>& point : points_)
      out.Add()->mutable_values()->Assign(point.begin(), point.end());
  }

  void Transfer(auto& archive) { archive(points_, spacing_); }

 private:
  std::vector<std::vector<double>> points_;
  uint64_t spacing_ = 1;
};

}  // namespace sumito
