#include "eval/models/weights.h"

#include "eval/models/loading.h"
#include "eval/storage/message_file.h"
#include "sumito/v1/tuning.pb.h"

namespace sumito {
namespace {

constexpr FileFormat kWeightsFormat = {"SUMITOWT", 1, "weights"};
// A release that would drop the options refuses this version.
constexpr FileFormat kWeightsWithOptionsFormat = {"SUMITOWT", 2, "weights"};

}  // namespace

SharedWeights MaterialWeights(const Rules& rules) {
  auto weights = std::make_shared<Weights>();
  weights->rules = &rules;
  return weights;
}

bool LooksLikeWeights(std::string_view bytes) { return bytes.starts_with(kWeightsFormat.magic); }

std::string EncodeWeights(const v1::WeightsFile& file) {
  return EncodeMessageFile(file.options().empty() ? kWeightsFormat : kWeightsWithOptionsFormat,
                           file, /*level=*/9);
}

absl::StatusOr<v1::WeightsFile> DecodeWeights(std::string_view bytes) {
  v1::WeightsFile file;
  SUMITO_RETURN_IF_ERROR(DecodeMessageFile(kWeightsWithOptionsFormat, bytes, file));
  return file;
}

absl::StatusOr<SharedWeights> LoadWeights(std::string_view bytes, const Rules& rules) {
  SUMITO_ASSIGN_OR_RETURN(const v1::WeightsFile file, DecodeWeights(bytes));
  return LoadDecodedWeights(file, rules);
}

}  // namespace sumito
