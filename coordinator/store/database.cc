#include "coordinator/store/database.h"

#include <sqlite3.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <span>

#include "absl/strings/str_replace.h"
#include "coordinator/store/disk_reserve.h"
#include "eval/storage/packing.h"

namespace sumito {
namespace {

constexpr int kBusyTimeoutMs = 10'000;
constexpr std::string_view kVerifyHint = "`sumito verify` names all the damage";

// A number's are its digits.
std::string_view BytesOf(sqlite3_value* value) {
  const auto* bytes = static_cast<const char*>(sqlite3_value_blob(value));
  return {bytes, static_cast<size_t>(sqlite3_value_bytes(value))};
}

void ChecksumInSql(sqlite3_context* context, int count, sqlite3_value** values) {
  uLong crc = 0;
  for (sqlite3_value* value : std::span(values, count)) {
    const std::string_view bytes = BytesOf(value);
    const auto size = static_cast<uint32_t>(bytes.size());
    crc = crc32_z(crc, reinterpret_cast<const Bytef*>(&size), sizeof(size));
    if (size > 0) crc = crc32_z(crc, reinterpret_cast<const Bytef*>(bytes.data()), size);
  }
  sqlite3_result_int64(context, static_cast<sqlite3_int64>(crc));
}

void FrameChecksumInSql(sqlite3_context* context, int /*count*/, sqlite3_value** values) {
  sqlite3_result_int64(context, FrameChecksum(BytesOf(values[0])));
}

}  // namespace

uint32_t FrameChecksum(std::string_view frame) {
  return frame.size() < 4 ? 0 : ValueAt<uint32_t>(frame.substr(frame.size() - 4), 0);
}

Database::Rows::~Rows() {
  if (statement_ == nullptr) return;
  sqlite3_reset(statement_);
  sqlite3_clear_bindings(statement_);
}

bool Database::Rows::Next() {
  if (!database_.error_.ok()) return false;
  const int code = sqlite3_step(statement_);
  database_.Check(code);
  return code == SQLITE_ROW;
}

bool Database::Rows::IsNull(int column) const {
  return sqlite3_column_type(statement_, column) == SQLITE_NULL;
}

uint64_t Database::Rows::Number(int column) const {
  return sqlite3_column_int64(statement_, column);
}

std::string_view Database::Rows::Bytes(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return {bytes, static_cast<size_t>(sqlite3_column_bytes(statement_, column))};
}

Database::Database(std::string path, sqlite3* handle) : path_(std::move(path)), handle_(handle) {}

absl::StatusOr<std::unique_ptr<Database>> Database::Connect(const std::string& path,
                                                            const std::string& name, int flags) {
  sqlite3* handle = nullptr;
  const int code = sqlite3_open_v2(name.c_str(), &handle, flags | SQLITE_OPEN_NOMUTEX, nullptr);
  std::unique_ptr<Database> database(new Database(path, handle));
  database->Check(code);
  SUMITO_RETURN_IF_ERROR(database->TakeError());
  sqlite3_busy_timeout(handle, kBusyTimeoutMs);
  constexpr int kPure = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
  sqlite3_create_function(handle, "checksum", -1, kPure, nullptr, ChecksumInSql, nullptr, nullptr);
  sqlite3_create_function(handle, "frame_checksum", 1, kPure, nullptr, FrameChecksumInSql, nullptr,
                          nullptr);
  return database;
}

absl::StatusOr<std::unique_ptr<Database>> Database::Open(const std::string& path, bool writable) {
  // A reader opens for writing where it may, so that the last one to leave can tidy the log away.
  return Connect(path, path, SQLITE_OPEN_READWRITE | (writable ? SQLITE_OPEN_CREATE : 0));
}

absl::StatusOr<std::unique_ptr<Database>> Database::OpenFrozen(const std::string& path,
                                                               bool with_log) {
  const std::string uri =
      fmt::format("file://{}?{}",
                  absl::StrReplaceAll(std::filesystem::absolute(path).string(),
                                      {{"%", "%25"}, {"?", "%3f"}, {"#", "%23"}}),
                  with_log ? "vfs=unix-none" : "immutable=1");
  SUMITO_ASSIGN_OR_RETURN(std::unique_ptr<Database> database,
                          Connect(path, uri, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI));
  sqlite3_db_config(database->handle_, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  // This keeps the log's index in memory instead of in a file.
  database->RunScript("PRAGMA main.locking_mode = EXCLUSIVE;");
  SUMITO_RETURN_IF_ERROR(database->TakeError());
  return database;
}

Database::~Database() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
  sqlite3_close(handle_);
}

void Database::Check(int code) {
  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE || !error_.ok()) return;
  const bool system = code == SQLITE_IOERR || code == SQLITE_CANTOPEN;
  const int number = system ? sqlite3_system_errno(handle_) : 0;
  if (code == SQLITE_FULL || number == ENOSPC || number == EDQUOT) {
    error_ = DiskIsFull();
    return;
  }
  // Sumito's own writes break no constraint of a store that is whole.
  if (code == SQLITE_CORRUPT || code == SQLITE_CONSTRAINT || code == SQLITE_TOOBIG) {
    error_ = Error(absl::StatusCode::kDataLoss, "{}: {}; {}", path_, sqlite3_errmsg(handle_),
                   kVerifyHint);
    return;
  }
  const std::string cause = system ? fmt::format(" ({})", std::strerror(number)) : "";
  const bool unusable = code == SQLITE_NOTADB || code == SQLITE_CANTOPEN || code == SQLITE_READONLY;
  error_ = Error(unusable ? absl::StatusCode::kInvalidArgument : absl::StatusCode::kInternal,
                 "{}: {}{}", path_, sqlite3_errmsg(handle_), cause);
}

void Database::ReportDamage(std::string_view what) {
  error_.Update(
      Error(absl::StatusCode::kDataLoss, "{}: {} is damaged; {}", path_, what, kVerifyHint));
}

void Database::ReportLoss(std::string_view what) {
  error_.Update(
      Error(absl::StatusCode::kDataLoss, "{}: {} is missing; {}", path_, what, kVerifyHint));
}

absl::Status Database::DiskIsFull() const {
  return Error(absl::StatusCode::kResourceExhausted,
               "{}: the disk is full; `sumito jobs delete` frees space, as does `sumito prune`",
               path_);
}

sqlite3_stmt* Database::Prepare(const char* sql) {
  sqlite3_stmt*& statement = statements_[sql];
  if (statement == nullptr)
    Check(sqlite3_prepare_v3(handle_, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, nullptr));
  return statement;
}

void Database::Bind(sqlite3_stmt* statement, int index, uint64_t number) {
  sqlite3_bind_int64(statement, index, static_cast<sqlite3_int64>(number));
}

// A null pointer would bind NULL instead of an empty value.
void Database::Bind(sqlite3_stmt* statement, int index, std::string_view text) {
  sqlite3_bind_text64(statement, index, text.empty() ? "" : text.data(), text.size(),
                      SQLITE_TRANSIENT, SQLITE_UTF8);
}

void Database::Bind(sqlite3_stmt* statement, int index, Blob blob) {
  sqlite3_bind_blob64(statement, index, blob.bytes.empty() ? "" : blob.bytes.data(),
                      blob.bytes.size(), SQLITE_TRANSIENT);
}

void Database::RunScript(const std::string& sql) {
  if (error_.ok()) Check(sqlite3_exec(handle_, sql.c_str(), nullptr, nullptr, nullptr));
}

absl::Status Database::Transact(const char* begin, absl::FunctionRef<absl::Status()> body) {
  error_ = absl::OkStatus();
  subject_ = 0;
  Run(begin);
  const absl::Status status = error_.ok() ? body() : absl::OkStatus();
  if (status.ok()) Run("COMMIT");
  // SQLite rolls back by itself after some errors, and leaves the transaction open after others.
  if (sqlite3_get_autocommit(handle_) == 0)
    sqlite3_exec(handle_, "ROLLBACK", nullptr, nullptr, nullptr);
  return error_.ok() ? status : TakeError();
}

absl::Status Database::Commit(absl::FunctionRef<absl::Status()> body) {
  return Transact("BEGIN IMMEDIATE", [&]() -> absl::Status {
    SUMITO_RETURN_IF_ERROR(body());
    return commit_guard_ ? commit_guard_() : absl::OkStatus();
  });
}

void Database::set_reserve(std::unique_ptr<DiskReserve> reserve) { reserve_ = std::move(reserve); }

void Database::EmptyLog() {
  sqlite3_busy_timeout(handle_, 0);
  sqlite3_wal_checkpoint_v2(handle_, "main", SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
  sqlite3_busy_timeout(handle_, kBusyTimeoutMs);
}

absl::Status Database::Write(absl::FunctionRef<absl::Status()> body) {
  absl::Status status = reserve_ == nullptr || reserve_->Hold() ? Commit(body) : DiskIsFull();
  if (absl::IsResourceExhausted(status)) EmptyLog();
  return status;
}

absl::Status Database::WriteUsingReserve(absl::FunctionRef<absl::Status()> body) {
  absl::Status status = Commit(body);
  if (reserve_ == nullptr) return status;
  if (absl::IsResourceExhausted(status)) {
    reserve_->Release();
    EmptyLog();
    status = Commit(body);
  }
  if (!reserve_->is_held()) EmptyLog();
  return status;
}

absl::Status Database::Read(absl::FunctionRef<absl::Status()> body) {
  return Transact("BEGIN", body);
}

}  // namespace sumito
