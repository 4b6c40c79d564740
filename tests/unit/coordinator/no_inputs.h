// For jobs that read nothing.
#pragma once

#include "coordinator/jobs/job_kind.h"

namespace sumito {

class NoInputs final : public JobInputs {
 public:
  absl::StatusOr<std::string> File(const std::string& /*sha256*/) override { return Missing(); }
  absl::StatusOr<v1::JobStatus> OtherJob(uint64_t /*id*/) override { return Missing(); }
  absl::Status ReadUnits(uint64_t /*job*/, uint64_t /*count*/,
                         absl::FunctionRef<void(const v1::UnitSummary&)> /*visit*/) override {
    return BadInput("there is no such job");
  }
  absl::StatusOr<std::vector<v1::DataShard>> Shards(const v1::DataSource& /*source*/) override {
    return Missing();
  }

 private:
  static absl::Status Missing() { return absl::NotFoundError("this test has no store"); }
};

}  // namespace sumito
