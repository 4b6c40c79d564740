#include "coordinator/store/schema.h"

#include <array>
#include <string_view>

#include "coordinator/store/checksums.h"

namespace sumito {
namespace {

constexpr uint64_t kApplicationId = 0x53554d49;  // "SUMI"
constexpr uint64_t kFirstVersionWithChecksums = 2;

struct TableDefinition {
  uint64_t since_version;
  std::string_view text;
};

constexpr auto kTables = std::to_array<TableDefinition>({
    {1,
     "jobs (id INTEGER PRIMARY KEY AUTOINCREMENT, parent INTEGER NOT NULL, state INTEGER NOT NULL, "
     "key INTEGER NOT NULL, request_id TEXT UNIQUE, status BLOB NOT NULL, report TEXT NOT NULL)"},
    {1,
     "batches (job INTEGER NOT NULL, first_unit INTEGER NOT NULL, units INTEGER NOT NULL, worker "
     "TEXT NOT NULL, attempt INTEGER NOT NULL, summaries BLOB NOT NULL, results BLOB NOT NULL, "
     "PRIMARY KEY (job, first_unit))"},
    {1, "files (sha256 TEXT PRIMARY KEY, bytes BLOB NOT NULL)"},
    {1, "engines (name TEXT PRIMARY KEY, engine BLOB NOT NULL)"},
    {1, "trees (name TEXT PRIMARY KEY, job INTEGER NOT NULL)"},
    {1,
     "tree_pages (job INTEGER NOT NULL, last_key INTEGER NOT NULL, nodes BLOB NOT NULL, PRIMARY "
     "KEY "
     "(job, last_key))"},
    {1, "quarantine (worker TEXT PRIMARY KEY, reason TEXT NOT NULL)"},
    {1, "tokens (name TEXT PRIMARY KEY, sha256 TEXT NOT NULL, token BLOB NOT NULL)"},
    {1, "settings (name TEXT PRIMARY KEY, value BLOB NOT NULL)"},
    {2,
     "checkpoints (job INTEGER PRIMARY KEY, id INTEGER NOT NULL, units INTEGER NOT NULL, parts "
     "INTEGER NOT NULL)"},
    {2,
     "checkpoint_parts (id INTEGER NOT NULL, part INTEGER NOT NULL, bytes BLOB NOT NULL, PRIMARY "
     "KEY "
     "(id, part))"},
    {2, "tree_snapshots (job INTEGER PRIMARY KEY, id INTEGER NOT NULL)"},
    {2, "garbage (id INTEGER PRIMARY KEY, state INTEGER NOT NULL)"},
    {2,
     "audits (job INTEGER NOT NULL, first_unit INTEGER NOT NULL, audit BLOB NOT NULL, PRIMARY KEY "
     "(job, first_unit))"},
    {2, "reserved_names (name TEXT PRIMARY KEY, job INTEGER NOT NULL, numbered INTEGER NOT NULL)"},
    {2, "extensions (request_id TEXT PRIMARY KEY, job INTEGER NOT NULL)"},
    {2,
     "checksums (kind INTEGER NOT NULL, key TEXT NOT NULL, subkey INTEGER NOT NULL, checksum "
     "INTEGER NOT NULL, PRIMARY KEY (kind, key, subkey)) WITHOUT ROWID"},
    {3, "aliases (alias TEXT PRIMARY KEY, name TEXT NOT NULL)"},
    {3, "builds (key TEXT PRIMARY KEY, build BLOB NOT NULL)"},
    {3,
     "notices (id INTEGER PRIMARY KEY AUTOINCREMENT, job INTEGER NOT NULL, state INTEGER NOT NULL, "
     "created INTEGER NOT NULL)"},
});

constexpr std::string_view kIndexes = R"(
CREATE INDEX IF NOT EXISTS jobs_by_parent ON jobs (parent, id);
CREATE INDEX IF NOT EXISTS batches_by_worker ON batches (worker, job, first_unit);
CREATE INDEX IF NOT EXISTS names_by_job ON reserved_names (job);
)";

void CreateTablesAfter(Database& database, uint64_t version, std::string_view qualifier) {
  for (const TableDefinition& table : kTables) {
    if (table.since_version > version)
      database.RunScript(fmt::format("CREATE {}TABLE {};", qualifier, table.text));
  }
}

}  // namespace

absl::StatusOr<uint64_t> ReadStoreVersion(Database& database) {
  uint64_t version = 0;
  SUMITO_RETURN_IF_ERROR(database.Read([&] {
    if (database.Number("SELECT count(*) FROM sqlite_schema") == 0) return absl::OkStatus();
    version = database.Number("PRAGMA user_version");
    if (database.Number("PRAGMA application_id") != kApplicationId)
      return BadInput("{} is not a Sumito store", database.path());
    if (version == 0) database.ReportDamage("the format version");
    if (version <= kStoreVersion) return absl::OkStatus();
    return BadInput("{} has format version {}, and this Sumito reads up to {}; upgrade Sumito",
                    database.path(), version, kStoreVersion);
  }));
  return version;
}

void UpgradeTables(Database& database, uint64_t version) {
  CreateTablesAfter(database, version, "");
  database.RunScript(fmt::format("{} PRAGMA user_version = {}; PRAGMA application_id = {};",
                                 kIndexes, kStoreVersion, kApplicationId));
  if (version < kFirstVersionWithChecksums) AddAllChecksums(database);
}

void AddTemporaryTables(Database& database, uint64_t version) {
  if (version == kStoreVersion) return;
  database.set_has_checksums(version >= kFirstVersionWithChecksums);
  database.RunScript("PRAGMA temp_store = MEMORY;");
  CreateTablesAfter(database, version, "TEMP ");
}

}  // namespace sumito
