// Messages as compressed bytes, and the framing of Sumito's own binary files.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/status/status.h"

namespace google::protobuf {
class MessageLite;
}  // namespace google::protobuf

namespace sumito {

static_assert(std::endian::native == std::endian::little, "stored numbers are little-endian");

inline constexpr size_t kMaxUnpackedBytes = 256 << 20;

// One zstd frame with a checksum.
std::string Pack(const google::protobuf::MessageLite& message, int level = 1);
absl::Status Unpack(std::string_view bytes, google::protobuf::MessageLite& message);
// The message's bytes, not yet parsed.
absl::Status UnpackBytes(std::string_view bytes, std::string& plain);

// A file starts with eight bytes that say what it is, and a 32-bit version.
struct FileFormat {
  static constexpr size_t kHeaderBytes = 12;

  std::string_view magic;
  uint32_t version;
  std::string_view description;

  std::string Header() const;
  // Refuses another kind of file, or a later version.
  absl::Status Check(std::string_view header) const;
};

// After the header come chunks: a 32-bit length, a CRC-32, and a packed message.
struct ChunkHeader {
  uint32_t size;
  uint32_t checksum;
};

std::string MakeChunk(std::string_view payload);
absl::Status CheckChunk(const ChunkHeader& header, std::string_view payload);

template <typename T>
std::string_view AsBytes(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

// The `index`th T in `bytes`, which need not be aligned.
template <typename T>
T ValueAt(std::string_view bytes, size_t index) {
  T value;
  std::memcpy(&value, bytes.data() + index * sizeof(T), sizeof(T));
  return value;
}

}  // namespace sumito
