#include "coordinator/store/data_directory.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <thread>

#include "coordinator/store/disk_reserve.h"
#include "coordinator/store/schema.h"

namespace sumito {
namespace {

constexpr std::string_view kStoreFile = "sumito.db";
constexpr std::string_view kLogFile = "sumito.db-wal";
constexpr std::string_view kLockFile = "lock";
constexpr uint64_t kPageBytes = 8192;

// A flush waits for a reader that holds back this much of the log. More shows that the reader has
// outlasted such waits already.
constexpr uint64_t kLeastAwaitedBytes = 2 << 20;
constexpr uint64_t kMostAwaitedBytes = 6 << 20;
constexpr int kFlushAttempts = 50;
constexpr std::chrono::milliseconds kFlushPause{5};

// The bytes of the lock file that are locked. The first release locks them all.
constexpr off_t kHeldByte = 0;
constexpr off_t kServedByte = 1;

// A lock on the open file itself, which can be tested without being taken.
struct flock LockOn(off_t byte) {
  return {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
}

bool IsByteLocked(const std::string& path, off_t byte) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct flock lock = LockOn(byte);
  return file.is_open() && fcntl(file.get(), F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

absl::StatusOr<std::unique_ptr<Database>> OpenInWalMode(const std::string& path,
                                                        uint64_t reserve_bytes) {
  SUMITO_ASSIGN_OR_RETURN(std::unique_ptr<Database> database,
                          Database::Open(path, /*writable=*/true));
  SUMITO_ASSIGN_OR_RETURN(const uint64_t version, ReadStoreVersion(*database));
  if (version == 0) {
    database->RunScript(
        fmt::format("PRAGMA page_size = {}; PRAGMA auto_vacuum = INCREMENTAL;", kPageBytes));
  }
  // In WAL mode only synchronous = FULL makes a commit survive a power cut. The log stays smaller
  // than the reserve, and deleting rows does not write the pages that it frees.
  database->RunScript(fmt::format(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY; PRAGMA "
      "secure_delete = FAST; PRAGMA wal_autocheckpoint = {}; PRAGMA journal_size_limit = {};",
      reserve_bytes / 2 / kPageBytes, reserve_bytes * 3 / 4));
  SUMITO_RETURN_IF_ERROR(database->TakeError());
  return database;
}

// Returns the bytes of the log that are left.
uint64_t FlushWhatReadersAllow(Database& database) {
  Database::Rows pages = database.Query("PRAGMA wal_checkpoint(PASSIVE)");
  return pages.Next() ? (pages.Number(1) - pages.Number(2)) * kPageBytes : 0;
}

absl::Status MakeFolder(const std::string& path) {
  std::error_code error;
  if (std::filesystem::create_directories(path, error)) chmod(path.c_str(), 0700);
  return error ? BadInput("cannot use {} as a data directory: {}", path, error.message())
               : absl::OkStatus();
}

}  // namespace

absl::StatusOr<Descriptor> DataDirectory::Lock() const {
  SUMITO_RETURN_IF_ERROR(MakeFolder(path_));
  Descriptor file(open(File(kLockFile).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!file.is_open())
    return BadInput("cannot write to the data directory {}: {}", path_, std::strerror(errno));
  struct flock lock = LockOn(kHeldByte);
  if (fcntl(file.get(), F_OFD_SETLK, &lock) == 0) return file;
  if (errno == EAGAIN || errno == EACCES)
    return Error(absl::StatusCode::kUnavailable, "another coordinator is running on {}", path_);
  return BadInput("cannot lock the data directory {}: {}", path_, std::strerror(errno));
}

bool DataDirectory::HasStore() const { return access(File(kStoreFile).c_str(), F_OK) == 0; }
bool DataDirectory::IsLocked() const { return IsByteLocked(File(kLockFile), kHeldByte); }
bool DataDirectory::IsServed() const { return IsByteLocked(File(kLockFile), kServedByte); }

void DataDirectory::MarkServed(const Descriptor& lock) {
  struct flock served = LockOn(kServedByte);
  fcntl(lock.get(), F_OFD_SETLK, &served);
}

void DataDirectory::Pin(const Descriptor& lock) {
  if (struct stat facts = {}; fstat(lock.get(), &facts) == 0)
    pinned_ = {facts.st_dev, facts.st_ino};
}

absl::Status DataDirectory::CheckPinned() const {
  struct stat facts = {};
  if (!pinned_ || (stat(File(kLockFile).c_str(), &facts) == 0 && facts.st_dev == pinned_->first &&
                   facts.st_ino == pinned_->second)) {
    return absl::OkStatus();
  }
  return Failure("the data directory {} was removed or replaced while it was in use", path_);
}

absl::StatusOr<std::unique_ptr<Database>> DataDirectory::OpenForWriting() const {
  auto reserve = std::make_unique<DiskReserve>(File("reserve"), File(kLogFile));
  auto database = OpenInWalMode(File(kStoreFile), reserve->bytes());
  // Even opening a store takes a little space, which SQLite reports in several ways.
  if (!database.ok() && !absl::IsDataLoss(database.status())) {
    reserve->Release();
    database = OpenInWalMode(File(kStoreFile), reserve->bytes());
  }
  if (database.ok()) (*database)->set_reserve(std::move(reserve));
  return database;
}

absl::StatusOr<std::unique_ptr<Database>> DataDirectory::OpenExisting(uint64_t& version) const {
  using Opened = absl::StatusOr<std::unique_ptr<Database>>;
  const auto with_version = [&](Opened database) -> Opened {
    SUMITO_RETURN_IF_ERROR(database.status());
    SUMITO_ASSIGN_OR_RETURN(version, ReadStoreVersion(**database));
    return database;
  };
  Opened shared = with_version(Database::Open(File(kStoreFile), /*writable=*/false));
  if (shared.ok() || IsLocked()) return shared;
  // SQLite's readers share a file, which a full or read-only disk does not let them make.
  struct stat log = {};
  const bool with_log = stat(File(kLogFile).c_str(), &log) == 0 && log.st_size > 0;
  Opened frozen = with_version(Database::OpenFrozen(File(kStoreFile), with_log));
  return frozen.ok() ? std::move(frozen) : std::move(shared);
}

absl::StatusOr<std::unique_ptr<Database>> DataDirectory::OpenForReading() const {
  SUMITO_RETURN_IF_ERROR(CheckPinned());
  if (HasStore() || errno != ENOENT) {
    uint64_t version = 0;
    SUMITO_ASSIGN_OR_RETURN(std::unique_ptr<Database> database, OpenExisting(version));
    if (version > 0) {
      AddTemporaryTables(*database, version);
      return database;
    }
  }
  SUMITO_ASSIGN_OR_RETURN(std::unique_ptr<Database> empty,
                          Database::Open(":memory:", /*writable=*/true));
  UpgradeTables(*empty, 0);
  SUMITO_RETURN_IF_ERROR(empty->TakeError());
  return empty;
}

absl::Status DataDirectory::Read(absl::FunctionRef<absl::Status(Database&)> read) const {
  SUMITO_ASSIGN_OR_RETURN(const std::unique_ptr<Database> database, OpenForReading());
  return database->Read([&] { return read(*database); });
}

void DataDirectory::FlushLog() const {
  const auto database = OpenForReading();
  for (int attempt = 0; database.ok() && attempt < kFlushAttempts; ++attempt) {
    const uint64_t left = FlushWhatReadersAllow(**database);
    if (left < kLeastAwaitedBytes || left > kMostAwaitedBytes) return;
    std::this_thread::sleep_for(kFlushPause);
  }
}

absl::Status DataDirectory::BackUp(const std::string& destination) const {
  if (!HasStore()) return BadInput("{} holds no store to back up", path_);
  const std::string target = DataDirectory(destination).File(kStoreFile);
  if (access(target.c_str(), F_OK) == 0)
    return BadInput("{} already exists, and a backup replaces nothing", target);
  SUMITO_ASSIGN_OR_RETURN(const std::unique_ptr<Database> database, OpenForReading());
  SUMITO_RETURN_IF_ERROR(MakeFolder(destination));
  const std::string partial = target + ".partial";
  unlink(partial.c_str());
  // The store holds the TLS key, so the file is made private before anything is in it.
  Descriptor(open(partial.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600)).Close();
  database->Run("VACUUM INTO ?", partial);
  absl::Status status = database->TakeError();
  // VACUUM INTO does not sync what it writes.
  if (status.ok() && (fsync(Descriptor(open(partial.c_str(), O_RDONLY | O_CLOEXEC)).get()) != 0 ||
                      std::rename(partial.c_str(), target.c_str()) != 0)) {
    status = Failure("cannot write {}: {}", target, std::strerror(errno));
  }
  unlink(partial.c_str());
  return status;
}

}  // namespace sumito
