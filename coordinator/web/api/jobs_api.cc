#include "coordinator/web/api/jobs_api.h"

#include <chrono>

#include "coordinator/report/descriptions.h"
#include "coordinator/report/job_report.h"
#include "core/games/games.h"
#include "eval/records/limits.h"

namespace sumito {
namespace {

// Each of these two returns the flags that say the same on the command line.
absl::StatusOr<std::string> ReadLength(const Parameters& form, v1::MatchSpec& match) {
  const std::string kind = form.Text("kind");
  if (kind != "match" && kind != "sprt")
    return BadInput("kind is {} but must be match or sprt", Quote(kind));
  SUMITO_ASSIGN_OR_RETURN(const uint64_t games,
                          form.Number<uint64_t>("games", kind == "match" ? 1000 : 0));
  match.set_games(games);
  if (kind == "match") return fmt::format(" --games {}", games);
  SUMITO_ASSIGN_OR_RETURN(const double elo0, form.Number("elo0", 0.0));
  SUMITO_ASSIGN_OR_RETURN(const double elo1, form.Number("elo1", 5.0));
  match.mutable_sprt()->set_elo0(elo0);
  match.mutable_sprt()->set_elo1(elo1);
  return fmt::format(" --elo0 {} --elo1 {}{}", elo0, elo1,
                     games > 0 ? fmt::format(" --max-games {}", games) : "");
}

absl::StatusOr<std::string> ReadConditions(const Parameters& form, v1::Conditions& conditions) {
  const std::string game = form.Text("game");
  conditions.mutable_rules()->set_game(game);
  std::string flags = game.empty() ? "" : " --game " + ShellWord(game);
  for (const char* key : {"nodes", "depth", "movetime", "tc"}) {
    const std::string value = form.Text(key);
    if (value.empty()) continue;
    if (IsSet(conditions.limit()))
      return BadInput("give only one of nodes, depth, movetime and tc");
    SUMITO_ASSIGN_OR_RETURN(*conditions.mutable_limit(), ParseLimit(key, value));
    flags += fmt::format(" --{} {}", key, ShellWord(value));
  }
  return flags;
}

}  // namespace

Json DescribeServer(const ControlPlane& control) {
  Json games = Json::array();
  for (const Rules* rules : AllGames())
    games.push_back({{"name", rules->name()}, {"summary", rules->info().summary}});
  return {{"live", control.thread() != nullptr}, {"games", std::move(games)}};
}

absl::StatusOr<Json> ShowCluster(ControlPlane& control) {
  Json running = Json::array();
  const ControlPlane::Activity activity = control.GetActivity();
  for (const v1::JobStatus& job : activity.running) running.push_back(DescribeJobProgress(job));
  SUMITO_ASSIGN_OR_RETURN(const v1::WorkerList roster, control.ListWorkers({}));
  Json workers = Json::array();
  for (const v1::WorkerStatus& worker : roster.workers()) workers.push_back(DescribeWorker(worker));
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  return Json{{"live", control.thread() != nullptr},
              {"time", now.count()},
              {"games_stored", activity.games_stored},
              {"running", std::move(running)},
              {"workers", std::move(workers)}};
}

absl::StatusOr<Json> ListJobPage(ControlPlane& control, const Parameters& parameters) {
  SUMITO_ASSIGN_OR_RETURN(const uint64_t before, parameters.Number<uint64_t>("cursor", 0));
  SUMITO_ASSIGN_OR_RETURN(const uint64_t parent, parameters.Number<uint64_t>("parent", 0));
  SUMITO_ASSIGN_OR_RETURN(const uint32_t limit, parameters.Limit());
  v1::ListJobsRequest request;
  request.set_before(before);
  request.set_parent(parent);
  request.set_limit(limit + 1);
  SUMITO_ASSIGN_OR_RETURN(const v1::JobList list, control.ListJobs(request));
  Json jobs = Json::array();
  for (const v1::JobStatus& job : list.jobs()) {
    if (jobs.size() < limit) jobs.push_back(DescribeJobProgress(job));
  }
  const Json next = std::cmp_greater(list.jobs_size(), limit) ? jobs.back()["job"] : Json();
  return Json{{"jobs", std::move(jobs)}, {"next", next}};
}

absl::StatusOr<Json> SubmitMatch(ControlPlane& control, const Parameters& form,
                                 const v1::Token& caller) {
  v1::SubmitRequest request;
  v1::JobSpec& spec = *request.mutable_spec();
  SUMITO_ASSIGN_OR_RETURN(const std::string length, ReadLength(form, *spec.mutable_match()));
  SUMITO_ASSIGN_OR_RETURN(const std::string conditions,
                          ReadConditions(form, *spec.mutable_conditions()));
  SUMITO_ASSIGN_OR_RETURN(const uint64_t seed, form.Number<uint64_t>("seed", 1));
  std::string command = "sumito " + form.Text("kind");
  for (const char* field : {"a", "b"}) {
    const std::string name = form.Text(field);
    if (name.empty()) return BadInput("{} must name an engine", field);
    request.add_engines()->set_name(name);
    command += " " + ShellWord(name);
  }
  request.set_request_id(form.Text("request_id"));
  spec.set_seed(seed);
  spec.set_title(form.Text("title"));
  spec.set_command(fmt::format("{}{}{} --seed {}", command, conditions, length, seed));
  SUMITO_ASSIGN_OR_RETURN(const v1::JobStatus job, control.Submit(request, caller));
  return DescribeWholeJob(job);
}

}  // namespace sumito
