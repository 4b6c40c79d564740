#include "coordinator/store/notice_table.h"

#include "coordinator/store/checksums.h"

namespace sumito {

void KeepNotices(Database& database) {
  database.RunScript(fmt::format(
      "CREATE TEMP TRIGGER IF NOT EXISTS job_ended AFTER UPDATE OF state ON main.jobs WHEN "
      "new.parent = 0 AND new.state != old.state AND new.state IN ({}, {}, {}) BEGIN INSERT INTO "
      "notices (job, state, created) VALUES (new.id, new.state, unixepoch()); END;",
      int{v1::DONE}, int{v1::FAILED}, int{v1::CANCELLED}));
}

std::vector<Notice> AllNotices(Database& database) {
  std::vector<Notice> notices;
  Database::Rows rows = database.Query("SELECT id, job, state, created FROM notices ORDER BY id");
  while (rows.Next()) {
    if (CheckRow(database, {RowKind::kNotice, rows.Number(0)})) {
      notices.push_back({rows.Number(0), rows.Number(1), static_cast<v1::JobState>(rows.Number(2)),
                         static_cast<int64_t>(rows.Number(3))});
    }
    database.TakeDamage();
  }
  return notices;
}

void DeleteNotice(Database& database, uint64_t id) { DropRow(database, {RowKind::kNotice, id}); }

}  // namespace sumito
