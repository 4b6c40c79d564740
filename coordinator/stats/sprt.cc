#include "coordinator/stats/sprt.h"

#include <algorithm>
#include <cmath>

namespace sumito {
namespace {

constexpr double kMaxNormalizedElo = 200;
constexpr double kMaxLogisticElo = 1000;

// The most likely distribution under which `values` have mean 0 is count / (1 + θ·value), where θ
// makes Σ count·value / (1 + θ·value) vanish. That sum falls between its two poles, so Newton's
// method is kept inside a bracket.
double SolveTilt(std::span<const ScoreCell> values, double guess) {
  const auto [least, most] = std::ranges::minmax(values, {}, &ScoreCell::score);
  if (least.score >= 0 || most.score <= 0) return 0;
  double low = -1 / most.score;
  double high = -1 / least.score;
  double tilt = guess > low && guess < high ? guess : 0;
  for (int step = 0; step < 200; ++step) {
    double sum = 0;
    double slope = 0;
    for (const ScoreCell& cell : values) {
      const double term = cell.score / (1 + tilt * cell.score);
      sum += cell.count * term;
      slope += cell.count * term * term;
    }
    (sum > 0 ? low : high) = tilt;
    if (sum * sum < 1e-22 * slope) break;
    const double next = tilt + sum / slope;
    const double inside = next > low && next < high ? next : (low + high) / 2;
    if (inside <= low || inside >= high) break;
    tilt = inside;
  }
  return tilt;
}

// The log-likelihood of the tilted distribution, less that of the observed one.
double TiltedLikelihood(std::span<const ScoreCell> values, double tilt) {
  double likelihood = 0;
  for (const ScoreCell& cell : values) likelihood -= cell.count * std::log1p(tilt * cell.score);
  return likelihood;
}

// The constraint mean - even = t·σ is not linear in the distribution. It is linearised at the
// current one, σ ≈ E[σ + (x - mean)²/σ] / 2, and solved again until the distribution stops moving.
double LikelihoodOfDeviations(const std::vector<ScoreCell>& cells, double even, double t) {
  std::vector<ScoreCell> fitted = cells;
  std::vector<ScoreCell> values = cells;
  for (ScoreCell& cell : fitted) cell.count = 1;
  Moments at = MomentsOf(fitted);
  double tilt = 0;
  for (int round = 0; round < 500; ++round) {
    const double sigma = std::sqrt(at.variance);
    for (size_t i = 0; i < cells.size(); ++i) {
      const double distance = cells[i].score - at.mean;
      values[i].score = cells[i].score - even - t * (sigma + distance * distance / sigma) / 2;
    }
    tilt = SolveTilt(values, tilt);
    for (size_t i = 0; i < cells.size(); ++i)
      fitted[i].count = cells[i].count / (1 + tilt * values[i].score);
    const Moments next = MomentsOf(fitted);
    if (std::abs(next.mean - at.mean) + std::abs(next.variance - at.variance) < 1e-10) break;
    // Going only part of the way settles the rare case that would swing back and forth.
    const double share = round < 10 ? 1 : 0.3;
    at.mean = std::lerp(at.mean, next.mean, share);
    at.variance = std::lerp(at.variance, next.variance, share);
  }
  return TiltedLikelihood(values, tilt);
}

}  // namespace

double LikelihoodOfMean(std::vector<ScoreCell> cells, double mean) {
  for (ScoreCell& cell : cells) cell.score -= mean;
  return TiltedLikelihood(cells, SolveTilt(cells, 0));
}

absl::Status Sprt::Check() const {
  if (!(elo0 < elo1)) return BadInput("--elo0 must be below --elo1");
  const double most = logistic ? kMaxLogisticElo : kMaxNormalizedElo;
  if (elo0 < -most || elo1 > most) {
    return BadInput("the bounds [{}, {}] are too extreme: {} bounds lie within ±{}{}", elo0, elo1,
                    logistic ? "logistic" : "normalized", most,
                    logistic ? "" : "; --elo-model logistic takes wider ones");
  }
  if (!(alpha > 0 && alpha < 0.5 && beta > 0 && beta < 0.5))
    return BadInput("--alpha and --beta must lie between 0 and 0.5");
  return absl::OkStatus();
}

double Sprt::LowerBound() const { return std::log(beta / (1 - alpha)); }
double Sprt::UpperBound() const { return std::log((1 - beta) / alpha); }

double Sprt::Llr(const UnitScores& scores) const {
  const std::vector<ScoreCell> cells = scores.Cells();
  const int sides = scores.sides();
  const auto likelihood = [&](double elo) {
    return logistic
               ? LikelihoodOfMean(cells, ScoreOfElo(elo, sides))
               : LikelihoodOfDeviations(cells, 1.0 / sides, elo / NormalizedEloPerDeviation(sides));
  };
  return likelihood(elo1) - likelihood(elo0);
}

Sprt::Verdict Sprt::Judge(double llr) const {
  if (llr >= UpperBound()) return Verdict::kH1;
  return llr <= LowerBound() ? Verdict::kH0 : Verdict::kUndecided;
}

std::string_view VerdictName(Sprt::Verdict verdict) {
  if (verdict == Sprt::Verdict::kUndecided) return "inconclusive";
  return verdict == Sprt::Verdict::kH1 ? "H1" : "H0";
}

}  // namespace sumito
