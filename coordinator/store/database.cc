#include "coordinator/store/database.h"

#include <sqlite3.h>

#include <cstring>

namespace sumito {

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

uint64_t Database::Rows::Number(int column) const {
  return sqlite3_column_int64(statement_, column);
}

std::string_view Database::Rows::Bytes(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return {bytes, static_cast<size_t>(sqlite3_column_bytes(statement_, column))};
}

absl::StatusOr<std::unique_ptr<Database>> Database::Open(const std::string& path, bool writable) {
  sqlite3* handle = nullptr;
  // A reader opens for writing where it may, so that the last one to leave can tidy the log away.
  const int code = sqlite3_open_v2(
      path.c_str(), &handle,
      SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (writable ? SQLITE_OPEN_CREATE : 0), nullptr);
  std::unique_ptr<Database> database(new Database(path, handle));
  database->Check(code);
  sqlite3_busy_timeout(handle, 10'000);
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
  const std::string cause =
      system ? fmt::format(" ({})", std::strerror(sqlite3_system_errno(handle_))) : "";
  const bool unusable = code == SQLITE_NOTADB || code == SQLITE_CANTOPEN || code == SQLITE_READONLY;
  error_ = Error(unusable ? absl::StatusCode::kInvalidArgument : absl::StatusCode::kInternal,
                 "{}: {}{}", path_, sqlite3_errmsg(handle_), cause);
}

void Database::ReportDamage(std::string_view what) {
  error_.Update(Failure("{}: {} is damaged", path_, what));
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
  Run(begin);
  const absl::Status status = error_.ok() ? body() : absl::OkStatus();
  if (status.ok()) Run("COMMIT");
  // SQLite rolls back by itself after some errors, and leaves the transaction open after others.
  if (sqlite3_get_autocommit(handle_) == 0)
    sqlite3_exec(handle_, "ROLLBACK", nullptr, nullptr, nullptr);
  return error_.ok() ? status : TakeError();
}

absl::Status Database::Write(absl::FunctionRef<absl::Status()> body) {
  return Transact("BEGIN IMMEDIATE", [&]() -> absl::Status {
    SUMITO_RETURN_IF_ERROR(body());
    return commit_guard_ ? commit_guard_() : absl::OkStatus();
  });
}
absl::Status Database::Read(absl::FunctionRef<absl::Status()> body) {
  return Transact("BEGIN", body);
}

}  // namespace sumito
