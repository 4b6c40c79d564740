// What job kinds may read, from the store.
#pragma once

#include <memory>
#include <vector>

#include "coordinator/catalog/jobs/task_files.h"
#include "coordinator/catalog/uploads.h"
#include "coordinator/jobs/job_kind.h"
#include "coordinator/store/database.h"

namespace sumito {

class StoreInputs final : public JobInputs {
 public:
  // With `uploads`, files that are not stored yet can be read. Without `files` there are no shards.
  explicit StoreInputs(Database& database, const Uploads* uploads = nullptr,
                       TaskFiles* files = nullptr)
      : database_(database), uploads_(uploads), files_(files) {}

  absl::StatusOr<std::string> File(const std::string& sha256) override;
  absl::StatusOr<v1::JobStatus> OtherJob(uint64_t id) override;
  absl::Status ReadUnits(uint64_t job, uint64_t count,
                         absl::FunctionRef<void(const v1::UnitSummary&)> visit) override;
  absl::StatusOr<std::vector<v1::DataShard>> Shards(const v1::DataSource& source) override;
  std::unique_ptr<Scratch> MakeScratch() override { return MakeScratchBeside(database_.path()); }

  // Workers can fetch the shards for as long as these are held.
  std::vector<TaskFiles::Hold> TakeHolds() { return std::move(holds_); }

 private:
  absl::Status AddShardsOfJob(uint64_t id, std::vector<v1::DataShard>& shards);

  Database& database_;
  const Uploads* uploads_;
  TaskFiles* files_;
  std::vector<TaskFiles::Hold> holds_;
};

// The platform that the job's executables are built for, as in Hello, or empty if any will do.
std::string PlatformOfEngines(Database& database, const v1::JobSpec& spec);

}  // namespace sumito
