// The table `checksums`, which has an entry for every row of every other table. A row that has
// changed does not match its entry, and one that has gone leaves its entry behind.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "coordinator/store/database.h"

namespace sumito {

// What an entry covers. The numbers are stored.
enum class RowKind : uint8_t {
  kJob,
  kResult,  // Apart from its job, since the log can make it again.
  kStep,    // A job's place under its parent, which is 0 for a user's job.
  kBatch,
  kFile,
  kEngine,
  kTree,
  kTreeSnapshot,
  kTreePage,
  kCheckpoint,
  kCheckpointPart,
  kQuarantine,
  kToken,
  kSetting,
  kGarbage,
  kAudit,
  kReservation,
  kExtension,
  kAlias,
  kBuild,
  kNotice,
};
inline constexpr int kRowKinds = static_cast<int>(RowKind::kNotice) + 1;

struct RowId {
  RowId(RowKind of, std::string named, uint64_t part = 0)
      : kind(of), key(std::move(named)), subkey(part) {}
  RowId(RowKind of, uint64_t number, uint64_t part = 0) : RowId(of, std::to_string(number), part) {}

  // 0 if the key is not a number.
  uint64_t number() const;
  // As in "job 3" or "the engine 'g1'".
  std::string Describe() const;

  RowKind kind;
  std::string key;
  uint64_t subkey;
};

// "job", "batch", "tree_page" and so on.
std::string_view RowKindName(RowKind kind);

// From now on, whatever this connection writes gets its entry. Other programs' changes get none.
void KeepChecksums(Database& database);
// Makes the entries of a store that has none.
void AddAllChecksums(Database& database);

// Whether the row exists and is whole. Reports damage if it and its entry disagree.
bool CheckRow(Database& database, const RowId& row);
// Visits the rows of `sql`, which reads a whole table that has no subkeys, with the key as its
// first column. Reports damage unless they are all there and whole.
void ScanCheckedRows(Database& database, RowKind kind, const char* sql,
                     absl::FunctionRef<void(const Database::Rows&)> visit);

// The subkey and the checksum of each entry with this key, in order from this subkey.
Database::Rows EntriesFrom(Database& database, const RowId& first);

enum class RowFault : uint8_t { kChanged, kMissing, kUnlisted };

struct DamagedRow {
  RowId id;
  RowFault fault;
};

std::vector<DamagedRow> FindDamagedRows(Database& database, RowKind kind);

// Makes the row's entry say what the row is now, or that there is none.
void AcceptRow(Database& database, const RowId& row);
// Removes the row and its entry, whichever of them exist.
void DropRow(Database& database, const RowId& row);
// Removes the entries with this key, whose rows are gone.
void ForgetRows(Database& database, RowKind kind, const std::string& key);

}  // namespace sumito
