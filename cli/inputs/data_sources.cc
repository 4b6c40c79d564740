#include "cli/inputs/data_sources.h"

#include <sys/stat.h>

#include <cstdio>
#include <filesystem>

#include "cli/output/table.h"
#include "core/files/byte_stream.h"
#include "core/files/files.h"
#include "core/text/strings.h"
#include "eval/storage/digest.h"

namespace sumito {

std::optional<uint64_t> JobNamedBy(const std::string& source) {
  return source.starts_with("job:") ? ParseNumber<uint64_t>(source.substr(4)) : std::nullopt;
}

PipeCopies::~PipeCopies() {
  for (const std::string& copy : copies_) std::remove(copy.c_str());
}

absl::StatusOr<std::string> PipeCopies::Rereadable(const std::string& path) {
  std::error_code ignored;
  // A descriptor's name means something else to another process, even if it is a file's.
  const bool descriptor =
      path == "/dev/stdin" || path.starts_with("/dev/fd/") || path.starts_with("/proc/self/");
  if (!descriptor && !std::filesystem::is_other(path, ignored))
    return std::filesystem::absolute(path).string();
  const std::filesystem::path folder = std::filesystem::absolute(data_directory_);
  std::filesystem::create_directories((folder / "").parent_path().parent_path(), ignored);
  mkdir(folder.c_str(), 0700);
  const std::string copy = folder / ("piped-" + SecretHex(8));
  SUMITO_ASSIGN_OR_RETURN(ByteStream stream, ByteStream::Open(path));
  SUMITO_ASSIGN_OR_RETURN(AtomicFile file, AtomicFile::Create(copy, 0600));
  while (true) {
    SUMITO_ASSIGN_OR_RETURN(const std::string_view bytes, Within(path, stream.Read(1 << 20)));
    if (bytes.empty()) break;
    file.Write(bytes);
  }
  SUMITO_RETURN_IF_ERROR(file.Commit());
  return copies_.emplace_back(copy);
}

void PipeCopies::Keep() {
  for (const std::string& copy : copies_)
    Note(fmt::format("the job reads {}, which can be deleted when it has ended", copy));
  copies_.clear();
}

}  // namespace sumito
