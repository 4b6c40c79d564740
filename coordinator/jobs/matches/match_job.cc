#include "coordinator/jobs/matches/match_job.h"

#include <algorithm>

namespace sumito {
namespace {

// Identical engines would need thousands of pairs to reach a bound, and none of them is evidence.
constexpr uint64_t kIdenticalUnitsToStop = 200;

}  // namespace

Sprt SprtOf(const v1::SprtBounds& bounds) {
  return {bounds.elo0(), bounds.elo1(), bounds.logistic(),
          bounds.alpha() != 0 ? bounds.alpha() : 0.05, bounds.beta() != 0 ? bounds.beta() : 0.05};
}

MatchJob::MatchJob(const v1::JobSpec& spec, const Variant& variant, Openings openings)
    : PairedJob(spec, variant, std::move(openings)),
      most_units_(spec.match().games() > 0 ? UnitsFor(spec.match().games()) : uint64_t{1} << 48),
      scores_(variant.sides()) {
  if (spec.match().has_sprt()) sprt_ = SprtOf(spec.match().sprt());
  if (spec.match().games() % variant.sides() != 0) {
    Warn(fmt::format("each opening is played {} times, so {} games became {}", variant.sides(),
                     spec.match().games(), most_units_ * variant.sides()));
  }
}

bool MatchJob::PlaysIdentically() const { return identical_units_ == folded() && folded() >= 4; }

bool MatchJob::IsDone() const {
  if (folded() >= ExpectedUnits()) return true;
  return sprt_ && (sprt_->Judge(llr_) != Sprt::Verdict::kUndecided ||
                   (PlaysIdentically() && folded() >= kIdenticalUnitsToStop));
}

void MatchJob::FoldResult(const v1::UnitSummary& unit) {
  const uint32_t points = PairPoints(unit);
  scores_.Add(points);
  const double score = static_cast<double>(points) / kGamePoints;
  sum_ += score;
  squares_ += score * score;
  for (int game = 0; game < unit.games_size(); ++game) {
    wins_ += unit.games(game).points(game) == kGamePoints ? 1 : 0;
    losses_ += unit.games(game).points(game) == 0 ? 1 : 0;
  }
  const v1::Outcome& first = unit.games(0);
  const int sides = variant().sides();
  const auto all = [&](auto same) { return std::ranges::all_of(unit.games(), same) ? 1 : 0; };
  identical_units_ += all([&](const v1::Outcome& game) {
    return game.fingerprint() == first.fingerprint() && !IsForfeit(game);
  });
  decided_by_opening_ += all([&](const v1::Outcome& game) {
    return WinnersOf(game, sides) == WinnersOf(first, sides) && Count(WinnersOf(game, sides)) == 1;
  });
  if (sprt_) llr_ = sprt_->Llr(scores_);
  if (trace_.IsDue(folded())) {
    const EloEstimate estimate = EstimateElo(scores_);
    trace_.Add({static_cast<double>(games()), std::round(10 * estimate.elo) / 10,
                std::round(10 * estimate.elo95) / 10, std::round(1000 * llr_) / 1000});
  }
  Plannable(folded() + 1);  // Finds out whether that was the last opening.
}

double MatchJob::Progress() const {
  if (!sprt_) return UnitJob::Progress();
  return std::max({UnitJob::Progress(), llr_ / sprt_->UpperBound(), llr_ / sprt_->LowerBound()});
}

std::string MatchJob::Report(Json& report, v1::JobStatus& status) const {
  report["engines"] = {NameOf(0), NameOf(1)};
  report["wins"] = wins_;
  report["losses"] = losses_;
  report["draws"] = games() - wins_ - losses_;
  report["points"] = sum_;
  report["unit_squares"] = squares_;
  ReportElo(scores_, report);
  report["decided_by_opening"] = decided_by_opening_;
  if (sprt_) ReportSprt(*sprt_, llr_, report);
  report["trace"] = trace_.points();
  if (spec().match().games() > 0 || openings().limit() < 20'000)
    WarnIfOpeningsRunOut(most_units_, status);
  if (PlaysIdentically()) {
    status.add_warnings(
        fmt::format("the engines play identically: in all {} pairs both games were the same, so "
                    "more games cannot tell them apart",
                    folded()));
  }
  const EloEstimate estimate = EstimateElo(scores_);
  std::string elo = fmt::format("{:+.1f} ± {:.1f} Elo", estimate.elo, estimate.elo95);
  if (scores_.IsSweep()) elo = fmt::format("{:+.0f} Elo, a bound", estimate.elo);
  if (folded() == 0) elo = "no results yet";
  return sprt_ ? fmt::format("LLR {:.2f} ({:.2f}, {:.2f}), {}", llr_, sprt_->LowerBound(),
                             sprt_->UpperBound(), elo)
               : elo;
}

}  // namespace sumito
