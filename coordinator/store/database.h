// A SQLite connection, for one thread at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include "absl/functional/function_ref.h"
#include "core/status/status.h"

struct sqlite3;
struct sqlite3_stmt;

namespace sumito {

// SQLite's integers are signed, so a key that must sort in order is stored as this.
constexpr uint64_t SignedOrder(uint64_t key) {
  return key ^ uint64_t { 1 } << 63;
}

// Marks an argument as bytes rather than text.
struct Blob {
  std::string_view bytes;
};

// A statement that fails gives no rows and leaves its error in the connection, where Write(),
// Read() or TakeError() finds it. So code between those reads as if nothing could fail.
class Database {
 public:
  class Rows {
   public:
    Rows(Database& database, sqlite3_stmt* statement)
        : database_(database), statement_(statement) {}
    Rows(const Rows&) = delete;
    ~Rows();

    bool Next();
    uint64_t Number(int column) const;
    // Valid until Next().
    std::string_view Bytes(int column) const;

   private:
    Database& database_;
    sqlite3_stmt* statement_;
  };

  static absl::StatusOr<std::unique_ptr<Database>> Open(const std::string& path, bool writable);
  ~Database();

  // `sql` is a literal, prepared once. The same one must not be used again while its rows are open.
  template <typename... Args>
  Rows Query(const char* sql, const Args&... args) {
    sqlite3_stmt* statement = Prepare(sql);
    [[maybe_unused]] int index = 0;
    (Bind(statement, ++index, args), ...);
    return {*this, statement};
  }

  template <typename... Args>
  void Run(const char* sql, const Args&... args) {
    Rows rows = Query(sql, args...);
    while (rows.Next()) {
    }
  }

  // The first column of the first row, or 0.
  template <typename... Args>
  uint64_t Number(const char* sql, const Args&... args) {
    Rows rows = Query(sql, args...);
    return rows.Next() ? rows.Number(0) : 0;
  }

  void RunScript(const std::string& sql);

  // One transaction: on disk when this returns OK, and otherwise without any effect.
  absl::Status Write(absl::FunctionRef<absl::Status()> body);
  // `body` sees one snapshot.
  absl::Status Read(absl::FunctionRef<absl::Status()> body);

  // Asked before each Write() commits, which an error prevents. Tests make writes fail with it.
  void set_commit_guard(std::function<absl::Status()> guard) { commit_guard_ = std::move(guard); }

  const std::string& path() const { return path_; }
  const absl::Status& error() const { return error_; }
  absl::Status TakeError() { return std::exchange(error_, absl::OkStatus()); }
  // Records that stored bytes made no sense.
  void ReportDamage(std::string_view what);

 private:
  Database(std::string path, sqlite3* handle) : path_(std::move(path)), handle_(handle) {}

  sqlite3_stmt* Prepare(const char* sql);
  void Check(int code);
  absl::Status Transact(const char* begin, absl::FunctionRef<absl::Status()> body);
  static void Bind(sqlite3_stmt* statement, int index, uint64_t number);
  static void Bind(sqlite3_stmt* statement, int index, std::string_view text);
  static void Bind(sqlite3_stmt* statement, int index, Blob blob);

  std::string path_;
  sqlite3* handle_;
  std::map<const char*, sqlite3_stmt*> statements_;
  absl::Status error_;
  std::function<absl::Status()> commit_guard_;
};

}  // namespace sumito
