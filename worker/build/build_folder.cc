#include "worker/build/build_folder.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <chrono>
#include <fstream>

#include "core/files/files.h"
#include "eval/engines/sources.h"

namespace sumito {
namespace {

namespace fs = std::filesystem;

// Of CMake and Cargo.
bool IsToolFolder(const fs::path& folder) {
  const std::string name = folder.filename();
  const std::string parent = folder.parent_path().filename();
  return name == "CMakeFiles" || ((parent == "release" || parent == "debug") &&
                                  (name == "build" || name == "deps" || name == "incremental"));
}

Descriptor LockFolder(const fs::path& folder) {
  Descriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (lock.is_open() && flock(lock.get(), LOCK_EX | LOCK_NB) != 0) lock.Close();
  return lock;
}

}  // namespace

BuildFolder::BuildFolder(const std::string& parent) {
  std::error_code ignored;
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::minutes(1);
  for (const fs::directory_entry& other : fs::directory_iterator(parent, ignored)) {
    if (other.last_write_time(ignored) < long_ago && LockFolder(other).is_open())
      fs::remove_all(other, ignored);
  }
  holder_ = fs::absolute(parent, ignored) / SecretHex(8);
  fs::create_directories(holder_ / "source", ignored);
  lock_ = LockFolder(holder_);
  root_ = fs::weakly_canonical(holder_ / "source", ignored);
  fs::permissions(holder_, fs::perms::owner_all, ignored);
}

BuildFolder::~BuildFolder() {
  std::error_code ignored;
  fs::remove_all(holder_, ignored);
}

absl::Status BuildFolder::Write(const v1::SourcePart::File& file) {
  const auto refusal = [&] {
    return BadInput("its source cannot have the path {}", Quote(file.path()));
  };
  if (!IsInnerPath(file.path()) || !source_files_.insert(file.path()).second) return refusal();
  std::error_code error;
  fs::path path = root_;
  for (const fs::path& part : fs::path(file.path()).parent_path()) {
    path /= part;
    if (fs::is_symlink(path, error)) return refusal();
    fs::create_directory(path, error);
  }
  path = root_ / file.path();
  if (file.kind() == v1::SourcePart::File::LINK) {
    fs::create_symlink(file.content(), path, error);
    return error ? refusal() : absl::OkStatus();
  }
  if (!(std::ofstream(path, std::ios::binary) << file.content() << std::flush))
    return Failure("cannot write {}", path.string());
  fs::permissions(path, fs::perms(file.kind() == v1::SourcePart::File::EXECUTABLE ? 0755 : 0644),
                  error);
  return absl::OkStatus();
}

absl::Status BuildFolder::Unpack(const v1::Source& source, const FetchFile& fetch) {
  size_t total = 0;
  for (const std::string& sha256 : source.parts()) {
    SUMITO_ASSIGN_OR_RETURN(const std::string bytes, fetch(sha256));
    if (Sha256Hex(bytes) != sha256) return Failure("the download of {} is corrupt", sha256);
    total += bytes.size();
    v1::SourcePart part;
    if (total > kMaxSourceBytes || !part.ParseFromString(bytes) ||
        part.version() != kSourcePartVersion)
      return BadInput("its source is too large, or not in a form that this worker knows");
    for (const v1::SourcePart::File& file : part.files()) SUMITO_RETURN_IF_ERROR(Write(file));
  }
  // So that make takes no file of the source for newer than another.
  std::error_code ignored;
  const fs::file_time_type time = fs::file_time_type::clock::now() - std::chrono::minutes(1);
  for (const std::string& file : source_files_) {
    if (!fs::is_symlink(root_ / file, ignored)) fs::last_write_time(root_ / file, time, ignored);
  }
  return absl::OkStatus();
}

std::vector<std::string> BuildFolder::NewExecutables() const {
  std::vector<std::string> found;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(root_, error), end; !error && entry != end;
       entry.increment(error)) {
    if (IsToolFolder(entry->path())) entry.disable_recursion_pending();
    const fs::file_status status = entry->symlink_status(error);
    const std::string file = entry->path().lexically_relative(root_);
    if (fs::is_regular_file(status) &&
        (status.permissions() & fs::perms::owner_exec) != fs::perms::none &&
        !source_files_.contains(file) && file.find(".so") == std::string::npos) {
      found.push_back(file);
    }
  }
  std::ranges::sort(found);
  return found;
}

absl::StatusOr<std::string> BuildFolder::Read(const std::string& file) const {
  std::error_code error;
  const fs::path real = fs::canonical(root_ / file, error);
  if (error || !real.string().starts_with(path() + '/') || !fs::is_regular_file(real, error))
    return BadInput("it made no file {}", Quote(file));
  return ReadBytes(real, kMaxFileBytes);
}

}  // namespace sumito
