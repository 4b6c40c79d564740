// The audits that are open, so that they outlast a restart.
#pragma once

#include <cstdint>
#include <vector>

#include "coordinator/store/database.h"
#include "sumito/v1/store.pb.h"

namespace sumito {

// Replaces any of the same job and first unit.
void SaveAudit(Database& database, const v1::Audit& audit);
void DeleteAudit(Database& database, uint64_t job, uint64_t first_unit);
void DeleteAuditsOf(Database& database, uint64_t job);
std::vector<v1::Audit> LoadAudits(Database& database, uint64_t job);

}  // namespace sumito
