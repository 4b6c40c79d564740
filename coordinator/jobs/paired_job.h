// What the jobs that play pairs share.
#pragma once

#include <utility>

#include "coordinator/jobs/openings.h"
#include "coordinator/jobs/unit_job.h"

namespace sumito {

class PairedJob : public UnitJob {
 public:
  PairedJob(const v1::JobSpec& spec, const Variant& variant, Openings openings)
      : UnitJob(spec, variant), openings_(std::move(openings)) {}

 protected:
  Openings& openings() { return openings_; }
  const Openings& openings() const { return openings_; }

  void PlanPair(uint64_t opening, uint32_t first, uint32_t second, v1::Unit& out) const {
    out.set_start(openings_.At(opening));
    out.add_engines(first);
    out.add_engines(second);
  }

  void WarnIfOpeningsRunOut(uint64_t wanted, v1::JobStatus& status) const {
    if (openings_.limit() >= wanted) return;
    status.add_warnings(fmt::format(
        "{} for these deterministic engines: {} distinct openings allow {} games between two of "
        "them. A repeated game is no new "
        "evidence, so play stops there; --reuse-openings is for engines that vary their play",
        openings_.from_book() ? "the book is too small" : "there are too few openings",
        openings_.limit(), openings_.limit() * variant().sides()));
  }

 private:
  Openings openings_;
};

// At most a few hundred points of something that changes with each unit, evenly spaced, for
// plotting.
template <typename Point>
class Trace {
 public:
  bool IsDue(uint64_t units) const { return units % spacing_ == 0; }

  void Add(Point point) {
    points_.push_back(std::move(point));
    if (points_.size() < 256) return;
    for (size_t i = 0; i < 128; ++i) points_[i] = std::move(points_[2 * i + 1]);
    points_.resize(128);
    spacing_ *= 2;
  }

  const std::vector<Point>& points() const { return points_; }

 private:
  std::vector<Point> points_;
  uint64_t spacing_ = 1;
};

}  // namespace sumito
