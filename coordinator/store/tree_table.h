// The names of opening trees, and the last snapshot of each, in pages sorted by key so that a
// lookup reads one page. BulkWrite writes the pages.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "coordinator/store/database.h"

namespace sumito {

void NameTree(Database& database, const std::string& name, uint64_t job);
// The job that grows it, or 0.
uint64_t FindTree(Database& database, const std::string& name);
std::vector<std::string> TreeNames(Database& database);

// The only page that could hold this key, or nothing.
std::string FindTreePage(Database& database, uint64_t job, uint64_t key);
// In order of key.
void ScanTreePages(Database& database, uint64_t job,
                   absl::FunctionRef<void(std::string_view)> visit);

}  // namespace sumito
