// What the jobs that play pairs share.
#pragma once

#include <memory>
#include <utility>

#include "coordinator/jobs/playing/game_job.h"
#include "coordinator/jobs/playing/openings.h"

namespace sumito {

// A subclass transfers openings() with the rest of its state.
class PairedJob : public GameJob {
 public:
  PairedJob(const v1::JobSpec& spec, const Variant& variant, Openings openings)
      : GameJob(spec, variant), openings_(std::move(openings)) {}

 protected:
  Openings& openings() { return openings_; }
  const Openings& openings() const { return openings_; }

  void PlanPair(uint64_t opening, uint32_t first, uint32_t second, v1::Unit& out) const {
    openings_.Assign(opening, out);
    out.add_engines(first);
    out.add_engines(second);
  }

  void WarnIfOpeningsRunOut(uint64_t wanted, v1::JobStatus& status) const {
    if (openings_.limit() >= wanted) return;
    status.add_warnings(fmt::format(
        "{} for these deterministic engines: {} distinct openings allow {} games between two of "
        "them. A repeated game is no new evidence, so play stops there; --reuse-openings is for "
        "engines that vary their play",
        openings_.from_book() ? "the book is too small" : "there are too few openings",
        openings_.limit(), openings_.limit() * variant().sides()));
  }

 private:
  Openings openings_;
};

// JobKind::start for a job that is made from its spec, its variant and its openings. With
// `kAlwaysCycle` it goes round the openings again even for engines that repeat their games.
template <typename Logic, bool kAlwaysCycle = false>
absl::StatusOr<std::unique_ptr<Job>> StartWithOpenings(const v1::JobSpec& spec,
                                                       const Variant& variant, JobInputs& inputs) {
  const bool cycle = kAlwaysCycle || spec.openings().reuse() || !RepeatsGames(spec);
  SUMITO_ASSIGN_OR_RETURN(Openings openings, Openings::Create(spec, variant, inputs, cycle));
  return std::make_unique<Logic>(spec, variant, std::move(openings));
}

}  // namespace sumito
