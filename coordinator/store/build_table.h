// What each kind of machine made of each source. It is only a cache.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "coordinator/store/database.h"
#include "sumito/v1/play.pb.h"

namespace sumito {

// In place of any that the same kind of machine made before.
void SaveBuild(Database& database, const v1::Source& source, const v1::Build& build);
// One for each kind of machine. It leaves out any that is damaged, or whose files are gone.
std::vector<v1::Build> BuildsOf(Database& database, const v1::Source& source);

void DeleteBuildsBy(Database& database, const std::string& worker);
// Deletes the builds whose sources are not among the `used` files, and adds the others' files.
void KeepBuildsOf(Database& database, std::set<std::string>& used);

struct BuildTotals {
  uint64_t builds = 0;
  uint64_t bytes = 0;  // Of the files that nothing else needs.
};

// What KeepBuildsOf() would delete.
BuildTotals MeasureUnusedBuilds(Database& database, std::set<std::string> used);

}  // namespace sumito
