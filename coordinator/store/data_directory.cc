#include "coordinator/store/data_directory.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "coordinator/store/schema.h"

namespace sumito {
namespace {

constexpr std::string_view kStoreFile = "sumito.db";
constexpr std::string_view kLockFile = "lock";

// A lock on the open file itself, which can be tested without being taken.
struct flock WholeFile() { return {.l_type = F_WRLCK, .l_whence = SEEK_SET}; }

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
  struct flock lock = WholeFile();
  if (fcntl(file.get(), F_OFD_SETLK, &lock) == 0) return file;
  if (errno == EAGAIN || errno == EACCES)
    return Error(absl::StatusCode::kUnavailable, "another coordinator is running on {}", path_);
  return BadInput("cannot lock the data directory {}: {}", path_, std::strerror(errno));
}

bool DataDirectory::IsLocked() const {
  const Descriptor file(open(File(kLockFile).c_str(), O_RDONLY | O_CLOEXEC));
  struct flock lock = WholeFile();
  return file.is_open() && fcntl(file.get(), F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

absl::StatusOr<std::unique_ptr<Database>> DataDirectory::OpenForWriting() const {
  const std::string path = File(kStoreFile);
  SUMITO_ASSIGN_OR_RETURN(std::unique_ptr<Database> database,
                          Database::Open(path, /*writable=*/true));
  SUMITO_ASSIGN_OR_RETURN(const uint64_t version, ReadStoreVersion(*database));
  if (version == 0)
    database->RunScript("PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL;");
  // In WAL mode only synchronous = FULL makes a commit survive a power cut.
  database->RunScript(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = "
      "67108864;");
  SUMITO_RETURN_IF_ERROR(database->TakeError());
  return database;
}

absl::StatusOr<std::unique_ptr<Database>> DataDirectory::OpenForReading() const {
  const std::string path = File(kStoreFile);
  if (access(path.c_str(), F_OK) == 0 || errno != ENOENT) {
    SUMITO_ASSIGN_OR_RETURN(std::unique_ptr<Database> database,
                            Database::Open(path, /*writable=*/false));
    SUMITO_ASSIGN_OR_RETURN(const uint64_t version, ReadStoreVersion(*database));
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
  if (const auto database = OpenForReading(); database.ok())
    (*database)->Run("PRAGMA wal_checkpoint(PASSIVE)");
}

absl::Status DataDirectory::BackUp(const std::string& destination) const {
  if (access(File(kStoreFile).c_str(), F_OK) != 0)
    return BadInput("{} holds no store to back up", path_);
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
