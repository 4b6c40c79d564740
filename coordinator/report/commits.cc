#include "coordinator/report/commits.h"

#include <fmt/core.h>

#include "absl/time/time.h"

namespace sumito {

Json DescribeCommit(const v1::Commit& commit) {
  return {{"repository", commit.repository()},
          {"hash", commit.hash()},
          {"subject", commit.subject()},
          {"committed", commit.committed_unix()},
          {"modified", commit.modified()}};
}

std::string FormatCommit(const v1::Commit& commit) {
  return fmt::format(
      "{}commit {} of {}: {}", commit.modified() ? "uncommitted changes to " : "",
      commit.hash().substr(0, 12),
      absl::FormatTime("%F", absl::FromUnixSeconds(commit.committed_unix()), absl::UTCTimeZone()),
      commit.subject());
}

void DescribeOrigin(const v1::NamedEngine& named, Json& json) {
  const v1::Lineage& lineage = named.engine().lineage();
  const v1::ExternalEngine& external = named.engine().external();
  if (!lineage.family().empty()) json["family"] = lineage.family();
  if (!lineage.parent().empty()) json.emplace("parent", lineage.parent());
  if (!named.game().empty()) json["game"] = named.game();
  for (const std::string& alias : named.aliases()) json["aliases"].push_back(alias);
  if (lineage.has_commit()) json["commit"] = DescribeCommit(lineage.commit());
  if (external.sandboxed()) json["sandboxed"] = true;
  if (!external.has_source()) return;
  json["build"] = external.source().build();
  if (!external.source().binary().empty()) json["binary"] = external.source().binary();
  if (external.source().bench() > 0) json["bench"] = external.source().bench();
  for (const v1::Build& build : named.builds()) {
    json["builds"].push_back({{"machine", build.machine()},
                              {"worker", build.worker()},
                              {"created", build.created_unix()},
                              {"seconds", build.seconds()},
                              {"bench", build.bench()},
                              {"error", build.error()},
                              {"log", build.log()}});
  }
}

}  // namespace sumito
