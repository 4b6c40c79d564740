#include "eval/fit/network/rehearsal.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/search/searcher.h"
#include "eval/fit/network/network_trainer.h"

namespace sumito {
namespace {

constexpr double kRehearsalRate = 0.002;

// Half the time a layout's blocks, and otherwise a few cells anywhere.
class BlockChooser {
 public:
  explicit BlockChooser(const Rules& rules) {
    for (const int cell : Cells(rules.grid().cells())) cells_.push_back(Bit(cell));
    for (const Layout& layout : rules.info().layouts) {
      if (const Bitboard blocked = rules.ParsePosition(layout.fen)->blocked; blocked != 0)
        layouts_.push_back(blocked);
    }
  }

  Bitboard Draw(Random& random) const {
    if (!layouts_.empty() && random.Below(2) == 0) return layouts_[random.Below(layouts_.size())];
    Bitboard blocked = 0;
    for (uint32_t left = 1 + random.Below(8); left > 0; --left)
      blocked |= cells_[random.Below(cells_.size())];
    return blocked;
  }

 private:
  std::vector<Bitboard> cells_;
  std::vector<Bitboard> layouts_;
};

}  // namespace

void RehearseBlockedCells(const FitContext& context, const SampleSet& training,
                          const NetworkModel& before, std::span<const uint8_t> learnt,
                          NetworkModel& model) {
  std::vector<uint8_t> at_risk = before.RowsThatKnowBlocks();
  const auto known = std::ranges::count(at_risk, 1);
  for (size_t row = 0; row < at_risk.size(); ++row) at_risk[row] &= learnt[row] ^ 1;
  if (4 * std::ranges::count(at_risk, 1) <= known) return;

  const BlockChooser blocks(*context.rules);
  Random random(Mix(context.seed, 1));
  std::vector<Sample> samples;
  while (samples.size() < kRehearsedPositions)
    training.Read(random.Below(training.blocks()), samples);
  for (Sample& sample : samples) {
    sample.blocked |= blocks.Draw(random);
    sample.own &= ~sample.blocked;
    sample.other &= ~sample.blocked;
    const float logit = before.Logit(sample.view(), FitKernelsFor(context.level));
    sample.score =
        static_cast<int16_t>(std::lround(std::clamp(logit, -10.0F, 10.0F) * kScoreScale));
  }
  random.Shuffle(std::span(samples));

  FitContext rehearsal = {.rules = context.rules, .seed = random.Next(), .level = context.level};
  rehearsal.settings.set_threads(context.settings.threads());
  rehearsal.settings.set_score_weight(1);
  rehearsal.settings.set_epochs(1);
  rehearsal.settings.set_learning_rate(kRehearsalRate);
  NetworkTrainer(rehearsal, model, samples.size(), std::move(at_risk)).Learn(samples);
}

}  // namespace sumito
