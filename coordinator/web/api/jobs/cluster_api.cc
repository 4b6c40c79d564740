#include "coordinator/web/api/jobs/cluster_api.h"

#include <chrono>

#include "coordinator/control/tasks.h"
#include "coordinator/report/descriptions.h"
#include "coordinator/report/job_report.h"
#include "coordinator/web/api/jobs/job_forms.h"
#include "coordinator/web/api/listing.h"
#include "core/games/games.h"

namespace sumito {
namespace {

Json DescribeTask(const LeasedTask& task) {
  return {{"job", task.job},        {"kind", task.kind},       {"first_unit", task.first_unit},
          {"units", task.units},    {"threads", task.threads}, {"attempt", task.attempt},
          {"seconds", task.seconds}};
}

}  // namespace

Json DescribeServer(const ControlPlane& control) {
  Json games = Json::array();
  for (const Rules* rules : AllGames()) {
    Json layouts = Json::array();
    for (const Layout& layout : rules->info().layouts) layouts.push_back(layout.name);
    games.push_back({{"name", rules->name()},
                     {"summary", rules->info().summary},
                     {"layouts", std::move(layouts)}});
  }
  return {{"live", control.thread() != nullptr},
          {"games", std::move(games)},
          {"kinds", FormKindNames()}};
}

Json DescribeCaller(const v1::Token& caller) {
  return {{"name", caller.name()}, {"role", Lower(v1::Role_Name(caller.role()))}};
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

absl::StatusOr<Json> ListWorkerPage(ControlPlane& control, const Parameters& parameters) {
  SUMITO_ASSIGN_OR_RETURN(const v1::WorkerList roster, control.ListWorkers({}));
  const SearchWords words(parameters);
  std::vector<const v1::WorkerStatus*> rows;
  for (const v1::WorkerStatus& worker : roster.workers()) {
    if (words.AreIn(Lower(Join({{worker.name(), worker.platform(), worker.simd()}}, "\n"))))
      rows.push_back(&worker);
  }
  SUMITO_ASSIGN_OR_RETURN(const PageRange page, PageRange::Of(parameters, rows.size()));
  std::set<std::string> names;
  for (size_t i = page.first; i < page.end; ++i) names.insert(rows[i]->name());
  LeasedTasks tasks =
      control.thread() != nullptr ? ListTasks(*control.thread(), names) : LeasedTasks();
  Json workers = Json::array();
  for (size_t i = page.first; i < page.end; ++i) {
    Json& own = workers.emplace_back(DescribeWorker(*rows[i]))["tasks"] = Json::array();
    for (const LeasedTask& task : tasks.by_worker[rows[i]->name()])
      own.push_back(DescribeTask(task));
  }
  Json answer = page.With("workers", std::move(workers));
  Json& running = answer["running"] = Json::array();
  for (const v1::JobStatus& job : control.GetActivity().running)
    running.emplace_back(DescribeJobProgress(job))["tasks"] = tasks.by_job[job.id()];
  return answer;
}

}  // namespace sumito
