// The `patterns` model while it is being fitted.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "eval/fit/fitting.h"
#include "eval/models/pattern_layout.h"

namespace sumito {

// Logistic regression on the windows' patterns and on those of the parts inside them. Export() adds
// each part's weights into the windows that contain it.
class PatternModel {
 public:
  struct alignas(16) Parameter {
    float early = 0;  // Logits.
    float late = 0;
    float squares = 0;  // AdaGrad's sum of squared gradients.
    float unused = 0;
  };

  // The parameters that a position uses. The logit is the sum of (1 - phase)·early + phase·late.
  struct Features {
    std::array<uint32_t, size_t{2} * PatternLayout::kMaxGroups> parameters;
    size_t count;
    float phase;
  };

  explicit PatternModel(const Rules& rules);

  // The file must have passed LoadWeights().
  void Import(const v1::WeightsFile& file);
  v1::WeightsFile Export() const;

  void Find(const View& view, Features& features) const;
  float Logit(const Features& features) const;
  // One step of AdaGrad on the cross-entropy. `prior` damps the first steps of a rare pattern.
  void Learn(const Features& features, float target, float rate, float prior);

  std::span<Parameter> parameters() { return parameters_; }

 private:
  const Rules& rules_;
  const PatternLayout& windows_;
  PatternLayout parts_;
  int (*phase_)(const View&);
  // From the windows' entries, then the tally's, then the parts', to the parameter that each
  // shares.
  std::vector<uint32_t> shared_;
  std::vector<Parameter> parameters_;
};

absl::StatusOr<Fitted> FitPatterns(const FitContext& context, const SampleSet& training,
                                   const SampleSet& validation);

uint64_t PatternFitMemory(const Rules& rules, const v1::FitSettings& settings, const FitSize& size);

}  // namespace sumito
