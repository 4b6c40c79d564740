// The small tables: files, engine names, tokens, quarantined workers and settings.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "coordinator/store/database.h"
#include "sumito/v1/control.pb.h"

namespace sumito {

void SaveFile(Database& database, const std::string& sha256, std::string_view bytes);
bool HasFile(Database& database, const std::string& sha256);
// Checks it against its hash.
absl::StatusOr<std::string> LoadFile(Database& database, const std::string& sha256);
// At most this many bytes.
std::string LoadFileStart(Database& database, const std::string& sha256, size_t bytes);
// With any that have been lost.
std::vector<std::string> AllFiles(Database& database);
void DeleteFile(Database& database, const std::string& sha256);

// A name is never given to another engine: if it is taken, this does nothing.
void SaveEngine(Database& database, const v1::NamedEngine& engine);
std::optional<v1::NamedEngine> FindEngine(Database& database, const std::string& name);
// Oldest first.
std::vector<v1::NamedEngine> AllEngines(Database& database);

// An empty name removes the alias.
void SaveAlias(Database& database, const std::string& alias, const std::string& name);
// From each alias to an engine's name.
std::map<std::string, std::string> AllAliases(Database& database);

// Keeps a name for a job that will register it, unless it is kept for another. With `numbered`, the
// job registers numbered versions of it too.
void SaveReservation(Database& database, const std::string& name, uint64_t job, bool numbered);
// The job that has this name or, with `numbered`, its numbered versions; or 0.
uint64_t FindReservation(Database& database, const std::string& name, bool numbered);
// A name, registered or reserved, in which a digit follows `prefix`; or nothing.
std::string FindNumberedName(Database& database, const std::string& prefix);

// Only a token's hash is stored.
void SaveToken(Database& database, const std::string& sha256, const v1::Token& token);
// By hash.
std::map<std::string, v1::Token> AllTokens(Database& database);

// An empty reason readmits the worker.
void SaveQuarantine(Database& database, const std::string& worker, const std::string& reason);
// From each worker to the reason.
std::map<std::string, std::string> AllQuarantined(Database& database);

void SaveSetting(Database& database, std::string_view name, std::string_view value);
// Empty if it was never saved.
std::string LoadSetting(Database& database, std::string_view name);

}  // namespace sumito
