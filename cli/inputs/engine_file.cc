#include "cli/inputs/engine_file.h"

#include <cstdint>
#include <set>
#include <vector>

#include "coordinator/jobs/engines.h"
#include "core/files/byte_stream.h"
#include "core/files/files.h"
#include "core/text/strings.h"
#include "eval/engines/engine_files.h"
#include "eval/storage/digest.h"
#include "eval/storage/packing.h"
#include "sumito/v1/store_service.pb.h"

namespace sumito {
namespace {

constexpr FileFormat kEngineFormat = {"SUMITOEN", 1, "engine"};

// Each once, in the order in which the file has them.
std::set<std::string> DistinctFilesOf(const v1::Engine& engine) {
  const std::vector<std::string> hashes = FilesOf(engine);
  return {hashes.begin(), hashes.end()};
}

std::vector<uint32_t> ReleaseNumbers(std::string_view release) {
  std::vector<uint32_t> numbers;
  for (const std::string_view part : Split(release, '.'))
    numbers.push_back(ParseNumber<uint32_t>(part).value_or(0));
  return numbers;
}

// The view is valid until the stream is read again.
absl::StatusOr<std::string_view> ReadPayload(ByteStream& stream) {
  SUMITO_ASSIGN_OR_RETURN(const std::string_view head, stream.Read(sizeof(ChunkHeader)));
  if (head.size() < sizeof(ChunkHeader)) return BadInput("the file is cut off");
  const auto header = ValueAt<ChunkHeader>(head, 0);
  if (header.size > kMaxFileBytes) return BadInput("the file is damaged: a part is too large");
  SUMITO_ASSIGN_OR_RETURN(const std::string_view payload, stream.Read(header.size));
  SUMITO_RETURN_IF_ERROR(CheckChunk(header, payload));
  return payload;
}

absl::StatusOr<v1::NamedEngine> ReadEngine(ByteStream& stream,
                                           absl::FunctionRef<absl::Status(std::string_view)> take) {
  SUMITO_ASSIGN_OR_RETURN(const std::string_view header, stream.Read(FileFormat::kHeaderBytes));
  SUMITO_RETURN_IF_ERROR(kEngineFormat.Check(header));
  SUMITO_ASSIGN_OR_RETURN(const std::string_view packed, ReadPayload(stream));
  v1::EngineManifest manifest;
  SUMITO_RETURN_IF_ERROR(Unpack(packed, manifest));
  if (ReleaseNumbers(manifest.release()) > ReleaseNumbers(SUMITO_VERSION)) {
    return BadInput("this engine is from Sumito {}, and this is {}; upgrade Sumito",
                    Quote(manifest.release()), SUMITO_VERSION);
  }
  for (const std::string& sha256 : DistinctFilesOf(manifest.engine().engine())) {
    SUMITO_ASSIGN_OR_RETURN(const std::string_view bytes, ReadPayload(stream));
    if (Sha256Hex(bytes) != sha256)
      return BadInput("the file is damaged: one of the engine's files does not match its hash");
    SUMITO_RETURN_IF_ERROR(take(bytes));
  }
  SUMITO_ASSIGN_OR_RETURN(const std::string_view rest, stream.Read(1));
  if (!rest.empty()) return BadInput("the file is damaged: something follows the engine");
  return manifest.engine();
}

}  // namespace

absl::Status WriteEngineFile(
    const std::string& path, const v1::NamedEngine& named,
    absl::FunctionRef<absl::StatusOr<std::string>(const std::string& sha256)> fetch) {
  SUMITO_ASSIGN_OR_RETURN(AtomicFile file, AtomicFile::Create(path));
  v1::EngineManifest manifest;
  manifest.set_release(SUMITO_VERSION);
  *manifest.mutable_engine() = named;
  file.Write(kEngineFormat.Header());
  file.Write(MakeChunk(Pack(manifest)));
  for (const std::string& sha256 : DistinctFilesOf(named.engine())) {
    SUMITO_ASSIGN_OR_RETURN(const std::string bytes, fetch(sha256));
    file.Write(MakeChunk(bytes));
  }
  return file.Commit();
}

absl::StatusOr<v1::NamedEngine> ReadEngineFile(
    const std::string& path, absl::FunctionRef<absl::Status(std::string_view bytes)> take) {
  SUMITO_ASSIGN_OR_RETURN(ByteStream stream, ByteStream::Open(path));
  return Within(path, ReadEngine(stream, take));
}

}  // namespace sumito
