// Works out where an engine won and lost, from one pass over a job's games.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "coordinator/jobs/results/explanation.pb.h"
#include "core/status/status.h"
#include "sumito/v1/job.pb.h"

namespace sumito {

// Whether the job plays pairs between different engines.
bool CanExplain(const v1::JobSpec& spec);

struct ExplainOptions {
  // Empty means the job's first engine, and the collapses of its opponents too.
  std::string engine;
  // How many to list.
  size_t collapses = 10;
};

// Its memory does not grow with the number of games.
class Explainer {
 public:
  static absl::StatusOr<Explainer> Create(const v1::JobStatus& job, const ExplainOptions& options);
  Explainer(Explainer&&) noexcept;
  ~Explainer();

  // Takes the job's next units, as ExportGames gives them.
  absl::Status Add(const v1::GameRecords& games);
  // Call it once, last.
  v1::Explanation Finish();

 private:
  struct State;

  explicit Explainer(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace sumito
