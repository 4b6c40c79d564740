#include "coordinator/stats/tuning/tuner.h"

#include "coordinator/stats/elo.h"

namespace sumito {
namespace {

constexpr double kLogitPerElo = 1 / kEloPerLogit;
// The edges of an option's region lose this many standard errors of a match of all the units.
constexpr double kDepthErrors = 6;
// Or less, so that all the options together make a difference of about this much.
constexpr double kMostDepth = 200;
// A refit is spread over units, so that none takes long to fold.
constexpr size_t kRefitsPerUnit = 8;

// Under a long lag, many short stages would wander off before any of them had been played.
uint64_t LeastStage(uint64_t lag) { return std::max<uint64_t>(32, lag / 8); }

}  // namespace

Tuner::Tuner(std::span<const Axis> axes, int sides, uint64_t seed, uint64_t lag)
    : sides_(sides),
      seed_(seed),
      lag_(lag),
      next_refit_(LeastStage(lag)),
      options_(axes.begin(), axes.end()),
      interactions_(axes.size()) {
  AddStage(0);
}

void Tuner::AddStage(uint64_t first_unit) {
  first_units_.push_back(first_unit);
  for (OptionModel& option : options_) option.AddStage(Depth());
}

void Tuner::Resume(uint64_t lag) {
  lag_ = lag;
  for (uint64_t& first : first_units_) first = std::min(first, folded_);
}

size_t Tuner::StageOf(uint64_t unit) const {
  return std::ranges::upper_bound(first_units_, unit) - first_units_.begin() - 1;
}

Tuner::Draw Tuner::DrawFor(uint64_t unit, size_t stage, size_t option) const {
  Random random(Mix(Mix(seed_, unit), option));
  return {options_[option].ChooseDuel(stage, random.Uniform()), random.Below(2) != 0};
}

Tuner::Players Tuner::Plan(uint64_t unit) const {
  const size_t stage = StageOf(unit);
  Players players;
  for (size_t i = 0; i < options_.size(); ++i) {
    const Draw draw = DrawFor(unit, stage, i);
    const OptionModel::Duel& duel = options_[i].duel(stage, draw.duel);
    players[draw.swapped ? 1 : 0].push_back(duel.first);
    players[draw.swapped ? 0 : 1].push_back(duel.second);
  }
  return players;
}

void Tuner::Fold(double score, std::array<bool, 2> crashed) {
  const size_t stage = StageOf(folded_);
  std::vector<Draw> draws(options_.size());
  bool explained = false;
  for (size_t i = 0; i < options_.size(); ++i) {
    draws[i] = DrawFor(folded_, stage, i);
    const OptionModel::Duel& duel = options_[i].duel(stage, draws[i].duel);
    CrashRecord& record = options_[i].crashes();
    for (const int player : {0, 1}) {
      const double value = draws[i].swapped == (player == 1) ? duel.first : duel.second;
      record.Add(value, crashed[player]);
      explained = explained || (crashed[player] && record.IsBarred(value));
    }
  }
  // A crash that one value explains says nothing about the other options. Any other is a loss.
  if (!explained) Learn(stage, draws, score);
  if (++folded_ >= next_refit_) ContinueRefit();
}

// One step of iteratively reweighted least squares, for one unit.
void Tuner::Learn(size_t stage, std::span<const Draw> draws, double score) {
  std::vector<double> gaps(options_.size());
  std::vector<double> shifts(options_.size());
  double elo = 0;
  for (size_t i = 0; i < options_.size(); ++i) {
    const OptionModel::Duel& duel = options_[i].duel(stage, draws[i].duel);
    const double sign = draws[i].swapped ? -1 : 1;
    elo += sign * duel.predicted;
    if (!options_[i].IsOrdered()) continue;
    gaps[i] = sign * (duel.first - duel.second);
    shifts[i] = (duel.first + duel.second) / 2 - options_[i].midpoint(stage);
  }
  const double expected = ScoreOfElo(elo + interactions_.Predict(gaps, shifts), sides_);
  // The floor keeps an upset from counting as a measurement of thousands of Elo.
  const double variance = std::max(0.04, expected * (1 - expected));
  squares_ += (score - expected) * (score - expected);
  variances_ += variance;
  const double weight = variance * kLogitPerElo * kLogitPerElo;
  const double residual = (score - expected) * kLogitPerElo;
  for (size_t i = 0; i < options_.size(); ++i)
    options_[i].AddResult(stage, draws[i].duel, weight, draws[i].swapped ? -residual : residual);
  interactions_.Add(gaps, shifts, weight, residual);
}

double Tuner::Depth() const {
  // With draws or without, an Elo is an Elo: quiet games do not make the region smaller.
  const double error = std::sqrt(2 / static_cast<double>(folded_ + 1)) / kLogitPerElo;
  return std::min(kDepthErrors * error, kMostDepth / std::sqrt(options_.size() + 6));
}

OptionModel::Context Tuner::ContextOf(size_t option) const {
  // The more options a user tunes at once, the less each is likely to be off.
  const double reach = std::clamp(1.2 / std::sqrt(options_.size()), 0.16, 0.7);
  OptionModel::Context context = {std::vector<OptionModel::Tilt>(first_units_.size()), Dispersion(),
                                  Depth(), reach, CurvePosterior::kUsualShapes};
  // The other options' shapes are the prior for this one's.
  for (size_t i = 0; i < options_.size(); ++i) {
    const OptionModel& other = options_[i];
    if (i == option) continue;
    if (other.axis().kind != Axis::Kind::kChoice && other.IsEffective())
      CurvePosterior::LearnShapes(context.shapes, other.shapes());
    if (!other.IsOrdered() || !options_[option].IsOrdered()) continue;
    const Interactions::Term& term = interactions_.Between(option, i);
    for (size_t stage = 0; stage < first_units_.size(); ++stage) {
      const double shift = other.midpoint(stage) - other.centre();
      context.tilts[stage].slope += term.mean * shift;
      context.tilts[stage].variance += term.variance * shift * shift;
    }
  }
  return context;
}

void Tuner::ContinueRefit() {
  if (refitted_ == 0) {
    std::vector<double> steepness(options_.size());
    std::ranges::transform(options_, steepness.begin(), &OptionModel::Steepness);
    interactions_.Refit(steepness, Dispersion());
  }
  const size_t end = std::min(options_.size(), refitted_ + kRefitsPerUnit);
  for (; refitted_ < end; ++refitted_) options_[refitted_].Refit(ContextOf(refitted_));
  if (refitted_ < options_.size()) return;
  refitted_ = 0;
  next_refit_ = folded_ + std::max(LeastStage(lag_), folded_ / 7);
  AddStage(folded_ + lag_ - 1);
}

void Tuner::Refit() {
  refitted_ = 0;
  do {
    ContinueRefit();
  } while (refitted_ != 0);
}

std::vector<double> Tuner::Best() const {
  std::vector<double> values(options_.size());
  std::ranges::transform(options_, values.begin(), &OptionModel::Best);
  return values;
}

}  // namespace sumito
