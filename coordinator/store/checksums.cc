#include "coordinator/store/checksums.h"

#include <array>

#include "absl/strings/str_replace.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

// In these expressions, @ stands before each column of the row.
struct Covering {
  std::string_view name;
  std::string_view description;  // Of the key and the subkey.
  std::string_view table;
  std::string_view key;
  std::string_view subkey;
  std::string_view checksum;
  // The columns whose update renews the entry.
  std::string_view updated;
};

// By RowKind. A file is checked by its hash, and compressed bytes by the checksum in their frame.
constexpr std::array<Covering, kRowKinds> kCoverings = {{
    {"job", "job {0}", "jobs", "@id", "0", "checksum(@parent, @state, @key, @request_id, @status)",
     "status"},
    {"result", "the result of job {0}", "jobs", "@id", "0", "checksum(@report)", "report"},
    {"step", "the place of job {1} in the list of jobs", "jobs", "@parent", "@id", "0"},
    {"batch", "the batch of job {0} from unit {1}", "batches", "@job", "@first_unit",
     "checksum(@units, @worker, @attempt) << 32 | frame_checksum(@summaries)"},
    {"file", "the file {0}", "files", "@sha256", "0", "0"},
    {"engine", "the engine {0}", "engines", "@name", "0", "checksum(@engine)"},
    {"tree", "the name of the tree {0}", "trees", "@name", "0", "checksum(@job)"},
    {"tree_snapshot", "the tree of job {0}", "tree_snapshots", "@job", "0", "checksum(@id)"},
    {"tree_page", "a page of an opening tree", "tree_pages", "@job", "@last_key",
     "checksum(@nodes)"},
    {"checkpoint", "the checkpoint of job {0}", "checkpoints", "@job", "0",
     "checksum(@id, @units, @parts)"},
    {"checkpoint_part", "part {1} of a checkpoint", "checkpoint_parts", "@id", "@part",
     "checksum(substr(@bytes, 1, 8))"},
    {"quarantine", "the quarantine of the worker {0}", "quarantine", "@worker", "0",
     "checksum(@reason)"},
    {"token", "the token {0}", "tokens", "@name", "0", "checksum(@sha256, @token)"},
    {"setting", "the setting {0}", "settings", "@name", "0", "checksum(@value)"},
    {"garbage", "a note of rows to remove", "garbage", "@id", "0", "checksum(@state)", "state"},
    {"audit", "the audit of job {0} from unit {1}", "audits", "@job", "@first_unit",
     "checksum(@audit)"},
    {"reserved_name", "the reservation of the name {0}", "reserved_names", "@name", "0",
     "checksum(@job, @numbered)"},
    {"extension", "the request {0} to grow a tree", "extensions", "@request_id", "0",
     "checksum(@job)"},
    {"alias", "the alias {0}", "aliases", "@alias", "0", "checksum(@name)"},
    {"build", "the build {0}", "builds", "@key", "0", "checksum(@build)"},
    {"notice", "message {0} for the webhook", "notices", "@id", "0",
     "checksum(@job, @state, @created)"},
}};

const Covering& CoveringOf(RowKind kind) { return kCoverings[static_cast<size_t>(kind)]; }

// A statement in one form for each kind. `row` is what it calls the row.
class Statements {
 public:
  explicit Statements(std::string_view pattern, std::string_view row = "r.") {
    for (int kind = 0; kind < kRowKinds; ++kind) {
      const Covering& covering = kCoverings[kind];
      texts_[kind] = absl::StrReplaceAll(
          absl::StrReplaceAll(std::string(pattern), {{"$kind", std::to_string(kind)},
                                                     {"$table", std::string(covering.table)},
                                                     {"$key", std::string(covering.key)},
                                                     {"$subkey", std::string(covering.subkey)},
                                                     {"$checksum", std::string(covering.checksum)},
                                                     {"$updated", std::string(covering.updated)}}),
          {{"@", std::string(row)}});
    }
  }

  const char* operator[](RowKind kind) const { return texts_[static_cast<size_t>(kind)].c_str(); }

 private:
  std::array<std::string, kRowKinds> texts_;
};

// The conflict clause of the statement that fires a trigger would override an OR REPLACE here.
constexpr std::string_view kRenewEntry =
    " BEGIN INSERT INTO checksums VALUES ($kind, $key, $subkey, $checksum) ON CONFLICT DO UPDATE "
    "SET checksum = excluded.checksum; END;";

void ForgetRow(Database& database, const RowId& row) {
  database.Run("DELETE FROM checksums WHERE kind = ? AND key = ? AND subkey = ?",
               static_cast<uint64_t>(row.kind), row.key, row.subkey);
}

}  // namespace

uint64_t RowId::number() const { return ParseNumber<uint64_t>(key).value_or(0); }

std::string RowId::Describe() const {
  return fmt::format(fmt::runtime(CoveringOf(kind).description),
                     ParseNumber<int64_t>(key) ? key : Quote(key), subkey);
}

std::string_view RowKindName(RowKind kind) { return CoveringOf(kind).name; }

void KeepChecksums(Database& database) {
  const std::string create = "CREATE TEMP TRIGGER IF NOT EXISTS ";
  const Statements inserted(
      create + "inserted_$kind AFTER INSERT ON main.$table" + std::string(kRenewEntry), "new.");
  const Statements updated(
      create + "updated_$kind AFTER UPDATE OF $updated ON main.$table" + std::string(kRenewEntry),
      "new.");
  const Statements deleted(create +
                               "deleted_$kind AFTER DELETE ON main.$table BEGIN DELETE FROM "
                               "checksums WHERE kind = $kind AND key = CAST($key AS TEXT) AND "
                               "subkey = $subkey; END;",
                           "old.");
  for (int number = 0; number < kRowKinds; ++number) {
    const auto kind = static_cast<RowKind>(number);
    database.RunScript(inserted[kind]);
    database.RunScript(deleted[kind]);
    if (!CoveringOf(kind).updated.empty()) database.RunScript(updated[kind]);
  }
}

void AddAllChecksums(Database& database) {
  const Statements add(
      "INSERT INTO checksums SELECT $kind, $key, $subkey, $checksum FROM $table r");
  for (int kind = 0; kind < kRowKinds; ++kind) database.RunScript(add[static_cast<RowKind>(kind)]);
}

bool CheckRow(Database& database, const RowId& row) {
  static const Statements kCheck(
      "SELECT (SELECT $checksum FROM $table r WHERE $key = ?1 AND $subkey = ?2), (SELECT checksum "
      "FROM checksums WHERE kind = $kind AND key = ?1 AND subkey = ?2)");
  Database::Rows rows = database.Query(kCheck[row.kind], row.key, row.subkey);
  if (!rows.Next()) return false;
  const bool exists = !rows.IsNull(0);
  if (!database.has_checksums()) return exists;
  if (exists != rows.IsNull(1) && rows.Number(0) == rows.Number(1)) return exists;
  exists ? database.ReportDamage(row.Describe()) : database.ReportLoss(row.Describe());
  return false;
}

void ScanCheckedRows(Database& database, RowKind kind, const char* sql,
                     absl::FunctionRef<void(const Database::Rows&)> visit) {
  uint64_t count = 0;
  for (Database::Rows rows = database.Query(sql); rows.Next(); ++count) {
    const RowId row(kind, std::string(rows.Bytes(0)));
    if (!CheckRow(database, row)) return database.ReportDamage(row.Describe());
    visit(rows);
  }
  if (!database.has_checksums() ||
      count == database.Number("SELECT count(*) FROM checksums WHERE kind = ?",
                               static_cast<uint64_t>(kind))) {
    return;
  }
  for (const DamagedRow& row : FindDamagedRows(database, kind)) CheckRow(database, row.id);
  database.ReportDamage(fmt::format("the table {}", CoveringOf(kind).table));
}

Database::Rows EntriesFrom(Database& database, const RowId& first) {
  return database.Query(
      "SELECT subkey, checksum FROM checksums WHERE kind = ? AND key = ? AND subkey >= ? ORDER BY "
      "subkey",
      static_cast<uint64_t>(first.kind), first.key, first.subkey);
}

std::vector<DamagedRow> FindDamagedRows(Database& database, RowKind kind) {
  static const Statements kFind(
      "SELECT $key, $subkey, iif(c.kind IS NULL, 2, 0) FROM $table r LEFT JOIN checksums c ON "
      "c.kind = $kind AND c.key = CAST($key AS TEXT) AND c.subkey = $subkey WHERE c.checksum IS "
      "NOT ($checksum) UNION ALL SELECT c.key, c.subkey, 1 FROM checksums c WHERE c.kind = $kind "
      "AND NOT EXISTS (SELECT 1 FROM $table r WHERE $key = c.key AND $subkey = c.subkey)");
  std::vector<DamagedRow> damaged;
  if (!database.has_checksums()) return damaged;
  for (Database::Rows rows = database.Query(kFind[kind]); rows.Next();) {
    damaged.push_back({{kind, std::string(rows.Bytes(0)), rows.Number(1)},
                       static_cast<RowFault>(rows.Number(2))});
  }
  return damaged;
}

void AcceptRow(Database& database, const RowId& row) {
  static const Statements kAdd(
      "INSERT INTO checksums SELECT $kind, $key, $subkey, $checksum FROM $table r WHERE $key = ?1 "
      "AND $subkey = ?2");
  ForgetRow(database, row);
  database.Run(kAdd[row.kind], row.key, row.subkey);
}

void DropRow(Database& database, const RowId& row) {
  static const Statements kDelete("DELETE FROM $table WHERE $key = ?1 AND $subkey = ?2", "");
  database.Run(kDelete[row.kind], row.key, row.subkey);
  ForgetRow(database, row);
}

void ForgetRows(Database& database, RowKind kind, const std::string& key) {
  database.Run("DELETE FROM checksums WHERE kind = ? AND key = ?", static_cast<uint64_t>(kind),
               key);
}

}  // namespace sumito
