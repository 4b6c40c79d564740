#include "coordinator/stats/tuning/option_model.h"

#include <tuple>

namespace sumito {
namespace {

// Most duels are across the region, and measure the slope. These shares are across its inner half,
// to show whether it is lopsided; from the centre to each edge, for the curvature; and from the
// centre half way to each, which finds a narrow peak.
constexpr double kLeastInnerShare = 0.1;
constexpr double kMostInnerShare = 0.3;
constexpr double kEdgeShare = 0.18;
constexpr double kNearShare = 0.05;
// The curvature need not be known well, so after this many stages the last two shares fall.
constexpr double kEarlyStages = 8;

// The Bayes factor from which an option counts as effective.
constexpr double kEffectiveOdds = 3;
// Below this one it keeps its start value. Between the two, the best guess still gains on average.
constexpr double kIdleOdds = 0.2;
// The share of a contrast that is put down to the model's own faults.
constexpr double kMisfit = 0.1;
// Stages share the error of a cross term, so it does not average out as their own noise does.
constexpr double kSharedTilt = 15;
// The most by which a width grows in a stage.
constexpr double kGrowth = 1.3;
// The greatest width of an effective option, as a share of its range. Few curves are parabolas
// over more.
constexpr double kWidest = 0.25;
// The Elo by which an end of the range may trail the top, and be chosen.
constexpr double kEndBonus = 3;
// A value is tried only if one this much further out is not thought to crash. Finding the exact
// place where crashes begin would waste games in every stage.
constexpr double kCrashClearance = 1.15;
constexpr int kDraws = 400;

// The ends of the middle 95%.
std::pair<double, double> Middle95(std::vector<double>& draws) {
  const auto tail = std::ssize(draws) / 40 - 1;
  std::ranges::nth_element(draws, draws.begin() + tail);
  const double low = draws[tail];
  std::ranges::nth_element(draws, draws.end() - 1 - tail);
  return {low, draws.end()[-1 - tail]};
}

// An option that is never negative is mostly a count or a scale, and ruinous at its least. Starting
// there would hide a best value between that and the start.
Region FirstRegion(const Axis& axis) {
  Region region = {axis.start, axis.FirstWidth(), axis.FirstWidth()};
  if (axis.low >= 0 && axis.start > axis.low)
    region.below = std::clamp(0.75 * axis.start, axis.Grain(), region.below);
  return region;
}

}  // namespace

OptionModel::OptionModel(const Axis& axis) : axis_(axis), region_(FirstRegion(axis)) {}

// The value at this offset from the centre, or a nearer one if that crashes.
double OptionModel::Probe(double offset) const {
  const double least = std::copysign(axis_.Grain(), offset);
  double reach = offset;
  while (std::abs(reach) > axis_.Grain()) {
    const double value = axis_.Nearest(region_.centre + reach);
    if (!crashes_.IsBarred(value) && !crashes_.IsBarred(region_.centre + kCrashClearance * reach))
      return value;
    reach *= 0.8;
  }
  const double value = axis_.Nearest(region_.centre + least);
  return crashes_.IsBarred(value) ? region_.centre : value;
}

std::vector<OptionModel::Duel> OptionModel::OrderedDuels() const {
  const double low = Probe(-region_.below);
  const double high = Probe(region_.above);
  const double centre = region_.centre;
  // The inner values differ from stage to stage, so that nothing stays hidden between two.
  constexpr std::array kInner = {0.5, 0.35, 0.6, 0.45, 0.2};
  const double inner = kInner[(stages_.size() - 1) % kInner.size()];
  const double near_low = Probe((low - centre) * inner - axis_.Grain() / 4);
  const double near_high = Probe((high - centre) * inner);
  const double early = std::clamp(kEarlyStages / static_cast<double>(stages_.size()), 0.4, 1.0);
  const double near = early * kNearShare;
  const double edge = early * kEdgeShare;
  // Lopsidedness begins to matter once the noise is small.
  const double within = std::clamp(0.015 * (static_cast<double>(stages_.size()) - 16),
                                   kLeastInnerShare, kMostInnerShare);
  return {{low, high, 1 - within - 2 * near - 2 * edge},
          {near_low, near_high, within},
          {near_low, centre, near},
          {centre, near_high, near},
          {low, centre, edge},
          {centre, high, edge}};
}

std::vector<OptionModel::Duel> OptionModel::ChoiceDuels() const {
  std::vector<Duel> duels;
  for (const double choice : Candidates()) {
    if (choice != region_.centre) duels.push_back({region_.centre, choice});
  }
  for (Duel& duel : duels) duel.share = 1.0 / static_cast<double>(duels.size());
  return duels;
}

void OptionModel::AddStage(double depth) {
  Stage& stage = stages_.emplace_back();
  stage.duels = axis_.kind == Axis::Kind::kChoice ? ChoiceDuels() : OrderedDuels();
  double left = 1;
  for (Duel& duel : stage.duels) {
    // Where even the nearest value loses much, playing it would drown the other options.
    const double excess = std::max(Loss(duel.first), Loss(duel.second)) / (3 * depth);
    if (excess > 1) duel.share /= std::min(excess * excess, 20.0);
    left -= duel.share;
  }
  stage.duels.push_back({region_.centre, region_.centre, left});
  for (Duel& duel : stage.duels) {
    duel.predicted = curve_.At(duel.first) - curve_.At(duel.second);
    stage.midpoint += duel.share * (duel.first + duel.second) / 2;
  }
}

size_t OptionModel::ChooseDuel(size_t stage, double chance) const {
  const std::vector<Duel>& duels = stages_[stage].duels;
  size_t index = 0;
  while (index + 1 < duels.size() && chance >= duels[index].share) chance -= duels[index++].share;
  return index;
}

void OptionModel::AddResult(size_t stage, size_t index, double weight, double residual) {
  Duel& duel = stages_[stage].duels[index];
  duel.weight += weight;
  duel.moment += weight * duel.predicted + residual;
}

CurvePosterior OptionModel::Fit(const Context& context) const {
  std::vector<Contrast> contrasts;
  for (size_t s = 0; s < stages_.size(); ++s) {
    for (const Duel& duel : stages_[s].duels) {
      const double gap = duel.first - duel.second;
      if (duel.weight == 0 || gap == 0) continue;
      if (crashes_.IsBarred(duel.first) || crashes_.IsBarred(duel.second)) continue;
      const double misfit = kMisfit * duel.predicted;
      const double variance = context.dispersion / duel.weight + misfit * misfit +
                              kSharedTilt * context.tilts[s].variance * gap * gap;
      contrasts.push_back({duel.first, duel.second,
                           duel.moment / duel.weight - context.tilts[s].slope * gap, 1 / variance});
    }
  }
  return {axis_, region_, contrasts, context.depth, context.reach, context.shapes};
}

// The values that may be best: all that was tried and did not crash, most finely at the centre.
std::vector<double> OptionModel::Candidates() const {
  std::vector<double> values = {region_.centre};
  if (axis_.kind == Axis::Kind::kChoice) {
    for (int choice = 0; choice <= axis_.high; ++choice) values.push_back(choice);
  } else if (!crashes_.empty()) {
    constexpr int kEachSide = 32;
    const double fine = (region_.below + region_.above) / 8;
    for (const double end : {crashes_.least(), crashes_.greatest()}) {
      const double reach = std::asinh((end - region_.centre) / fine);
      for (int i = 1; i <= kEachSide; ++i)
        values.push_back(axis_.Nearest(region_.centre + fine * std::sinh(reach * i / kEachSide)));
    }
  }
  std::erase_if(values, [&](double value) { return crashes_.IsSuspect(value); });
  if (values.empty()) values = {region_.centre};
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

// The top of the curve within the region.
double OptionModel::NextCentre() const {
  // A margin moves no parabola's top, and keeps clear of a cliff or a crash whose place is not
  // known exactly.
  double margin = (region_.below + region_.above) / 10;
  if (margin < axis_.Grain()) margin = 0;
  return std::ranges::max(Candidates(), {}, [&](double value) {
    const double outside = std::max(
        {0.0, region_.centre - region_.below - value, value - region_.centre - region_.above});
    const double reach = std::min({margin, value - axis_.low, axis_.high - value});
    const bool clear = !crashes_.IsBarred(value - reach) && !crashes_.IsBarred(value + reach);
    return std::tuple(-outside, clear, curve_.At(value - reach) + curve_.At(value + reach));
  });
}

// Toward the distance at which `depth` is lost.
double OptionModel::NextWidth(int side, double depth) const {
  const double width = side < 0 ? region_.below : region_.above;
  const double room = side < 0 ? region_.centre - axis_.low : axis_.high - region_.centre;
  const auto loss = [&](double reach) {
    return Loss(region_.centre + side * std::min(reach, room));
  };
  constexpr double kStep = 1.05;
  double next = width / 2;
  while (next < kGrowth * width && loss(next) < depth) next *= kStep;
  // Games past a brink say nothing of the slope before it.
  if (loss(next) > 2 * depth) next /= kStep;
  if (IsEffective()) next = std::min(next, kWidest * (axis_.high - axis_.low));
  // Past the end of the range a width only sets the scale of the curve's terms.
  const double other = side < 0 ? region_.above : region_.below;
  return std::max(axis_.Grain(), std::min(next, std::max(room, std::min(width, other))));
}

void OptionModel::Refit(const Context& context) {
  const CurvePosterior posterior = Fit(context);
  curve_ = posterior.mean();
  log_evidence_ = posterior.log_evidence();
  shapes_ = posterior.shapes();
  if (axis_.kind == Axis::Kind::kChoice) {
    region_.centre = std::ranges::max(Candidates(), {}, [&](double c) { return curve_.At(c); });
  } else {
    region_.centre = NextCentre();
    region_ = {region_.centre, NextWidth(-1, context.depth), NextWidth(1, context.depth)};
  }
  for (size_t s = 0; s < stages_.size(); ++s) {
    for (Duel& duel : stages_[s].duels) {
      duel.predicted = curve_.At(duel.first) - curve_.At(duel.second) +
                       context.tilts[s].slope * (duel.first - duel.second);
    }
  }
}

bool OptionModel::IsEffective() const { return log_evidence_ > std::log(kEffectiveOdds); }

double OptionModel::Best() const {
  // A curve that is flat across the region may still fall outside it.
  const double offset = axis_.start - region_.centre;
  const bool in_region =
      axis_.kind == Axis::Kind::kChoice || (-region_.below <= offset && offset <= region_.above);
  if (log_evidence_ < std::log(kIdleOdds) && in_region && !crashes_.IsSuspect(axis_.start))
    return axis_.start;
  // A curve that still rises at the end of the range looks much like one that turns just before,
  // and stopping short of the end costs more than overshooting.
  const double near = (region_.below + region_.above) / 5;
  for (const double end : {axis_.low, axis_.high}) {
    if (axis_.kind != Axis::Kind::kChoice && std::abs(end - region_.centre) < near &&
        Loss(end) < kEndBonus && std::ranges::count(Candidates(), end) > 0)
      return end;
  }
  return region_.centre;
}

double OptionModel::Steepness() const {
  const double low = std::max(axis_.low, region_.centre - region_.below);
  const double high = std::min(axis_.high, region_.centre + region_.above);
  const double loss = IsOrdered() ? (Loss(low) + Loss(high)) / 2 : 0;
  return std::sqrt(std::clamp(loss, 1.0, 50.0)) / region_.width();
}

OptionEffect OptionModel::Describe(const Context& context) const {
  OptionEffect effect = {IsEffective(), Best(), axis_.low, axis_.high};
  effect.crashes = crashes_.Barred();
  std::vector<double> values = Candidates();
  const size_t count = values.size();
  values.insert(values.end(), {effect.value, axis_.start});
  Random random(1);
  const CurvePosterior posterior = Fit(context);
  const std::vector<std::vector<double>> curves = posterior.Draw(values, kDraws, random);
  std::vector<double> draws(kDraws);
  const auto against_best = [&](size_t v) {
    for (int i = 0; i < kDraws; ++i) draws[i] = curves[i][v] - curves[i][count];
    const auto [low, high] = Middle95(draws);
    return std::array{values[v], curve_.At(values[v]) - curve_.At(effect.value), low, high};
  };
  for (size_t v = 0; v < count; ++v) effect.curve.push_back(against_best(v));
  const auto [start, elo, least, most] = against_best(count + 1);
  effect.elo = -elo;
  effect.elo95 = (most - least) / 2;
  if (!effect.effective) return effect;
  for (int i = 0; i < kDraws; ++i) {
    const std::span<const double> curve = std::span(curves[i]).first(count);
    draws[i] = values[std::ranges::max_element(curve) - curve.begin()];
  }
  // An interval that reaches the end of what was tried is open on that side.
  const auto [low, high] = Middle95(draws);
  if (low > crashes_.least()) effect.low = std::min(low, effect.value);
  if (high < crashes_.greatest()) effect.high = std::max(high, effect.value);
  return effect;
}

}  // namespace sumito
