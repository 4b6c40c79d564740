#include "coordinator/jobs/bisect/bisect_job.h"

#include <cmath>
#include <numeric>

#include "coordinator/jobs/checkpoint.h"
#include "coordinator/jobs/engines.h"
#include "coordinator/jobs/results/typed.h"
#include "coordinator/stats/elo.h"
#include "core/random/random.h"

namespace sumito {
namespace {

constexpr uint64_t kPairsPerChoice = 8;
// An update grows with the cube of the versions, and takes a millisecond at about this many.
constexpr int kMaxVersionsForQuickUpdate = 40;
// Before any game, that no version lost strength has a chance of one half.
constexpr double kConfidenceToNarrow = 0.6;
// Another build must promise this much more than the versions that are built already.
constexpr double kAppealOfUnbuiltVersion = 0.6;

}  // namespace

BisectJob::BisectJob(const v1::JobSpec& spec, const Variant& variant, Openings openings)
    : PairedJob(spec, variant, std::move(openings)),
      max_units_(UnitsFor(spec.bisect().max_games(), variant)),
      search_(spec.engines_size(), spec.bisect().elo()) {
  if (const std::vector<double> appeal = Appeal(); !appeal.empty()) search_.Update(appeal);
  for (uint32_t i = 0; i < spec.lag(); ++i) PlanAnother();
}

std::vector<double> BisectJob::Appeal() const {
  std::vector<double> appeal;
  if (std::ranges::none_of(spec().engines(), HasSource)) return appeal;
  for (const v1::Engine& engine : spec().engines())
    appeal.push_back(HasSource(engine) && CanDoWithout(appeal.size()) ? kAppealOfUnbuiltVersion
                                                                      : 1);
  for (const auto& [versions, openings] : played_)
    appeal[versions.first] = appeal[versions.second] = 1;
  for (const auto& [version, reason] : unbuilt_) appeal[version] = 0;
  return appeal;
}

// Hundreds of pairs on the one best comparison would say one thing many times over. So in a wide
// search the pairs take turns at spans that each hold about half of the suspicion, with their ends
// spread evenly over it.
CulpritSearch::Versions BisectJob::ChooseVersions(uint64_t unit) const {
  if (!spec().bisect().wide() || Confidence() > kConfidenceToNarrow) return search_.next();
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
  const bool playable = !unbuilt_.contains(span.first) && !unbuilt_.contains(span.second);
  return span.first < span.second && playable ? span : search_.next();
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
  update_due_ = folded() % kPairsPerChoice == 0;
  if (unit.has_unbuilt()) {
    update_due_ = unbuilt_.try_emplace(unit.unbuilt().engine(), unit.unbuilt().reason()).second;
  } else {
    search_.Add(planned_.front().versions,
                static_cast<double>(PairPoints(unit)) / (2 * kGamePoints));
  }
  planned_.pop_front();
  if (!update_due_) return PlanAnother();
  if (spec().engines_size() <= kMaxVersionsForQuickUpdate) RunSlowWork();
}

void BisectJob::RunSlowWork() {
  update_due_ = false;
  search_.Update(Appeal());
  PlanAnother();
}

void BisectJob::TransferState(Checkpoint& checkpoint) {
  openings().Transfer(checkpoint);
  checkpoint(max_units_, search_, update_due_, planned_, played_, unbuilt_);
}

BisectJob::Answer BisectJob::Likeliest() const {
  const std::span<const double> chances = search_.chances();
  Answer best = {.chance = chances[0]};
  for (Answer next = {1, 1}; next.last < chances.size(); ++next.last) {
    next.chance += chances[next.last];
    if (unbuilt_.contains(next.last)) continue;
    if (next.chance > best.chance) best = next;
    next.first = next.last + 1;
    next.chance = 0;
  }
  return best;
}

void BisectJob::ReportAnswer(v1::BisectResult& result, v1::JobStatus& status) const {
  const Answer answer = Likeliest();
  result.set_confidence(answer.chance);
  if (!IsSure()) {
    return status.set_headline(fmt::format("{}: at best {:.1f}% sure of any answer",
                                           HasAllUnits() ? "inconclusive" : "searching",
                                           100 * answer.chance));
  }
  std::string culprit = NameOf(answer.last);
  if (answer.last == 0) {
    result.set_verdict(v1::BisectResult::none);
    culprit = "no version";
  } else if (answer.first < answer.last) {
    result.set_verdict(v1::BisectResult::unbuildable);
    for (size_t version = answer.first; version <= answer.last; ++version)
      result.add_suspects(NameOf(version));
    culprit = fmt::format("one of {} to {}", NameOf(answer.first), culprit);
  } else {
    result.set_verdict(v1::BisectResult::found);
    result.set_culprit(culprit);
    const v1::Lineage& lineage = spec().engines(static_cast<int>(answer.last)).lineage();
    if (lineage.has_commit()) {
      result.set_commit(lineage.commit().hash());
      result.set_subject(lineage.commit().subject());
    }
  }
  status.set_headline(fmt::format("{} lost strength ({:.1f}% sure)", culprit, 100 * answer.chance));
}

void BisectJob::ReportResult(const v1::GameTally& tally, v1::JobStatus& status) const {
  v1::BisectResult result;
  *result.mutable_tally() = tally;
  ReportAnswer(result, status);
  result.set_no_loss_chance(search_.chances()[0]);
  for (const auto& [version, reason] : unbuilt_) {
    v1::BisectResult::Skipped& skipped = *result.add_skipped();
    skipped.set_name(NameOf(version));
    skipped.set_reason(reason);
  }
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
}

}  // namespace sumito
