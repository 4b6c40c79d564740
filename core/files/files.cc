#include "core/files/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <optional>
#include <utility>

#include "core/files/descriptor.h"
#include "core/files/overwrite_guard.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

// Where a write to some path goes.
struct WriteTarget {
  std::string path;               // After symbolic links.
  std::optional<int> descriptor;  // For /dev/stdout and its like.
  bool direct = false;            // It cannot be replaced by a rename.
};

WriteTarget FindWriteTarget(std::filesystem::path path) {
  namespace fs = std::filesystem;
  constexpr int kMaxLinks = 40;
  std::error_code ignored;
  for (int link = 0; link < kMaxLinks && fs::is_symlink(path, ignored); ++link) {
    if (fs::equivalent(path.parent_path(), "/proc/self/fd", ignored))
      return {path, ParseNumber<int>(path.filename().string()), true};
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  const fs::file_status status = fs::symlink_status(path, ignored);
  return {path, std::nullopt, fs::exists(status) && !fs::is_regular_file(status)};
}

std::string TemporaryName(const std::string& path) {
  return fmt::format("{}.{}.tmp", path, gettid());
}

int OpenUnnamedBeside(const std::string& path, int mode) {
  const std::string folder = std::filesystem::path(path).parent_path() / ".";
  const int file = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
  if (file >= 0 || (errno != EOPNOTSUPP && errno != EISDIR)) return file;
  // NFS has no O_TMPFILE.
  const std::string name = TemporaryName(path);
  const int named = open(name.c_str(), O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, mode);
  if (named >= 0) unlink(name.c_str());
  return named;
}

bool CopyAndSync(int from, int to) {
  std::array<char, 1 << 16> chunk{};
  for (off_t offset = 0;;) {
    const ssize_t size = pread(from, chunk.data(), chunk.size(), offset);
    if (size <= 0) return size == 0 && fsync(to) == 0;
    const ssize_t written = write(to, chunk.data(), size);
    if (written < 0) return false;
    offset += written;
  }
}

}  // namespace

absl::StatusOr<FileHandle> OpenForReading(const std::string& path) {
  SUMITO_RETURN_IF_ERROR(DeclareInput(path));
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
  if (!too_large) bytes.reserve(info.st_size);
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

AtomicFile::AtomicFile(std::string path, std::string target, Way way, int mode, FileHandle file)
    : path_(std::move(path)),
      target_(std::move(target)),
      way_(way),
      mode_(mode),
      file_(std::move(file)) {}

absl::StatusOr<AtomicFile> AtomicFile::Create(const std::string& path, int mode) {
  const WriteTarget target = FindWriteTarget(path);
  int descriptor = -1;
  if (target.descriptor) {
    // Opening its path anew would truncate a file that the shell opened for appending.
    descriptor = fcntl(*target.descriptor, F_DUPFD_CLOEXEC, 0);
  } else if (target.direct) {
    descriptor = open(target.path.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    descriptor = OpenUnnamedBeside(target.path, mode);
  }
  FileHandle file(descriptor >= 0 ? fdopen(descriptor, "wb") : nullptr);
  if (file == nullptr) return BadInput("cannot write {}: {}", path, std::strerror(errno));
  return AtomicFile(path, target.path, target.direct ? Way::kDirect : Way::kReplace, mode,
                    std::move(file));
}

absl::StatusOr<AtomicFile> AtomicFile::Append(const std::string& path) {
  absl::StatusOr<AtomicFile> file = Create(path);
  if (file.ok() && file->way_ == Way::kReplace) file->way_ = Way::kAppend;
  return file;
}

void AtomicFile::Write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) error_ = errno;
}

bool AtomicFile::ReplaceTarget() const {
  const int unnamed = fileno(file_.get());
  if (fsync(unnamed) != 0) return false;
  // A link cannot replace a file, so the new one has another name for a moment.
  const std::string name = TemporaryName(target_);
  unlink(name.c_str());
  bool named = linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", unnamed).c_str(), AT_FDCWD,
                      name.c_str(), AT_SYMLINK_FOLLOW) == 0;
  if (!named) {
    const Descriptor copy(open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode_));
    named = copy.is_open() && CopyAndSync(unnamed, copy.get());
  }
  if (named && std::rename(name.c_str(), target_.c_str()) == 0) return true;
  const int cause = errno;
  unlink(name.c_str());
  errno = cause;
  return false;
}

bool AtomicFile::AppendToTarget() const {
  const Descriptor file(open(target_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, mode_));
  if (!file.is_open()) return false;
  const off_t size = lseek(file.get(), 0, SEEK_END);
  char last = '\n';
  if (size > 0 && pread(file.get(), &last, 1, size - 1) < 0) return false;
  if ((last == '\n' || write(file.get(), "\n", 1) == 1) &&
      CopyAndSync(fileno(file_.get()), file.get())) {
    return true;
  }
  const int cause = errno;
  if (ftruncate(file.get(), size) == 0) errno = cause;
  return false;
}

absl::Status AtomicFile::Commit() {
  if (error_ == 0 &&
      (std::fflush(file_.get()) != 0 || (way_ == Way::kReplace && !ReplaceTarget()) ||
       (way_ == Way::kAppend && !AppendToTarget()))) {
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
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored))
    return BadInput("cannot write {}: it is a directory", path);
  SUMITO_RETURN_IF_ERROR(DeclareOutput(path));
  const WriteTarget target = FindWriteTarget(path);
  if (target.direct) return absl::OkStatus();
  // The name is not used until Commit().
  if (access(TemporaryName(target.path).c_str(), F_OK) != 0 && errno == ENAMETOOLONG)
    return BadInput("cannot write {}: {}", path, std::strerror(errno));
  return AtomicFile::Create(path).status();
}

bool IsStandardOutput(const std::string& path) {
  return FindWriteTarget(path).descriptor == STDOUT_FILENO;
}

}  // namespace sumito
