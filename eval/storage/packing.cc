#include "eval/storage/packing.h"

#include <google/protobuf/message_lite.h>
#include <zlib.h>
#include <zstd.h>

#include <memory>

namespace sumito {
namespace {

uint32_t Crc32(std::string_view bytes) {
  return static_cast<uint32_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace

std::string Pack(const google::protobuf::MessageLite& message, int level) {
  thread_local const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> kContext(ZSTD_createCCtx(),
                                                                                 ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(kContext.get(), ZSTD_c_compressionLevel, level);
  ZSTD_CCtx_setParameter(kContext.get(), ZSTD_c_checksumFlag, 1);
  const std::string plain = message.SerializeAsString();
  std::string packed(ZSTD_compressBound(plain.size()), '\0');
  packed.resize(
      ZSTD_compress2(kContext.get(), packed.data(), packed.size(), plain.data(), plain.size()));
  return packed;
}

absl::Status UnpackBytes(std::string_view bytes, std::string& plain) {
  thread_local const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> kContext(ZSTD_createDCtx(),
                                                                                 ZSTD_freeDCtx);
  const auto size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
  if (size > kMaxUnpackedBytes) return BadInput("the compressed data is damaged or too large");
  plain.resize(size);
  if (ZSTD_decompressDCtx(kContext.get(), plain.data(), size, bytes.data(), bytes.size()) != size) {
    return BadInput("the compressed data is damaged");
  }
  return absl::OkStatus();
}

absl::Status Unpack(std::string_view bytes, google::protobuf::MessageLite& message) {
  std::string plain;
  SUMITO_RETURN_IF_ERROR(UnpackBytes(bytes, plain));
  return message.ParseFromString(plain) ? absl::OkStatus()
                                        : BadInput("the compressed data is damaged");
}

std::string FileFormat::Header() const {
  return std::string(magic).append(AsBytes(std::span(&version, 1)));
}

absl::Status FileFormat::Check(std::string_view header) const {
  if (header.size() < kHeaderBytes || !header.starts_with(magic)) {
    return BadInput("this is not a Sumito {} file", description);
  }
  const auto found = ValueAt<uint32_t>(header.substr(magic.size()), 0);
  if (found == 0 || found > version) {
    return BadInput(
        "this {} file has format version {}, and this Sumito reads up to {}; upgrade Sumito",
        description, found, version);
  }
  return absl::OkStatus();
}

std::string MakeChunk(std::string_view payload) {
  const ChunkHeader header = {static_cast<uint32_t>(payload.size()), Crc32(payload)};
  return std::string(AsBytes(std::span(&header, 1))).append(payload);
}

absl::Status CheckChunk(const ChunkHeader& header, std::string_view payload) {
  if (payload.size() != header.size) {
    return BadInput("the file is cut off or damaged: expected {} more bytes but found {}",
                    header.size, payload.size());
  }
  if (Crc32(payload) != header.checksum)
    return BadInput("the file is damaged: its checksum does not match");
  return absl::OkStatus();
}

}  // namespace sumito
