// Files that hold one message: a header, then one chunk.
#pragma once

#include <string>
#include <string_view>

#include "eval/storage/packing.h"

namespace sumito {

// `level` is zstd's.
inline std::string EncodeMessageFile(const FileFormat& format,
                                     const google::protobuf::MessageLite& message, int level) {
  const std::string chunk = MakeChunk(Pack(message, level));
  return format.Header() + chunk;
}

inline absl::Status DecodeMessageFile(const FileFormat& format, std::string_view bytes,
                                      google::protobuf::MessageLite& message) {
  SUMITO_RETURN_IF_ERROR(format.Check(bytes));
  bytes.remove_prefix(FileFormat::kHeaderBytes);
  if (bytes.size() < sizeof(ChunkHeader)) return BadInput("the file is cut off");
  const std::string_view payload = bytes.substr(sizeof(ChunkHeader));
  SUMITO_RETURN_IF_ERROR(CheckChunk(ValueAt<ChunkHeader>(bytes, 0), payload));
  return Unpack(payload, message);
}

}  // namespace sumito
