#include "coordinator/jobs/bisect/bisect_job.h"

#include <cmath>
#include <numeric>

#include "coordinator/jobs/bisect/bisect.pb.h"
#include "coordinator/jobs/checkpoint.h"
#include "coordinator/jobs/results/typed.h"
#include "coordinator/stats/elo.h"
#include "core/random/random.h"

namespace sumito {
namespace {

constexpr uint64_t kPairsPerChoice = 8;
// An update grows with the cube of the versions, and takes a millisecond at about this many.
constexpr int kMaxVersionsForQuickUpdate = 40;

}  // namespace

BisectJob::BisectJob(const v1::JobSpec& spec, const Variant& variant, Openings openings)
    : PairedJob(spec, variant, std::move(openings)),
      max_units_(UnitsFor(spec.bisect().max_games(), variant)),
      search_(spec.engines_size(), spec.bisect().elo()) {
  for (uint32_t i = 0; i < spec.lag(); ++i) PlanAnother();
}

// Hundreds of pairs on the one best comparison would say one thing many times over. So in a wide
// search the pairs take turns at spans that each hold about half of the suspicion, with their ends
// spread evenly over it.
CulpritSearch::Versions BisectJob::ChooseVersions(uint64_t unit) const {
  if (!spec().bisect().wide() || Confidence() > 0.5) return search_.next();
  const std::span<const double> chances = search_.chances().subspan(1);
  const double total = std::accumulate(chances.begin(), chances.end(), 0.0);
  const auto version_at = [&](double share) {
    int version = 0;
    for (double left = share * total; version < std::ssize(chances) && left > chances[version] / 2;)
      left -= chances[version++];
    return version;
  };
  const double from = std::fmod(static_cast<double>(unit) * (std::sqrt(5.0) - 1) / 2, 1.0) / 2;
  const CulpritSearch::Versions span = {version_at(from), version_at(from + 0.5)};
  return span.first < span.second ? span : search_.next();
}

void BisectJob::PlanAnother() {
  const uint64_t unit = folded() + planned_.size();
  if (unit >= max_units_) return;
  const CulpritSearch::Versions versions = ChooseVersions(unit);
  RangeSet& played = played_[versions];
  uint64_t opening = unit;
  if (openings().Available(unit + 1) <= unit) {
    // The openings have all been played, but perhaps not by these two.
    const Range fresh = played.FirstGap({0, openings().limit()});
    if (fresh.empty()) {
      max_units_ = unit;
      return;
    }
    opening = fresh.begin;
  }
  played.Add({opening, opening + 1});
  planned_.push_back({versions, opening});
}

void BisectJob::PlanUnit(uint64_t unit, v1::Unit& out) const {
  const Pair& pair = planned_[unit - folded()];
  PlanPair(pair.opening, pair.versions.second, pair.versions.first, out);
}

void BisectJob::FoldResult(const v1::UnitSummary& unit) {
  search_.Add(planned_.front().versions, static_cast<double>(PairPoints(unit)) / (2 * kGamePoints));
  planned_.pop_front();
  update_due_ = folded() % kPairsPerChoice == 0;
  if (!update_due_) return PlanAnother();
  if (spec().engines_size() <= kMaxVersionsForQuickUpdate) RunSlowWork();
}

void BisectJob::RunSlowWork() {
  update_due_ = false;
  search_.Update();
  PlanAnother();
}

void BisectJob::TransferState(Checkpoint& checkpoint) {
  openings().Transfer(checkpoint);
  checkpoint(max_units_, search_, update_due_, planned_, played_);
}

size_t BisectJob::Likeliest() const {
  return std::ranges::max_element(search_.chances()) - search_.chances().begin();
}

void BisectJob::ReportResult(const v1::GameTally& tally, v1::JobStatus& status) const {
  const size_t likeliest = Likeliest();
  v1::BisectResult result;
  *result.mutable_tally() = tally;
  if (IsSure() && likeliest > 0) result.set_culprit(NameOf(likeliest));
  if (IsSure())
    result.set_verdict(likeliest > 0 ? v1::BisectResult::found : v1::BisectResult::none);
  result.set_confidence(Confidence());
  result.set_no_loss_chance(search_.chances()[0]);
  for (size_t index = 0; index < search_.chances().size(); ++index) {
    v1::BisectResult::Version& version = *result.add_versions();
    version.set_name(NameOf(index));
    version.set_chance(index == 0 ? 0 : search_.chances()[index]);
  }
  for (const auto& [versions, c] : search_.comparisons()) {
    const double mean = c.sum / c.pairs;
    const double margin = kZ95 * std::sqrt(c.squares - c.sum * mean + 0.125) / c.pairs;
    v1::BisectResult::Comparison& step = *result.add_steps();
    step.set_earlier(NameOf(versions.first));
    step.set_later(NameOf(versions.second));
    step.set_games(std::llround(2 * c.pairs));
    step.set_elo(EloOfScore(mean));
    step.set_elo95((EloOfScore(mean + margin) - EloOfScore(mean - margin)) / 2);
  }
  Wrap(result, *status.mutable_result());
  if (!IsSure()) WarnIfOpeningsRunOut(HasAllUnits() ? max_units_ + 1 : 1000, status);
  const std::string claim =
      likeliest > 0 ? NameOf(likeliest) + " lost strength" : "no version lost strength";
  status.set_headline(IsSure() ? fmt::format("{} ({:.1f}% sure)", claim, 100 * Confidence())
                               : fmt::format("{}: at best {:.1f}% sure of any answer",
                                             HasAllUnits() ? "inconclusive" : "searching",
                                             100 * Confidence()));
}

}  // namespace sumito
