#include "coordinator/jobs/match/match_job.h"

#include <algorithm>
#include <cmath>

#include "coordinator/jobs/checkpoint.h"
#include "coordinator/jobs/match/match.pb.h"
#include "coordinator/jobs/results/statistics.h"
#include "coordinator/jobs/results/typed.h"
#include "coordinator/stats/choosing/duration.h"
#include "coordinator/stats/choosing/intervals.h"
#include "eval/records/limits.h"

namespace sumito {
namespace {

// Identical engines would need thousands of pairs to reach a bound, and none of them is evidence.
constexpr uint64_t kIdenticalUnitsToStop = 200;
// For a match that stops at a width.
constexpr uint64_t kLeastUnitsToMeasure = 10;
constexpr uint64_t kLopsidedUnitsToStop = 500;

}  // namespace

absl::Status ResolveMatchSpec(v1::MatchSpec& match) {
  if (match.has_then()) {
    if (!match.has_sprt() || !IsSet(match.then()))
      return BadInput("--then-tc gives a limit for the second run of a sequential test");
    SUMITO_RETURN_IF_ERROR(CheckLimit(match.then()));
  }
  if (match.until_elo95() != 0) {
    if (match.has_sprt() || !(match.until_elo95() >= 0.01 && match.until_elo95() <= 1000))
      return BadInput("--until-elo95 is from 0.01 to 1000, and is not for a sequential test");
    return CheckGames(std::max<uint64_t>(1, match.games()));
  }
  if (!match.has_sprt()) return CheckGames(match.games());
  SUMITO_RETURN_IF_ERROR(CheckGames(std::max<uint64_t>(1, match.games()), "--max-games"));
  ResolveSprt(*match.mutable_sprt());
  return SprtOf(match.sprt()).Check();
}

MatchJob::MatchJob(const v1::JobSpec& spec, const Variant& variant, Openings openings)
    : PairedJob(spec, variant, std::move(openings)),
      max_units_(spec.match().games() > 0 ? UnitsFor(spec.match().games(), variant)
                                          : uint64_t{1} << 48),
      until_elo95_(spec.match().until_elo95()),
      scores_(variant.sides()) {
  if (spec.match().has_sprt()) sprt_ = SprtOf(spec.match().sprt());
  if (spec.match().games() % variant.sides() != 0) {
    Warn(fmt::format("each opening is played {} times, so {} games became {}", variant.sides(),
                     spec.match().games(), max_units_ * variant.sides()));
  }
}

bool MatchJob::PlaysIdentically() const { return identical_units_ == folded() && folded() >= 4; }

bool MatchJob::PassesAsIdentical() const {
  return sprt_ && sprt_->elo0 + sprt_->elo1 < 0 &&
         (spec().engines(0).identity() == spec().engines(1).identity() ||
          (PlaysIdentically() && folded() >= std::min(kIdenticalUnitsToStop, openings().limit())));
}

bool MatchJob::IsNarrowEnough() const {
  if (folded() < kLeastUnitsToMeasure || EstimateElo(scores_).elo95 > until_elo95_) return false;
  return !IsEloClamped(scores_) && SoundMargin(scores_) <= until_elo95_;
}

bool MatchJob::IsTooLopsided() const {
  return until_elo95_ > 0 && folded() >= kLopsidedUnitsToStop && IsEloClamped(scores_);
}

bool MatchJob::HasAllUnits() const {
  if (folded() >= ExpectedUnits() || PassesAsIdentical()) return true;
  if (until_elo95_ > 0) return IsNarrowEnough() || IsTooLopsided();
  return sprt_ && (sprt_->Judge(llr_) != Sprt::Verdict::kUndecided ||
                   (PlaysIdentically() && folded() >= kIdenticalUnitsToStop));
}

StepPlan MatchJob::PlanSteps(double /*seconds*/) {
  StepPlan plan;
  const bool passed = sprt_ && (sprt_->Judge(llr_) == Sprt::Verdict::kH1 || PassesAsIdentical());
  plan.done = !spec().match().has_then() || !passed || FinishedStep("then") != nullptr;
  if (plan.done || FindStep("then") != nullptr) return plan;
  v1::JobSpec& step = AddStep("then", plan).spec;
  step.set_seed(spec().seed() + 1);
  *step.mutable_engines() = spec().engines();
  *step.mutable_conditions()->mutable_limit() = spec().match().then();
  *step.mutable_match() = spec().match();
  step.mutable_match()->clear_then();
  return plan;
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

std::optional<double> MatchJob::ExpectedUnitsLeft() const {
  if (sprt_) return sumito::ExpectedUnitsLeft(*sprt_, scores_, llr_);
  if (until_elo95_ > 0) return sumito::ExpectedUnitsLeft(until_elo95_, scores_);
  return std::nullopt;
}

void MatchJob::TransferState(Checkpoint& checkpoint) {
  openings().Transfer(checkpoint);
  checkpoint(llr_, scores_, sum_, squares_, wins_, losses_, identical_units_, decided_by_opening_,
             trace_);
}

void MatchJob::ReportTest(const Sprt& sprt, v1::MatchResult& result) const {
  v1::SprtResult& test = *result.mutable_sprt() = SprtResultOf(sprt, llr_);
  if (PassesAsIdentical()) {
    result.set_identical(true);
    test.set_verdict(v1::SprtResult::H1);
  }
  if (const v1::JobStatus* then = FindStep("then")) {
    *result.mutable_then() = *then;
    test.set_verdict(Unwrap<v1::MatchResult>(then->result()).sprt().verdict());
  }
}

void MatchJob::ReportResult(const v1::GameTally& tally, v1::JobStatus& status) const {
  v1::MatchResult result;
  *result.mutable_tally() = tally;
  result.add_engines(NameOf(0));
  result.add_engines(NameOf(1));
  result.set_wins(wins_);
  result.set_losses(losses_);
  result.set_draws(games() - wins_ - losses_);
  result.set_points(sum_);
  result.set_unit_squares(squares_);
  *result.mutable_estimate() = EloResultOf(scores_);
  result.set_decided_by_opening(decided_by_opening_);
  if (sprt_) ReportTest(*sprt_, result);
  trace_.CopyTo(*result.mutable_trace());
  const EloRange anytime = AnytimeRange(scores_);
  if (anytime.low) result.set_anytime_low(*anytime.low);
  if (anytime.high) result.set_anytime_high(*anytime.high);
  if (until_elo95_ > 0) result.set_narrow_enough(IsNarrowEnough());
  Wrap(result, *status.mutable_result());

  if (spec().match().games() > 0 || openings().limit() < 20'000)
    WarnIfOpeningsRunOut(max_units_, status);
  if (PlaysIdentically()) {
    status.add_warnings(
        fmt::format("the engines play identically: in all {} pairs both games were the same, so "
                    "more games cannot tell them apart",
                    folded()));
  }
  if (IsTooLopsided())
    status.add_warnings("one engine wins nearly every game, so no interval can be that narrow");
  std::string elo = FormatElo(result.estimate());
  if (!HasAllUnits() && !result.estimate().elo95_is_unsound())
    elo += fmt::format(" ({} if stopped now)", FormatRange(anytime));
  if (folded() == 0) elo = "no results yet";
  status.set_headline(sprt_ ? fmt::format("LLR {:.2f} ({:.2f}, {:.2f}), {}", llr_,
                                          sprt_->LowerBound(), sprt_->UpperBound(), elo)
                            : elo);
  if (result.identical())
    status.set_headline(folded() == 0 ? "the engines are identical"
                                      : "the engines play identically");
  if (result.has_then()) {
    status.set_headline(
        fmt::format("passed at {}; at {}: {}", DescribeLimit(spec().conditions().limit()),
                    DescribeLimit(spec().match().then()), result.then().headline()));
    status.set_progress(result.then().progress());
    status.clear_expected_games();
  }
}

}  // namespace sumito
