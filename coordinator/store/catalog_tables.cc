#include "coordinator/store/catalog_tables.h"

#include "core/text/strings.h"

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
  if (!rows.Next())
    return Error(absl::StatusCode::kNotFound, "no file with the hash {} has been uploaded",
                 Quote(sha256));
  return std::string(rows.Bytes(0));
}

std::string LoadFileStart(Database& database, const std::string& sha256, size_t bytes) {
  Database::Rows rows =
      database.Query("SELECT substr(bytes, 1, ?) FROM files WHERE sha256 = ?", bytes, sha256);
  return std::string(rows.Next() ? rows.Bytes(0) : "");
}

std::vector<std::string> AllFiles(Database& database) {
  std::vector<std::string> hashes;
  for (Database::Rows rows = database.Query("SELECT sha256 FROM files"); rows.Next();)
    hashes.emplace_back(rows.Bytes(0));
  return hashes;
}

void DeleteFile(Database& database, const std::string& sha256) {
  database.Run("DELETE FROM files WHERE sha256 = ?", sha256);
}

void SaveEngine(Database& database, const v1::NamedEngine& engine) {
  database.Run("INSERT OR IGNORE INTO engines VALUES (?, ?)", engine.engine().name(),
               Blob{engine.SerializeAsString()});
}

std::optional<v1::NamedEngine> FindEngine(Database& database, const std::string& name) {
  Database::Rows rows = database.Query("SELECT engine FROM engines WHERE name = ?", name);
  if (!rows.Next()) return std::nullopt;
  return ParseColumn<v1::NamedEngine>(database, rows.Bytes(0));
}

std::vector<v1::NamedEngine> AllEngines(Database& database) {
  std::vector<v1::NamedEngine> engines;
  for (Database::Rows rows = database.Query("SELECT engine FROM engines ORDER BY rowid");
       rows.Next();) {
    engines.push_back(ParseColumn<v1::NamedEngine>(database, rows.Bytes(0)));
  }
  return engines;
}

void SaveReservation(Database& database, const std::string& name, uint64_t job, bool numbered) {
  database.Run("INSERT OR IGNORE INTO reserved_names VALUES (?, ?, ?)", name, job,
               static_cast<uint64_t>(numbered));
}

uint64_t FindReservation(Database& database, const std::string& name, bool numbered) {
  return database.Number("SELECT job FROM reserved_names WHERE name = ? AND numbered >= ?", name,
                         static_cast<uint64_t>(numbered));
}

// The colon follows the digits.
std::string FindNumberedName(Database& database, const std::string& prefix) {
  Database::Rows rows = database.Query(
      "SELECT name FROM engines WHERE name >= ?1 AND name < ?2 UNION SELECT name FROM "
      "reserved_names WHERE name >= ?1 AND name < ?2 LIMIT 1",
      prefix + '0', prefix + ':');
  return std::string(rows.Next() ? rows.Bytes(0) : "");
}

void SaveToken(Database& database, const std::string& sha256, const v1::Token& token) {
  database.Run("INSERT OR REPLACE INTO tokens VALUES (?, ?, ?)", token.name(), sha256,
               Blob{token.SerializeAsString()});
}

std::map<std::string, v1::Token> AllTokens(Database& database) {
  std::map<std::string, v1::Token> tokens;
  for (Database::Rows rows = database.Query("SELECT sha256, token FROM tokens"); rows.Next();) {
    tokens.emplace(rows.Bytes(0), ParseColumn<v1::Token>(database, rows.Bytes(1)));
  }
  return tokens;
}

void SaveQuarantine(Database& database, const std::string& worker, const std::string& reason) {
  database.Run("DELETE FROM quarantine WHERE worker = ?", worker);
  if (!reason.empty()) database.Run("INSERT INTO quarantine VALUES (?, ?)", worker, reason);
}

std::map<std::string, std::string> AllQuarantined(Database& database) {
  std::map<std::string, std::string> reasons;
  for (Database::Rows rows = database.Query("SELECT worker, reason FROM quarantine"); rows.Next();)
    reasons.emplace(rows.Bytes(0), rows.Bytes(1));
  return reasons;
}

void SaveSetting(Database& database, std::string_view name, std::string_view value) {
  database.Run("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, Blob{value});
}

std::string LoadSetting(Database& database, std::string_view name) {
  Database::Rows rows = database.Query("SELECT value FROM settings WHERE name = ?", name);
  return rows.Next() ? std::string(rows.Bytes(0)) : "";
}

}  // namespace sumito
