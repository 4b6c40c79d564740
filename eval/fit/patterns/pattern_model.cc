#include "eval/fit/patterns/pattern_model.h"

#include <Eigen/Core>
#include <algorithm>

#include "core/games/game_types.h"
#include "core/search/searcher.h"
#include "eval/fit/checkpoint.h"

namespace sumito {
namespace {

using Packed = Eigen::Map<Eigen::Array4f, Eigen::Aligned16>;
using ConstPacked = Eigen::Map<const Eigen::Array4f, Eigen::Aligned16>;

}  // namespace

PatternModel::PatternModel(const Rules& rules)
    : rules_(rules),
      windows_(PatternLayout::WindowsOf(rules)),
      parts_(PatternLayout::PartsOf(rules)),
      phase_(WithGame(rules, []<typename G>(std::type_identity<G>) { return &G::Phase; })),
      shared_(windows_.CanonicalEntries()) {
  for (uint32_t i = 0; i < kTallyEntries; ++i) shared_.push_back(windows_.entries() + i);
  for (const uint32_t entry : parts_.CanonicalEntries())
    shared_.push_back(windows_.entries() + kTallyEntries + entry);
  // Number the parameters densely, so that more of them fit the cache.
  uint32_t count = 0;
  for (size_t entry = 0; entry < shared_.size(); ++entry) {
    shared_[entry] = shared_[entry] == entry ? count++ : shared_[shared_[entry]];
  }
  parameters_.resize(count);
}

void PatternModel::Import(const v1::WeightsFile& file) {
  for (size_t entry = 0; entry < windows_.entries() + kTallyEntries; ++entry) {
    Parameter& parameter = parameters_[shared_[entry]];
    parameter.early = static_cast<float>(ValueAt<int16_t>(file.values(), 2 * entry)) / kScoreScale;
    parameter.late =
        static_cast<float>(ValueAt<int16_t>(file.values(), 2 * entry + 1)) / kScoreScale;
  }
}

v1::WeightsFile PatternModel::Export() const {
  const uint32_t entries = windows_.entries() + kTallyEntries;
  const auto logits_of = [&](uint32_t entry) {
    return ConstPacked(&parameters_[shared_[entry]].early).head<2>().cast<double>().eval();
  };
  Eigen::Array2Xd logits(2, entries);
  for (uint32_t entry = 0; entry < entries; ++entry) logits.col(entry) = logits_of(entry);
  for (const PatternLayout::Group& part : parts_.groups()) {
    const auto holders = static_cast<double>(windows_.CountHolders(part));
    for (const PatternLayout::Group& window : windows_.groups()) {
      if (!window.first_of_table || !part.IsInside(window)) continue;
      for (uint32_t number = 0; number < window.size; ++number) {
        const uint32_t inner = NumberOfPattern(part.cells, ViewOfPattern(window.cells, number));
        logits.col(window.offset + number) += logits_of(entries + part.offset + inner) / holders;
      }
    }
  }
  // Symmetric entries copy the first of them, so that rounding cannot tell them apart.
  const std::vector<uint32_t> canonical = windows_.CanonicalEntries();
  std::vector<int16_t> values;
  for (uint32_t entry = 0; entry < entries; ++entry) {
    const bool window = entry < windows_.entries();
    const double most = window ? MaxPatternWeight(windows_.groups().size()) : kMaxTallyWeight;
    for (const double logit : logits.col(window ? canonical[entry] : entry)) {
      values.push_back(
          static_cast<int16_t>(std::lround(std::clamp(logit * kScoreScale, -most, most))));
    }
  }
  v1::WeightsFile file;
  file.set_game(std::string(rules_.name()));
  file.set_model(v1::PATTERNS);
  file.set_values(std::string(AsBytes(std::span<const int16_t>(values))));
  return file;
}

void PatternModel::Find(const View& view, Features& features) const {
  const size_t windows = windows_.groups().size();
  uint32_t* found = features.parameters.data();
  windows_.Find(view, found);
  found[windows] = windows_.entries() + TallyOf(view);
  parts_.Find(view, found + windows + 1);
  features.count = windows + 1 + parts_.groups().size();
  const uint32_t* shared_parts = shared_.data() + windows_.entries() + kTallyEntries;
  for (size_t i = 0; i <= windows; ++i) found[i] = shared_[found[i]];
  for (size_t i = windows + 1; i < features.count; ++i) found[i] = shared_parts[found[i]];
  features.phase = static_cast<float>(phase_(view)) / kLastPhase;
}

float PatternModel::Logit(const Features& features) const {
  Eigen::Array4f sum = Eigen::Array4f::Zero();
  for (size_t i = 0; i < features.count; ++i)
    sum += ConstPacked(&parameters_[features.parameters[i]].early);
  return sum[0] + features.phase * (sum[1] - sum[0]);
}

void PatternModel::Learn(const Features& features, float target, float rate, float prior) {
  const float error = 1 / (1 + std::exp(-Logit(features))) - target;
  const Eigen::Array4f step(-rate * error * (1 - features.phase), -rate * error * features.phase, 0,
                            0);
  const Eigen::Array4f square(0, 0, error * error, 0);
  for (size_t i = 0; i < features.count; ++i) {
    Parameter& parameter = parameters_[features.parameters[i]];
    Packed(&parameter.early) += step / std::sqrt(parameter.squares + prior) + square;
  }
}

absl::StatusOr<Fitted> FitPatterns(const FitContext& context, const SampleSet& training,
                                   const SampleSet& validation) {
  PatternModel model(*context.rules);
  if (context.initial != nullptr) model.Import(*context.initial);
  const v1::FitSettings& settings = context.settings;
  const auto score_weight = static_cast<float>(settings.score_weight());
  const auto prior = static_cast<float>(std::max(1e-3, settings.regularization()));
  const double total = static_cast<double>(training.size()) * settings.epochs();
  double seen = 0;
  PatternModel::Features features{};
  const auto learn = [&](std::span<const Sample> samples) {
    for (const Sample& sample : samples) {
      model.Find(sample.view(), features);
      model.Learn(features, sample.Target(score_weight),
                  static_cast<float>(settings.learning_rate() * (1 - seen++ / total)), prior);
    }
    context.progress(seen / total);
  };
  const auto logit = [&](const View& view) {
    model.Find(view, features);
    return model.Logit(features);
  };
  const EpochLearner learner = {
      learn, logit, {std::as_writable_bytes(model.parameters()), StateOf(seen)}};
  SUMITO_ASSIGN_OR_RETURN(v1::FitReport report, RunEpochs(context, training, validation, learner));
  return Fitted{model.Export(), std::move(report)};
}

uint64_t PatternFitMemory(const Rules& rules, const v1::FitSettings& /*settings*/,
                          const FitSize& size) {
  // There are fewer parameters than entries. Exporting and loading take as much again, twice.
  const uint64_t parameters =
      PatternLayout::WindowsOf(rules).entries() * sizeof(PatternModel::Parameter);
  return 3 * parameters + CheckpointMemory(parameters) + ShuffleMemory(size.positions);
}

}  // namespace sumito
