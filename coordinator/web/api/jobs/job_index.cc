#include "coordinator/web/api/jobs/job_index.h"

#include <functional>

#include "coordinator/catalog/stored_ratings.h"
#include "coordinator/jobs/spec.h"
#include "coordinator/report/job_report.h"
#include "coordinator/store/job_table.h"
#include "coordinator/store/scratch_status.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

void FillEntry(const v1::JobStatus& job, IndexedJob& entry) {
  const v1::JobSpec& spec = job.spec();
  entry.parent = job.parent();
  entry.state = job.state();
  entry.kind = job.kind();
  entry.game = spec.conditions().rules().game();
  entry.units = job.units();
  entry.games = job.games();
  entry.seconds = job.seconds();
  std::string text =
      fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}", job.id(), job.kind(), spec.title(), spec.note(),
                  SubmitterName(job), job.step(), job.headline(), job.error());
  for (const v1::Engine& engine : spec.engines()) {
    entry.engines.push_back({engine.name(), engine.identity()});
    text.append("\n").append(engine.name());
  }
  entry.text = Lower(text);
  const absl::StatusOr<Variant> variant = Variant::Of(spec.conditions().rules());
  if (!variant.ok()) return;
  entry.games_in_unit = GamesInUnit(spec, variant->sides());
  if (IsRated(spec) && !job.suspect()) entry.pool = PoolOf(spec, *variant);
}

}  // namespace

uint64_t GamesInUnit(const v1::JobSpec& spec, int sides) {
  const JobKind::Units units = KindOf(spec).units;
  if (units == JobKind::Units::kPairs) return sides;
  return units == JobKind::Units::kGames ? 1 : 0;
}

IndexedJobs JobIndex::Read(Database& database) {
  const MutexLock lock(mutex_);
  const IndexedJobs before = std::exchange(jobs_, {});
  auto known = before.begin();
  IndexedJobs now;
  ScratchStatus scratch;
  ScanJobRows(database, [&](uint64_t id, std::string_view row) {
    const size_t hash = std::hash<std::string_view>()(row);
    while (known != before.end() && (*known)->id < id) ++known;
    if (known != before.end() && (*known)->id == id && (*known)->row_hash == hash)
      return now.push_back(*known);
    IndexedJob entry = {.id = id, .row_hash = hash};
    v1::JobStatus& job = scratch.Next();
    if (job.ParseFromArray(row.data(), static_cast<int>(row.size()))) FillEntry(job, entry);
    now.push_back(std::make_shared<const IndexedJob>(std::move(entry)));
  });
  return jobs_ = std::move(now);
}

}  // namespace sumito
