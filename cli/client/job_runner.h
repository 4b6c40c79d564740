// Submitting a job, waiting for it and reporting it: the part that every job command shares.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/client/job_outputs.h"
#include "cli/inputs/engine_argument.h"

namespace sumito {

class JobRunner {
 public:
  explicit JobRunner(GlobalOptions& global) : global_(global) { spec.set_seed(1); }

  // What the command's own options fill in.
  v1::JobSpec spec;
  std::vector<std::string> engines;
  GameOptions game;
  JobOutputs outputs;
  std::string book;
  size_t book_plies = SIZE_MAX;
  std::optional<uint16_t> workers;
  // For a command whose --margin means something else.
  std::string time_margin_flag = "--margin";
  // Adds what takes uploads of its own, such as engines that are not command-line arguments.
  std::function<absl::Status(const EngineSources&, v1::SubmitRequest&)> complete_request;

  // --markdown and --on-finish.
  void AddReportOptions(const Command& command);
  // Those, --workers, --detach and the global options.
  void AddWaitOptions(const Command& command);
  // Those, and the seed, priority and title.
  void AddJobOptions(const Command& command);
  // The game, limit and referee; then those for openings and records; then AddJobOptions().
  void AddPlayOptions(const Command& command, const std::string& usual_limit,
                      bool with_openings = true);

  bool detached() const { return detach_; }

  // The coordinator that the job will go to.
  absl::StatusOr<Session*> Connect();
  // Submits the job, waits for it and prints its report.
  CommandResult Run();
  CommandResult Resume(uint64_t id);
  // Submits a stored job's spec again, and then does as Run() does.
  CommandResult Rerun(uint64_t id);
  // Waits without owning the job: Ctrl-C leaves it running.
  CommandResult Watch(uint64_t id);

  // A book as the coordinator takes it, or nothing for an empty path, `default` or `random`.
  absl::StatusOr<std::string> ReadOpenings(const std::string& path) const;

 private:
  absl::StatusOr<v1::JobStatus> SubmitAndWait();
  // Report(), and then any --on-finish command.
  CommandResult Conclude(const v1::JobStatus& job) const;
  // Prints the report, or what became of the job, and gives the exit status for that.
  CommandResult Report(const v1::JobStatus& job) const;
  absl::Status OpenSession();
  // Without --game, takes the one that an engine is registered for.
  absl::Status InferGame();
  absl::StatusOr<v1::SubmitRequest> MakeRequest(v1::JobSpec complete, const std::string& openings);
  absl::StatusOr<v1::JobStatus> Follow(v1::JobStatus job);
  absl::StatusOr<v1::JobStatus> Wait(v1::JobStatus job, bool owned);
  // After the coordinator has gone: gives the job if it can be had now.
  absl::StatusOr<v1::JobStatus> Reattach(uint64_t id, bool take_over);
  void StartWorkers(const v1::JobStatus& job);

  GlobalOptions& global_;
  bool detach_ = false;
  bool markdown_ = false;
  std::string on_finish_;
  std::unique_ptr<Session> session_;
};

EngineSources SourcesOf(Session& session);

}  // namespace sumito
