#include "coordinator/catalog/jobs/store_inputs.h"

#include <elf.h>

#include <algorithm>

#include "coordinator/catalog/jobs/stored_jobs.h"
#include "coordinator/store/batch_log.h"
#include "coordinator/store/catalog_tables.h"
#include "eval/data/data_file.h"

namespace sumito {
namespace {

constexpr uint64_t kShardUnits = 20'000;

// Returns about how many positions it wrote.
absl::StatusOr<uint64_t> WriteShard(Database& database, const v1::JobStatus& job, Range units,
                                    const std::string& path) {
  SUMITO_ASSIGN_OR_RETURN(DataWriter writer, DataWriter::Create(path, DataFormat::kSumito,
                                                                job.spec().conditions().rules()));
  uint64_t positions = 0;
  SUMITO_RETURN_IF_ERROR(
      ScanGames(database, job.id(), units.begin, units.end, [&](const v1::GameRecords& games) {
        for (const v1::GameRecord& game : games.games()) positions += PliesOf(game);
        return writer.AddGames(games);
      }));
  SUMITO_RETURN_IF_ERROR(database.error());
  SUMITO_RETURN_IF_ERROR(writer.Commit());
  return positions;
}

}  // namespace

absl::StatusOr<std::string> StoreInputs::File(const std::string& sha256) {
  return uploads_ != nullptr ? uploads_->Read(database_, sha256) : LoadFile(database_, sha256);
}

absl::StatusOr<v1::JobStatus> StoreInputs::OtherJob(uint64_t id) {
  SUMITO_ASSIGN_OR_RETURN(StoredJob job, LoadJob(database_, id));
  return std::move(job.status);
}

absl::Status StoreInputs::ReadUnits(uint64_t job, uint64_t count,
                                    absl::FunctionRef<void(const v1::UnitSummary&)> visit) {
  uint64_t next = 0;
  ScanSummaries(database_, job, 0, [&](uint64_t first_unit, v1::UnitSummaries& summaries) {
    if (first_unit != next) return false;
    for (int i = 0; i < summaries.units_size() && next < count; ++i, ++next)
      visit(summaries.units(i));
    return next < count;
  });
  SUMITO_RETURN_IF_ERROR(database_.error());
  return next == count ? absl::OkStatus() : Failure("job {} has lost its unit {}", job, next);
}

absl::StatusOr<std::vector<v1::DataShard>> StoreInputs::Shards(const v1::DataSource& source) {
  if (files_ == nullptr) return Failure("no coordinator is running to hand out data");
  std::vector<v1::DataShard> shards;
  if (source.has_job()) {
    SUMITO_RETURN_IF_ERROR(AddShardsOfJob(source.job(), shards));
  } else {
    SUMITO_ASSIGN_OR_RETURN(holds_.emplace_back(), files_->AddUsersFile(source.path()));
    shards.push_back(holds_.back()->shard);
  }
  return shards;
}

absl::Status StoreInputs::AddShardsOfJob(uint64_t id, std::vector<v1::DataShard>& shards) {
  SUMITO_ASSIGN_OR_RETURN(const v1::JobStatus job, ReadJob(database_, id));
  // Its shards may linger, but a fit that took them could not be resumed.
  if (IsPruned(database_, id)) return BadInput("the games of job {} have been pruned", id);
  // The data of a job that starts others is that of their self-play.
  for (const v1::JobStatus& step : ListJobs(database_, id, 0, 1'000'000)) {
    if (KindOf(step.spec()).units == JobKind::Units::kGames)
      SUMITO_RETURN_IF_ERROR(AddShardsOfJob(step.id(), shards));
  }
  for (uint64_t first = 0; first < job.units(); first += kShardUnits) {
    const Range units = {first, std::min(job.units(), first + kShardUnits)};
    // Until a job is finished its units can still be voided, so its shards are not used again.
    const std::string key = IsFinished(job.state()) ? fmt::format("{}-{}", id, first) : "";
    SUMITO_ASSIGN_OR_RETURN(holds_.emplace_back(),
                            files_->AddShard(key, [&](const std::string& path) {
                              return WriteShard(database_, job, units, path);
                            }));
    shards.push_back(holds_.back()->shard);
  }
  return absl::OkStatus();
}

std::string PlatformOfEngines(Database& database, const v1::JobSpec& spec) {
  for (const v1::Engine& engine : spec.engines()) {
    if (engine.external().files().empty()) continue;
    const std::string start =
        LoadFileStart(database, engine.external().files(0).sha256(), sizeof(Elf64_Ehdr));
    if (start.size() < sizeof(Elf64_Ehdr) || !start.starts_with(ELFMAG)) continue;
    const uint16_t machine = ValueAt<Elf64_Ehdr>(start, 0).e_machine;
    if (machine == EM_X86_64) return "linux-x86_64";
    if (machine == EM_AARCH64) return "linux-aarch64";
  }
  return "";
}

}  // namespace sumito
