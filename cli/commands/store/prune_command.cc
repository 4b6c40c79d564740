#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "cli/client/store_calls.h"
#include "cli/commands/store/store_commands.h"
#include "cli/output/table.h"

namespace sumito {
namespace {

std::string FormatByteCount(uint64_t bytes) {
  auto count = static_cast<double>(bytes);
  for (const char* unit : {"B", "kB", "MB", "GB"}) {
    if (count < 999.5) return fmt::format("{:.3g} {}", count, unit);
    count /= 1000;
  }
  return fmt::format("{:.1f} TB", count);
}

// As ParseDuration(), and 0 too.
absl::StatusOr<double> ParseAge(const std::string& text) {
  const std::string_view count = std::string_view(text).substr(0, text.find_first_of("smhd"));
  if (text.size() - count.size() <= 1 && ParseNumber<double>(count) == 0.0) return 0;
  // Whoever writes 30 may mean days, and what is dropped does not come back.
  absl::StatusOr<double> seconds = ParseDuration(text);
  if (seconds.ok() && !ParseNumber<double>(text)) return seconds;
  return BadInput("{} is not an age such as 30d, 12h or 90m", Quote(text));
}

Json DescribePruning(const v1::PruneReport& report, bool dry_run, uint64_t freed) {
  Json json = {{"dry_run", dry_run},
               {"pruned", Json::array()},
               {"kept", Json::array()},
               {"builds", report.builds()},
               {"bytes_freed", freed},
               {"bytes_before", report.bytes_before()},
               {"bytes_after", report.bytes_after()}};
  for (const v1::PruneReport::Job& job : report.pruned()) {
    json["pruned"].push_back({{"job", job.id()},
                              {"kind", job.kind()},
                              {"games", job.games()},
                              {"bytes_freed", job.bytes_freed()}});
  }
  for (const v1::PruneReport::Job& job : report.kept())
    json["kept"].push_back({{"job", job.id()}, {"kind", job.kind()}, {"reason", job.reason()}});
  return json;
}

void PrintPruning(const v1::PruneReport& report, bool dry_run, uint64_t freed) {
  Table table({">Job", "Kind", "Submitted", ">Games", ">Size"});
  for (const v1::PruneReport::Job& job : report.pruned()) {
    table.Add({std::to_string(job.id()), job.kind(), FormatDate(job.created_unix(), "%F %R"),
               Grouped(job.games()), FormatByteCount(job.bytes_freed())});
  }
  if (!report.pruned().empty()) Print(table);
  for (const v1::PruneReport::Job& job : report.kept())
    fmt::print("Job {} keeps its games: {}\n", job.id(), Printable(job.reason()));
  if (report.builds() > 0) {
    fmt::print("Builds of engines that only old jobs used: {}, of {}\n", report.builds(),
               FormatByteCount(report.build_bytes()));
  }
  if (report.pruned().empty() && report.builds() == 0) {
    fmt::print("There is nothing to prune.\n");
  } else if (dry_run) {
    fmt::print("These would go, freeing about {} of {}. Nothing has been changed.\n",
               FormatByteCount(freed), FormatByteCount(report.bytes_before()));
  } else {
    fmt::print("These are gone. The store has shrunk from {} to {}.\n",
               FormatByteCount(report.bytes_before()), FormatByteCount(report.bytes_after()));
  }
}

CommandResult RunPrune(const GlobalOptions& global, const v1::PruneRequest& request) {
  SUMITO_ASSIGN_OR_RETURN(
      const auto session,
      Session::Open(global, request.dry_run() ? Session::Need::kRead : Session::Need::kChange));
  SUMITO_ASSIGN_OR_RETURN(const v1::PruneReport report, Prune(*session, request));
  uint64_t freed = report.build_bytes();
  for (const v1::PruneReport::Job& job : report.pruned()) freed += job.bytes_freed();
  global.json ? PrintJson(DescribePruning(report, request.dry_run(), freed))
              : PrintPruning(report, request.dry_run(), freed);
  return kExitOk;
}

}  // namespace

void AddPruneCommand(const Command& root, GlobalOptions& global) {
  const Command command =
      root.Subcommand("prune", "Drop old jobs' games, and keep their results and the ratings",
                      "sumito prune --older-than 30d --dry-run");
  const auto request = std::make_shared<v1::PruneRequest>();
  command
      .Option("--older-than AGE", "Such as 30d or 12h; 0 is every finished job",
              [request](const std::string& text) {
                const absl::StatusOr<double> seconds = ParseAge(text);
                request->set_older_than_seconds(seconds.value_or(0));
                return seconds.status();
              })
      .Required();
  command.Flag("--dry-run", "Only show what would go", [request] { request->set_dry_run(true); });
  global.AddAll(command);
  command.OnRun([&global, request] { return RunPrune(global, *request); });
}

absl::StatusOr<std::vector<Json>> DescribeSizes(Session& session, const v1::JobList& list) {
  v1::JobIds request;
  for (const v1::JobStatus& job : list.jobs()) request.add_ids(job.id());
  const absl::StatusOr<v1::JobSizes> sizes = MeasureJobs(session, request);
  if (absl::IsUnimplemented(sizes.status()))
    return std::vector(list.jobs_size(), Json({{"bytes", nullptr}, {"pruned", nullptr}}));
  SUMITO_RETURN_IF_ERROR(sizes.status());
  std::vector<Json> described;
  for (const v1::JobSizes::Size& size : sizes->jobs())
    described.push_back({{"bytes", size.bytes()}, {"pruned", size.pruned()}});
  return described;
}

std::string FormatSize(const Json& size) {
  if (size["bytes"].is_null()) return "";
  return (size["pruned"].get<bool>() ? "pruned, " : "") + FormatByteCount(size["bytes"]);
}

}  // namespace sumito
