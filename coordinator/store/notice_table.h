// The jobs that have ended, and that the webhook has not been told of yet.
#pragma once

#include <cstdint>
#include <vector>

#include "coordinator/store/database.h"
#include "sumito/v1/job.pb.h"

namespace sumito {

struct Notice {
  uint64_t id = 0;  // Never used again.
  uint64_t job = 0;
  v1::JobState state = v1::DONE;
  int64_t created_unix = 0;
};

// From now on, a write of this connection that ends a user's job adds a notice too.
void KeepNotices(Database& database);

// Oldest first, without any that are damaged.
std::vector<Notice> AllNotices(Database& database);
void DeleteNotice(Database& database, uint64_t id);

}  // namespace sumito
