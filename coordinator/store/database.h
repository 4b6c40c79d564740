// A SQLite connection, for one thread at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "absl/functional/function_ref.h"
#include "core/status/status.h"

struct sqlite3;
struct sqlite3_stmt;

namespace sumito {

class DiskReserve;

// SQLite's integers are signed, so a key that must sort in order is stored as this.
constexpr uint64_t SignedOrder(uint64_t key) {
  return key ^ uint64_t { 1 } << 63;
}

// The checksum that ends a zstd frame. SQL has it as frame_checksum(), and checksum(...) is a
// CRC-32.
uint32_t FrameChecksum(std::string_view frame);

// Marks an argument as bytes rather than text.
struct Blob {
  std::string_view bytes;
};

// A statement that fails gives no rows and leaves its error in the connection, where Write(),
// Read() or TakeError() finds it. So code between those reads as if nothing could fail. Damage is
// DataLoss, and a full disk is ResourceExhausted.
class Database {
 public:
  class Rows {
   public:
    Rows(Database& database, sqlite3_stmt* statement)
        : database_(database), statement_(statement) {}
    Rows(const Rows&) = delete;
    ~Rows();

    bool Next();
    bool IsNull(int column) const;
    uint64_t Number(int column) const;
    // Valid until Next().
    std::string_view Bytes(int column) const;

   private:
    Database& database_;
    sqlite3_stmt* statement_;
  };

  static absl::StatusOr<std::unique_ptr<Database>> Open(const std::string& path, bool writable);
  // Writes nothing at all, not even a lock, so nobody may be writing. `with_log` says whether there
  // is a write-ahead log to read too.
  static absl::StatusOr<std::unique_ptr<Database>> OpenFrozen(const std::string& path,
                                                              bool with_log);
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
  // The same for a small write that must work on a full disk. `body` may run twice. Write() then
  // fails until the reserve can be taken back.
  absl::Status WriteUsingReserve(absl::FunctionRef<absl::Status()> body);
  void set_reserve(std::unique_ptr<DiskReserve> reserve);
  // Moves the log into the store and frees its space, unless that would wait for a reader.
  void EmptyLog();
  // `body` sees one snapshot.
  absl::Status Read(absl::FunctionRef<absl::Status()> body);

  // Asked before each Write() commits, which an error prevents. Tests make writes fail with it.
  void set_commit_guard(std::function<absl::Status()> guard) { commit_guard_ = std::move(guard); }

  const std::string& path() const { return path_; }
  const absl::Status& error() const { return error_; }
  absl::Status TakeError() { return std::exchange(error_, absl::OkStatus()); }
  // The same for damage alone, for a reader that can go on without what is damaged.
  std::optional<absl::Status> TakeDamage() {
    return absl::IsDataLoss(error_) ? std::optional(TakeError()) : std::nullopt;
  }
  // These record that something stored is not what was written, or is not there.
  void ReportDamage(std::string_view what);
  void ReportLoss(std::string_view what);
  // For any other reason that a read cannot go on.
  void ReportError(const absl::Status& status) { error_.Update(status); }

  // The job, or the garbage, that the last transaction was writing when it failed.
  uint64_t subject() const { return subject_; }
  void set_subject(uint64_t id) { subject_ = error_.ok() ? id : subject_; }

  // False for a store of version 1.
  bool has_checksums() const { return has_checksums_; }
  void set_has_checksums(bool has) { has_checksums_ = has; }

 private:
  Database(std::string path, sqlite3* handle);

  static absl::StatusOr<std::unique_ptr<Database>> Connect(const std::string& path,
                                                           const std::string& name, int flags);
  absl::Status Commit(absl::FunctionRef<absl::Status()> body);
  absl::Status DiskIsFull() const;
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
  std::unique_ptr<DiskReserve> reserve_;
  uint64_t subject_ = 0;
  bool has_checksums_ = true;
};

}  // namespace sumito
