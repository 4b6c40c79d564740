#include "coordinator/store/data_directory.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

namespace sumito {
namespace {

constexpr std::string_view kStoreFile = "sumito.db";
constexpr std::string_view kLockFile = "lock";
constexpr uint64_t kStoreVersion = 1;
constexpr uint64_t kApplicationId = 0x53554d49;  // "SUMI"

// docs/formats.md describes the tables.
constexpr std::string_view kSchema = R"(
CREATE TABLE jobs (id INTEGER PRIMARY KEY AUTOINCREMENT, parent INTEGER NOT NULL, state INTEGER NOT NULL,
                   key INTEGER NOT NULL, request_id TEXT UNIQUE, status BLOB NOT NULL, report TEXT NOT NULL);
CREATE INDEX jobs_by_parent ON jobs (parent, id);
CREATE TABLE batches (job INTEGER NOT NULL, first_unit INTEGER NOT NULL, units INTEGER NOT NULL,
                      worker TEXT NOT NULL, attempt INTEGER NOT NULL, summaries BLOB NOT NULL,
                      results BLOB NOT NULL, PRIMARY KEY (job, first_unit));
CREATE TABLE files (sha256 TEXT PRIMARY KEY, bytes BLOB NOT NULL);
CREATE TABLE engines (name TEXT PRIMARY KEY, engine BLOB NOT NULL);
CREATE TABLE trees (name TEXT PRIMARY KEY, job INTEGER NOT NULL);
CREATE TABLE tree_pages (job INTEGER NOT NULL, last_key INTEGER NOT NULL, nodes BLOB NOT NULL,
                         PRIMARY KEY (job, last_key));
CREATE TABLE quarantine (worker TEXT PRIMARY KEY, reason TEXT NOT NULL);
CREATE TABLE tokens (name TEXT PRIMARY KEY, sha256 TEXT NOT NULL, token BLOB NOT NULL);
CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL);
)";

// Whether the tables exist. Refuses a store that this version must not touch.
absl::StatusOr<bool> CheckVersion(Database& database, const std::string& path) {
  bool exists = false;
  SUMITO_RETURN_IF_ERROR(database.Read([&] {
    exists = database.Number("SELECT count(*) FROM sqlite_schema") > 0;
    const uint64_t version = database.Number("PRAGMA user_version");
    if (exists && database.Number("PRAGMA application_id") != kApplicationId)
      return BadInput("{} is not a Sumito store", path);
    if (version <= kStoreVersion) return absl::OkStatus();
    return BadInput("{} has format version {}, and this Sumito reads up to {}; upgrade Sumito",
                    path, version, kStoreVersion);
  }));
  return exists;
}

absl::Status CreateTables(Database& database) {
  return database.Write([&] {
    database.RunScript(fmt::format("{} PRAGMA user_version = {}; PRAGMA application_id = {};",
                                   kSchema, kStoreVersion, kApplicationId));
    return absl::OkStatus();
  });
}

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
  SUMITO_ASSIGN_OR_RETURN(const bool exists, CheckVersion(*database, path));
  if (!exists) database->RunScript("PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL;");
  // In WAL mode only synchronous = FULL makes a commit survive a power cut.
  database->RunScript(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = "
      "67108864;");
  SUMITO_RETURN_IF_ERROR(database->TakeError());
  if (!exists) SUMITO_RETURN_IF_ERROR(CreateTables(*database));
  return database;
}

absl::StatusOr<std::unique_ptr<Database>> DataDirectory::OpenForReading() const {
  const std::string path = File(kStoreFile);
  if (access(path.c_str(), F_OK) == 0 || errno != ENOENT) {
    SUMITO_ASSIGN_OR_RETURN(std::unique_ptr<Database> database,
                            Database::Open(path, /*writable=*/false));
    SUMITO_ASSIGN_OR_RETURN(const bool exists, CheckVersion(*database, path));
    if (exists) return database;
  }
  SUMITO_ASSIGN_OR_RETURN(std::unique_ptr<Database> empty,
                          Database::Open(":memory:", /*writable=*/true));
  SUMITO_RETURN_IF_ERROR(CreateTables(*empty));
  return empty;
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
