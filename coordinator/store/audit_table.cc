#include "coordinator/store/audit_table.h"

#include "coordinator/store/checksums.h"
#include "eval/storage/packing.h"

namespace sumito {

void SaveAudit(Database& database, const v1::Audit& audit) {
  database.set_subject(audit.job());
  database.Run("INSERT OR REPLACE INTO audits VALUES (?, ?, ?)", audit.job(), audit.first_unit(),
               Blob{Pack(audit)});
}

void DeleteAudit(Database& database, uint64_t job, uint64_t first_unit) {
  database.Run("DELETE FROM audits WHERE job = ? AND first_unit = ?", job, first_unit);
}

void DeleteAuditsOf(Database& database, uint64_t job) {
  database.Run("DELETE FROM audits WHERE job = ?", job);
  ForgetRows(database, RowKind::kAudit, std::to_string(job));
}

// A damaged one is only a check that is not made.
std::vector<v1::Audit> LoadAudits(Database& database, uint64_t job) {
  std::vector<v1::Audit> audits;
  for (Database::Rows rows = database.Query("SELECT audit FROM audits WHERE job = ?", job);
       rows.Next();) {
    if (!Unpack(rows.Bytes(0), audits.emplace_back()).ok()) audits.pop_back();
  }
  return audits;
}

}  // namespace sumito
