// Weights ready to play with, and the file that holds them.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/memory/aligned.h"
#include "core/rules/rules.h"

namespace sumito {

namespace v1 {
class WeightsFile;
}  // namespace v1

inline constexpr size_t kMaxWeightsBytes = 64 << 20;
// A term's weight is kept in this many parts of a score point.
inline constexpr int kTermWeightUnit = 16;
inline constexpr double kMaxTermWeight = 4000;

// Immutable once made, so threads share it.
struct Weights {
  enum class Model : uint8_t { kMaterial, kFeatures, kPatterns, kNetwork };

  const Rules* rules = nullptr;
  Model model = Model::kMaterial;
  // For features, one for each term. For patterns, the late weight times 65536 plus the early one.
  AlignedVector<int32_t> table;
  AlignedVector<int16_t> network;
  size_t hidden_units = 0;
  size_t tactic_rows = 0;
  // On a square board, the tiles' rows from `network`, each where NetworkTiles::Scattered() puts
  // it.
  AlignedVector<int16_t> tiles;
  // Empty, or as policy_shape.h describes. Any model may have one.
  AlignedVector<int8_t> policy;
};

using SharedWeights = std::shared_ptr<const Weights>;

SharedWeights MaterialWeights(const Rules& rules);

std::string EncodeWeights(const v1::WeightsFile& file);
// Checks the framing only.
absl::StatusOr<v1::WeightsFile> DecodeWeights(std::string_view bytes);

// Checks everything, including that the weights are for this game.
absl::StatusOr<SharedWeights> LoadWeights(std::string_view bytes, const Rules& rules);

// Whether a file that starts so is meant to be weights.
bool LooksLikeWeights(std::string_view bytes);

// The file behind the engine `default`, which is compiled into the program.
std::string_view ShippedWeights(const Rules& rules);
// That of the first release, which is behind `default@1`.
std::string_view FirstShippedWeights(const Rules& rules);

}  // namespace sumito
