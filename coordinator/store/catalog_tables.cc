#include "coordinator/store/catalog_tables.h"

#include "coordinator/store/checksums.h"
#include "core/text/strings.h"
#include "eval/storage/digest.h"

namespace sumito {
namespace {

template <typename Message>
Message ParseColumn(Database& database, std::string_view bytes) {
  Message message;
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
    database.ReportDamage("an engine or a token");
  return message;
}

}  // namespace

void SaveFile(Database& database, const std::string& sha256, std::string_view bytes) {
  if (!HasFile(database, sha256))
    database.Run("INSERT INTO files VALUES (?, ?)", sha256, Blob{bytes});
}

bool HasFile(Database& database, const std::string& sha256) {
  return database.Number("SELECT 1 FROM files WHERE sha256 = ?", sha256) != 0;
}

absl::StatusOr<std::string> LoadFile(Database& database, const std::string& sha256) {
  Database::Rows rows = database.Query("SELECT bytes FROM files WHERE sha256 = ?", sha256);
  const RowId row(RowKind::kFile, sha256);
  if (rows.Next()) {
    if (Sha256Hex(rows.Bytes(0)) == sha256) return std::string(rows.Bytes(0));
    database.ReportDamage(row.Describe());
  }
  CheckRow(database, row);
  SUMITO_RETURN_IF_ERROR(database.error());
  return Error(absl::StatusCode::kNotFound, "no file with the hash {} has been uploaded",
               Quote(sha256));
}

std::string LoadFileStart(Database& database, const std::string& sha256, size_t bytes) {
  Database::Rows rows =
      database.Query("SELECT substr(bytes, 1, ?) FROM files WHERE sha256 = ?", bytes, sha256);
  return std::string(rows.Next() ? rows.Bytes(0) : "");
}

std::vector<std::string> AllFiles(Database& database) {
  std::vector<std::string> hashes;
  Database::Rows rows =
      database.Query("SELECT sha256 FROM files UNION SELECT key FROM checksums WHERE kind = ?",
                     static_cast<uint64_t>(RowKind::kFile));
  while (rows.Next()) hashes.emplace_back(rows.Bytes(0));
  return hashes;
}

void DeleteFile(Database& database, const std::string& sha256) {
  DropRow(database, {RowKind::kFile, sha256});
}

void SaveEngine(Database& database, const v1::NamedEngine& engine) {
  CheckRow(database, {RowKind::kEngine, engine.engine().name()});
  database.Run("INSERT OR IGNORE INTO engines VALUES (?, ?)", engine.engine().name(),
               Blob{engine.SerializeAsString()});
}

std::optional<v1::NamedEngine> FindEngine(Database& database, const std::string& name) {
  CheckRow(database, {RowKind::kEngine, name});
  Database::Rows rows = database.Query("SELECT engine FROM engines WHERE name = ?", name);
  if (!rows.Next()) return std::nullopt;
  return ParseColumn<v1::NamedEngine>(database, rows.Bytes(0));
}

std::vector<v1::NamedEngine> AllEngines(Database& database) {
  std::vector<v1::NamedEngine> engines;
  ScanCheckedRows(database, RowKind::kEngine, "SELECT name, engine FROM engines ORDER BY rowid",
                  [&](const Database::Rows& row) {
                    engines.push_back(ParseColumn<v1::NamedEngine>(database, row.Bytes(1)));
                  });
  return engines;
}

void SaveAlias(Database& database, const std::string& alias, const std::string& name) {
  DropRow(database, {RowKind::kAlias, alias});
  if (!name.empty()) database.Run("INSERT INTO aliases VALUES (?, ?)", alias, name);
}

std::map<std::string, std::string> AllAliases(Database& database) {
  std::map<std::string, std::string> names;
  ScanCheckedRows(database, RowKind::kAlias, "SELECT alias, name FROM aliases",
                  [&](const Database::Rows& row) { names.emplace(row.Bytes(0), row.Bytes(1)); });
  return names;
}

void SaveReservation(Database& database, const std::string& name, uint64_t job, bool numbered) {
  database.Run("INSERT OR IGNORE INTO reserved_names VALUES (?, ?, ?)", name, job,
               static_cast<uint64_t>(numbered));
}

uint64_t FindReservation(Database& database, const std::string& name, bool numbered) {
  CheckRow(database, {RowKind::kReservation, name});
  return database.Number("SELECT job FROM reserved_names WHERE name = ? AND numbered >= ?", name,
                         static_cast<uint64_t>(numbered));
}

// The colon follows the digits.
std::string FindNumberedName(Database& database, const std::string& prefix) {
  Database::Rows rows = database.Query(
      "SELECT key FROM checksums WHERE kind IN (?, ?) AND key >= ? AND key < ? ORDER BY key LIMIT "
      "1",
      static_cast<uint64_t>(RowKind::kEngine), static_cast<uint64_t>(RowKind::kReservation),
      prefix + '0', prefix + ':');
  return std::string(rows.Next() ? rows.Bytes(0) : "");
}

void SaveToken(Database& database, const std::string& sha256, const v1::Token& token) {
  database.Run("INSERT OR REPLACE INTO tokens VALUES (?, ?, ?)", token.name(), sha256,
               Blob{token.SerializeAsString()});
}

std::map<std::string, v1::Token> AllTokens(Database& database) {
  std::map<std::string, v1::Token> tokens;
  ScanCheckedRows(database, RowKind::kToken, "SELECT name, sha256, token FROM tokens",
                  [&](const Database::Rows& row) {
                    tokens.emplace(row.Bytes(1), ParseColumn<v1::Token>(database, row.Bytes(2)));
                  });
  return tokens;
}

void SaveQuarantine(Database& database, const std::string& worker, const std::string& reason) {
  DropRow(database, {RowKind::kQuarantine, worker});
  if (!reason.empty()) database.Run("INSERT INTO quarantine VALUES (?, ?)", worker, reason);
}

std::map<std::string, std::string> AllQuarantined(Database& database) {
  std::map<std::string, std::string> reasons;
  ScanCheckedRows(database, RowKind::kQuarantine, "SELECT worker, reason FROM quarantine",
                  [&](const Database::Rows& row) { reasons.emplace(row.Bytes(0), row.Bytes(1)); });
  return reasons;
}

void SaveSetting(Database& database, std::string_view name, std::string_view value) {
  database.Run("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, Blob{value});
}

std::string LoadSetting(Database& database, std::string_view name) {
  CheckRow(database, {RowKind::kSetting, std::string(name)});
  Database::Rows rows = database.Query("SELECT value FROM settings WHERE name = ?", name);
  return rows.Next() ? std::string(rows.Bytes(0)) : "";
}

}  // namespace sumito
