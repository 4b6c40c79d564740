#include "eval/models/loading.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "core/games/game_types.h"
#include "core/text/strings.h"
#include "eval/models/model_table.h"
#include "eval/models/network_shape.h"
#include "eval/models/pattern_layout.h"
#include "eval/models/policy_shape.h"
#include "eval/storage/packing.h"
#include "sumito/v1/tuning.pb.h"

namespace sumito {
namespace {

absl::Status CheckValueCount(const v1::WeightsFile& file, size_t count) {
  if (file.values().size() == 2 * count) return absl::OkStatus();
  return BadInput("the model needs {} weights but the file has {}", count,
                  file.values().size() / 2);
}

absl::Status LoadPolicy(const v1::WeightsFile& file, Weights& weights) {
  if (file.policy().empty()) return absl::OkStatus();
  SUMITO_RETURN_IF_ERROR(CheckTakesPolicy(*weights.rules));
  const size_t size =
      PatternLayout::WindowsOf(*weights.rules).entries() * kPolicyCells + kPolicyBiases;
  if (file.policy().size() != size)
    return BadInput("the policy needs {} weights but the file has {}", size, file.policy().size());
  weights.policy.assign(file.policy().begin(), file.policy().end());
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckTakesPolicy(const Rules& rules) {
  return WithGame(rules, []<typename G>(std::type_identity<G>) { return CanHavePolicy<G>; })
             ? absl::OkStatus()
             : BadInput("a policy is for the games for two, and not {}", rules.name());
}

size_t TacticRowsOf(const Rules& rules) {
  return WithGame(rules, []<typename G>(std::type_identity<G>) { return kTacticRows<G>.back(); });
}

std::vector<std::string> TermNamesOf(const Rules& rules) {
  return WithGame(rules, []<typename G>(std::type_identity<G>) { return G::TermNames(); });
}

absl::Status LoadTerms(const v1::WeightsFile& file, Weights& weights) {
  const std::vector<std::string> names = TermNamesOf(*weights.rules);
  weights.model = Weights::Model::kFeatures;
  weights.table.resize(kMaxTerms);
  // By name, so that a file still loads after the game gains terms.
  for (const v1::Term& term : file.terms()) {
    const auto found = std::ranges::find(names, term.name());
    if (found == names.end()) return BadInput("unknown term {}", Quote(term.name()));
    if (!(std::abs(term.value()) <= kMaxTermWeight))
      return BadInput("term {} is out of range", term.name());
    weights.table[found - names.begin()] =
        static_cast<int32_t>(std::lround(term.value() * kTermWeightUnit));
  }
  return absl::OkStatus();
}

absl::Status LoadPatterns(const v1::WeightsFile& file, Weights& weights) {
  const PatternLayout& layout = PatternLayout::WindowsOf(*weights.rules);
  const size_t entries = layout.entries() + kTallyEntries;
  SUMITO_RETURN_IF_ERROR(CheckValueCount(file, 2 * entries));
  weights.model = Weights::Model::kPatterns;
  weights.table.resize(entries);
  const int most = MaxPatternWeight(layout.groups().size());
  for (size_t i = 0; i < entries; ++i) {
    const int early = ValueAt<int16_t>(file.values(), 2 * i);
    const int late = ValueAt<int16_t>(file.values(), 2 * i + 1);
    if (std::max(std::abs(early), std::abs(late)) >
        (i < layout.entries() ? most : kMaxTallyWeight)) {
      return BadInput("pattern weight {} is out of range", i);
    }
    weights.table[i] = late * 65536 + early;
  }
  return absl::OkStatus();
}

absl::Status LoadNetwork(const v1::WeightsFile& file, Weights& weights) {
  const size_t hidden = file.hidden_units();
  if (hidden == 0 || hidden > kMaxHiddenUnits || hidden % kHiddenMultiple != 0) {
    return BadInput("the network has {} hidden units, not a multiple of {} up to {}", hidden,
                    kHiddenMultiple, kMaxHiddenUnits);
  }
  if (file.tactic_rows() != 0 && file.tactic_rows() != TacticRowsOf(*weights.rules))
    return BadInput("the network has inputs that this Sumito does not know; upgrade Sumito");
  const NetworkShape shape = NetworkShape::Of(*weights.rules, hidden, file.tactic_rows());
  SUMITO_RETURN_IF_ERROR(CheckValueCount(file, shape.size()));
  weights.model = Weights::Model::kNetwork;
  weights.hidden_units = hidden;
  weights.tactic_rows = file.tactic_rows();
  weights.network.resize(shape.size());
  std::memcpy(weights.network.data(), file.values().data(), file.values().size());
  for (size_t i = shape.outputs_at(); i < shape.biases_at(); ++i) {
    if (std::abs(weights.network[i]) > kMaxOutputWeight)
      return BadInput("an output weight is out of range");
  }
  if (weights.rules->grid().hexagonal()) return absl::OkStatus();
  using Tiles = NetworkTiles<true>;
  weights.tiles.resize(Tiles::kFirstTallyRow * hidden);
  for (int row = 0; row < Tiles::kFirstTallyRow; ++row)
    std::copy_n(&weights.network[row * hidden], hidden,
                &weights.tiles[Tiles::Scattered(row) * hidden]);
  return absl::OkStatus();
}

absl::StatusOr<SharedWeights> LoadDecodedWeights(const v1::WeightsFile& file, const Rules& rules) {
  if (!v1::Model_IsValid(file.model()))
    return BadInput("the file holds a model that this Sumito does not know; upgrade Sumito");
  const ModelInfo& model = InfoOf(file.model());
  if (!model.plays())
    return BadInput("these are weights for another engine's terms, which Sumito cannot play");
  if (file.game() != rules.name())
    return BadInput("these weights are for {}, not {}", Quote(file.game()), rules.name());
  auto weights = std::make_shared<Weights>();
  weights->rules = &rules;
  SUMITO_RETURN_IF_ERROR(model.load(file, *weights));
  SUMITO_RETURN_IF_ERROR(LoadPolicy(file, *weights));
  return weights;
}

}  // namespace sumito
