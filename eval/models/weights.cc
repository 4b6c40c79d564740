#include "eval/models/weights.h"

#include <cmath>
#include <cstdlib>

#include "core/games/game_types.h"
#include "core/text/strings.h"
#include "eval/models/network_shape.h"
#include "eval/models/pattern_layout.h"
#include "eval/storage/packing.h"
#include "sumito/v1/tuning.pb.h"

namespace sumito {
namespace {

constexpr FileFormat kWeightsFormat = {"SUMITOWT", 1, "weights"};

absl::Status CheckValueCount(const v1::WeightsFile& file, size_t count) {
  if (file.values().size() == 2 * count) return absl::OkStatus();
  return BadInput("the model needs {} weights but the file has {}", count,
                  file.values().size() / 2);
}

absl::Status LoadTerms(const v1::WeightsFile& file, Weights& weights) {
  const std::vector<std::string> names =
      WithGame(*weights.rules, []<typename G>(std::type_identity<G>) { return G::TermNames(); });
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
  const size_t known = WithGame(
      *weights.rules, []<typename G>(std::type_identity<G>) { return kTacticRows<G>.back(); });
  if (file.tactic_rows() != 0 && file.tactic_rows() != known)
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

}  // namespace

SharedWeights MaterialWeights(const Rules& rules) {
  auto weights = std::make_shared<Weights>();
  weights->rules = &rules;
  return weights;
}

bool LooksLikeWeights(std::string_view bytes) { return bytes.starts_with(kWeightsFormat.magic); }

std::string EncodeWeights(const v1::WeightsFile& file) {
  return kWeightsFormat.Header() + MakeChunk(Pack(file, /*level=*/9));
}

absl::StatusOr<v1::WeightsFile> DecodeWeights(std::string_view bytes) {
  SUMITO_RETURN_IF_ERROR(kWeightsFormat.Check(bytes));
  bytes.remove_prefix(FileFormat::kHeaderBytes);
  if (bytes.size() < sizeof(ChunkHeader)) return BadInput("the file is cut off");
  const std::string_view payload = bytes.substr(sizeof(ChunkHeader));
  SUMITO_RETURN_IF_ERROR(CheckChunk(ValueAt<ChunkHeader>(bytes, 0), payload));
  v1::WeightsFile file;
  SUMITO_RETURN_IF_ERROR(Unpack(payload, file));
  return file;
}

absl::StatusOr<SharedWeights> LoadWeights(std::string_view bytes, const Rules& rules) {
  SUMITO_ASSIGN_OR_RETURN(const v1::WeightsFile file, DecodeWeights(bytes));
  if (file.model() == v1::LINEAR)
    return BadInput("these are weights for another engine's terms, which Sumito cannot play");
  if (file.game() != rules.name())
    return BadInput("these weights are for {}, not {}", Quote(file.game()), rules.name());
  auto weights = std::make_shared<Weights>();
  weights->rules = &rules;
  switch (file.model()) {
    case v1::FEATURES:
      SUMITO_RETURN_IF_ERROR(LoadTerms(file, *weights));
      break;
    case v1::PATTERNS:
      SUMITO_RETURN_IF_ERROR(LoadPatterns(file, *weights));
      break;
    case v1::NNUE:
      SUMITO_RETURN_IF_ERROR(LoadNetwork(file, *weights));
      break;
    default:
      return BadInput("the file holds a model that this Sumito does not know; upgrade Sumito");
  }
  return weights;
}

}  // namespace sumito
