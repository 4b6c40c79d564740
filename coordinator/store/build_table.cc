#include "coordinator/store/build_table.h"

#include <algorithm>
#include <utility>

#include "coordinator/store/catalog_tables.h"
#include "coordinator/store/checksums.h"
#include "eval/engines/sources.h"

namespace sumito {
namespace {

// By key, which starts with `prefix`.
std::vector<std::pair<std::string, v1::Build>> WholeBuilds(Database& database,
                                                           const std::string& prefix) {
  std::vector<std::pair<std::string, v1::Build>> builds;
  Database::Rows rows = database.Query(
      "SELECT key, build FROM builds WHERE key >= ?1 AND key < ?1 || '~' ORDER BY key", prefix);
  while (rows.Next()) {
    v1::Build build;
    const std::string key(rows.Bytes(0));
    if (CheckRow(database, {RowKind::kBuild, key}) &&
        build.ParseFromString(std::string(rows.Bytes(1))))
      builds.emplace_back(key, std::move(build));
    database.TakeDamage();
  }
  return builds;
}

// Those whose sources are not among the `used` files. It adds the others' files to these.
std::vector<std::pair<std::string, v1::Build>> UnusedBuilds(Database& database,
                                                            std::set<std::string>& used) {
  const auto is_used = [&](const std::string& part) { return used.contains(part); };
  std::vector<std::pair<std::string, v1::Build>> unused;
  for (auto& [key, build] : WholeBuilds(database, "")) {
    if (std::ranges::all_of(build.parts(), is_used)) {
      for (const v1::EngineFile& file : build.files()) used.insert(file.sha256());
    } else {
      unused.emplace_back(key, std::move(build));
    }
  }
  return unused;
}

}  // namespace

void SaveBuild(Database& database, const v1::Source& source, const v1::Build& build) {
  database.Run("INSERT OR REPLACE INTO builds VALUES (?, ?)",
               BuildHash(source) + Sha256Hex(build.machine()).substr(0, 16),
               Blob{build.SerializeAsString()});
}

std::vector<v1::Build> BuildsOf(Database& database, const v1::Source& source) {
  std::vector<v1::Build> builds;
  const auto is_stored = [&](const v1::EngineFile& file) {
    return HasFile(database, file.sha256());
  };
  for (auto& [key, build] : WholeBuilds(database, BuildHash(source))) {
    if (std::ranges::all_of(build.files(), is_stored)) builds.push_back(std::move(build));
  }
  return builds;
}

void DeleteBuildsBy(Database& database, const std::string& worker) {
  for (const auto& [key, build] : WholeBuilds(database, "")) {
    if (build.worker() == worker) DropRow(database, {RowKind::kBuild, key});
  }
}

void KeepBuildsOf(Database& database, std::set<std::string>& used) {
  for (const auto& [key, build] : UnusedBuilds(database, used))
    DropRow(database, {RowKind::kBuild, key});
}

BuildTotals MeasureUnusedBuilds(Database& database, std::set<std::string> used) {
  BuildTotals totals;
  for (const auto& [key, build] : UnusedBuilds(database, used)) {
    ++totals.builds;
    for (const v1::EngineFile& file : build.files()) {
      if (!used.insert(file.sha256()).second) continue;
      totals.bytes +=
          database.Number("SELECT length(bytes) FROM files WHERE sha256 = ?", file.sha256());
    }
  }
  return totals;
}

}  // namespace sumito
