#include "core/files/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

namespace sumito {
namespace {

// Whether a rename would replace `path` with something of another kind.
bool IsSpecialFile(const std::string& path) {
  struct stat info{};
  return lstat(path.c_str(), &info) == 0 && !S_ISREG(info.st_mode);
}

}  // namespace

absl::StatusOr<FileHandle> OpenForReading(const std::string& path) {
  FileHandle file(std::fopen(path.c_str(), "rbe"));
  if (file == nullptr) return BadInput("cannot read {}: {}", path, std::strerror(errno));
  return file;
}

absl::StatusOr<std::string> ReadBytes(const std::string& path, size_t max_bytes) {
  SUMITO_ASSIGN_OR_RETURN(const FileHandle file, OpenForReading(path));
  struct stat info{};
  bool too_large =
      fstat(fileno(file.get()), &info) == 0 && std::cmp_greater(info.st_size, max_bytes);
  std::string bytes;
  std::array<char, 1 << 16> chunk{};
  while (!too_large && std::feof(file.get()) == 0) {
    bytes.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
    if (std::ferror(file.get()) != 0)
      return BadInput("cannot read {}: {}", path, std::strerror(errno));
    too_large = bytes.size() > max_bytes;
  }
  if (too_large)
    return BadInput("{}: the file is larger than the limit of {} bytes", path, max_bytes);
  return bytes;
}

AtomicFile::AtomicFile(std::string path, std::string temporary, FileHandle file)
    : path_(std::move(path)), temporary_(std::move(temporary)), file_(std::move(file)) {}

absl::StatusOr<AtomicFile> AtomicFile::Create(const std::string& path, int mode) {
  std::string temporary = IsSpecialFile(path) ? "" : fmt::format("{}.{}.tmp", path, gettid());
  const std::string& target = temporary.empty() ? path : temporary;
  const int descriptor = open(target.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode);
  if (descriptor < 0) return BadInput("cannot write {}: {}", path, std::strerror(errno));
  return AtomicFile(path, std::move(temporary), FileHandle(fdopen(descriptor, "wb")));
}

AtomicFile::~AtomicFile() {
  if (file_ != nullptr && !temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::Write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) error_ = errno;
}

absl::Status AtomicFile::Commit() {
  if (error_ == 0 && std::fflush(file_.get()) != 0) error_ = errno;
  if (error_ == 0 && !temporary_.empty() &&
      (fsync(fileno(file_.get())) != 0 || std::rename(temporary_.c_str(), path_.c_str()) != 0)) {
    error_ = errno;
  }
  if (error_ != 0) return Failure("cannot write {}: {}", path_, std::strerror(error_));
  file_.reset();
  return absl::OkStatus();
}

absl::Status WriteBytes(const std::string& path, std::string_view bytes, int mode) {
  SUMITO_ASSIGN_OR_RETURN(AtomicFile file, AtomicFile::Create(path, mode));
  file.Write(bytes);
  return file.Commit();
}

absl::Status CheckWritable(const std::string& path) {
  struct stat info{};
  if (stat(path.c_str(), &info) == 0 && S_ISDIR(info.st_mode)) {
    return BadInput("cannot write {}: it is a directory", path);
  }
  return IsSpecialFile(path) ? absl::OkStatus() : AtomicFile::Create(path).status();
}

}  // namespace sumito
