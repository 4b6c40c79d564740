// What a job stores beside its status.
#pragma once

#include "coordinator/jobs/job.h"
#include "coordinator/store/row_spool.h"

namespace sumito {

// This is slow. `store` is the path of the database, beside which large rows wait.
inline RowSpool SpoolJobRows(Job& logic, const std::string& store, bool with_checkpoint,
                             bool with_tree) {
  RowSpool rows(MakeScratchBeside(store));
  rows.set_has_tree(with_tree && logic.WriteTree([&](uint64_t last_key, std::string_view page) {
    rows.AddTreePage(last_key, page);
  }));
  if (with_checkpoint) rows.AddCheckpoint([&](std::ostream& stream) { logic.Save(stream); });
  return rows;
}

}  // namespace sumito
