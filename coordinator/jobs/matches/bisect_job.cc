#include "coordinator/jobs/matches/bisect_job.h"

#include <algorithm>

namespace sumito {
namespace {

constexpr uint64_t kPairsPerChoice = 8;

}  // namespace

BisectJob::BisectJob(const v1::JobSpec& spec, const Variant& variant, Openings openings)
    : PairedJob(spec, variant, std::move(openings)),
      most_units_(UnitsFor(spec.bisect().max_games() > 0 ? spec.bisect().max_games() : 100'000)),
      wanted_confidence_(spec.bisect().confidence() > 0 ? spec.bisect().confidence() : 0.97),
      search_(spec.engines_size(), spec.bisect().elo() > 0 ? spec.bisect().elo() : 50) {
  for (uint32_t i = 0; i < (spec.lag() > 0 ? spec.lag() : 32); ++i) PlanAnother();
}

void BisectJob::PlanAnother() {
  const uint64_t unit = folded() + planned_.size();
  if (unit >= most_units_) return;
  const CulpritSearch::Versions versions = search_.next();
  std::vector<bool>& played = played_[versions];
  uint64_t opening = unit;
  if (openings().Available(unit + 1) <= unit) {
    // The openings have all been played, but perhaps not by these two.
    played.resize(openings().limit());
    opening = std::ranges::find(played, false) - played.begin();
    if (opening == played.size()) {
      most_units_ = unit;
      return;
    }
  }
  played.resize(std::max<size_t>(played.size(), opening + 1));
  played[opening] = true;
  planned_.push_back({versions, opening});
}

void BisectJob::Plan(uint64_t unit, v1::Unit& out) const {
  const Pair& pair = planned_[unit - folded()];
  PlanPair(pair.opening, pair.versions.second, pair.versions.first, out);
}

void BisectJob::FoldResult(const v1::UnitSummary& unit) {
  search_.Add(planned_.front().versions, static_cast<double>(PairPoints(unit)) / (2 * kGamePoints));
  planned_.pop_front();
  if (folded() % kPairsPerChoice == 0) search_.Update();
  PlanAnother();
}

size_t BisectJob::Likeliest() const {
  return std::ranges::max_element(search_.chances()) - search_.chances().begin();
}

std::string BisectJob::Report(Json& report, v1::JobStatus& status) const {
  const size_t likeliest = Likeliest();
  const bool sure = Confidence() >= wanted_confidence_;
  report["culprit"] = sure && likeliest > 0 ? Json(NameOf(likeliest)) : Json();
  report["verdict"] = "inconclusive";
  if (sure) report["verdict"] = likeliest > 0 ? "found" : "none";
  report["confidence"] = Confidence();
  report["no_loss_chance"] = search_.chances()[0];
  for (size_t version = 0; version < search_.chances().size(); ++version) {
    report["versions"].push_back(
        {{"name", NameOf(version)}, {"chance", version == 0 ? 0 : search_.chances()[version]}});
  }
  report["steps"] = Json::array();
  for (const auto& [versions, c] : search_.comparisons()) {
    const double mean = c.sum / c.pairs;
    const double margin = kZ95 * std::sqrt(c.squares - c.sum * mean + 0.125) / c.pairs;
    report["steps"].push_back(
        {{"earlier", NameOf(versions.first)},
         {"later", NameOf(versions.second)},
         {"games", std::llround(2 * c.pairs)},
         {"elo", EloOfScore(mean)},
         {"elo95", (EloOfScore(mean + margin) - EloOfScore(mean - margin)) / 2}});
  }
  if (!sure) WarnIfOpeningsRunOut(IsDone() ? most_units_ + 1 : 1000, status);
  const std::string claim =
      likeliest > 0 ? NameOf(likeliest) + " lost strength" : "no version lost strength";
  return fmt::format("{} ({:.1f}% sure)", claim, 100 * Confidence());
}

}  // namespace sumito
