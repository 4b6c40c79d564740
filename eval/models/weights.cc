#include "eval/models/weights.h"

#include "eval/models/loading.h"
#include "eval/models/weights_options.h"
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
  return EncodeMessageFile(kWeightsFormat, file, /*level=*/9);
}

std::string WithOptions(std::string_view weights, const v1::WeightsFile& options) {
  return EncodeMessageFile(kWeightsWithOptionsFormat, options, /*level=*/1).append(weights);
}

std::string_view WithoutOptions(std::string_view bytes) {
  constexpr size_t kFraming = FileFormat::kHeaderBytes + sizeof(ChunkHeader);
  if (bytes.size() < kFraming || !bytes.starts_with(kWeightsWithOptionsFormat.Header()))
    return bytes;
  const auto chunk = ValueAt<ChunkHeader>(bytes.substr(FileFormat::kHeaderBytes), 0);
  return bytes.substr(std::min(bytes.size(), kFraming + chunk.size));
}

absl::StatusOr<v1::WeightsFile> DecodeWeights(std::string_view bytes) {
  SUMITO_RETURN_IF_ERROR(kWeightsWithOptionsFormat.Check(bytes));
  const std::string_view plain = WithoutOptions(bytes);
  if (plain.size() < FileFormat::kHeaderBytes) return BadInput("the file is cut off");
  v1::WeightsFile file;
  if (plain.size() == bytes.size()) {
    SUMITO_RETURN_IF_ERROR(DecodeMessageFile(kWeightsWithOptionsFormat, bytes, file));
    return file;
  }
  v1::WeightsFile options;
  bytes.remove_suffix(plain.size());
  SUMITO_RETURN_IF_ERROR(DecodeMessageFile(kWeightsWithOptionsFormat, bytes, options));
  SUMITO_RETURN_IF_ERROR(DecodeMessageFile(kWeightsFormat, plain, file));
  *file.mutable_options() = options.options();
  return file;
}

absl::StatusOr<SharedWeights> LoadWeights(std::string_view bytes, const Rules& rules) {
  SUMITO_ASSIGN_OR_RETURN(const v1::WeightsFile file, DecodeWeights(bytes));
  return LoadDecodedWeights(file, rules);
}

}  // namespace sumito
