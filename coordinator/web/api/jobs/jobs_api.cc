#include "coordinator/web/api/jobs/jobs_api.h"

#include <map>
#include <ranges>

#include "coordinator/catalog/jobs/repeats.h"
#include "coordinator/catalog/jobs/stored_jobs.h"
#include "coordinator/catalog/lineage.h"
#include "coordinator/jobs/spec.h"
#include "coordinator/report/descriptions.h"
#include "coordinator/report/explain/explainer.h"
#include "coordinator/report/job_report.h"
#include "coordinator/store/catalog_tables.h"
#include "coordinator/web/api/listing.h"

namespace sumito {
namespace {

// A job as the index has it or, while it runs, as the scheduler does.
struct JobRow {
  const IndexedJob* job;
  const v1::JobStatus* live;
  std::string state;

  uint64_t games() const { return live != nullptr ? live->games() : job->games; }
  double seconds() const { return live != nullptr ? live->seconds() : job->seconds; }
};

const Orders<JobRow>& JobOrders() {
  using R = const JobRow&;
  static const Orders<JobRow> kOrders = {
      {"job", [](R a, R b) { return a.job->id < b.job->id; }},
      {"state", [](R a, R b) { return a.state < b.state; }},
      {"kind", [](R a, R b) { return a.job->kind < b.job->kind; }},
      {"game", [](R a, R b) { return a.job->game < b.job->game; }},
      {"games", [](R a, R b) { return a.games() < b.games(); }},
      {"seconds", [](R a, R b) { return a.seconds() < b.seconds(); }}};
  return kOrders;
}

std::vector<JobRow> ChooseJobs(const IndexedJobs& jobs, const std::vector<v1::JobStatus>& running,
                               const Parameters& parameters, const std::string& identity) {
  std::map<uint64_t, const v1::JobStatus*> live;
  for (const v1::JobStatus& job : running) live[job.id()] = &job;
  // Beyond its limit the scheduler's list leaves out the newest, which wait behind the rest.
  const char* unlisted =
      running.size() < ControlPlane::kMaxJobsInActivity ? "interrupted" : "queued";
  const SearchWords words(parameters);
  const AllowedValues states(parameters, "state");
  const AllowedValues kinds(parameters, "kind");
  const AllowedValues games(parameters, "game");
  const std::string engine(Trim(parameters.Text("engine")));
  const auto is_wanted = [&](const IndexedJob::Engine& each) {
    return identity.empty() ? EqualsIgnoreCase(each.name, engine) : each.identity == identity;
  };
  std::vector<JobRow> rows;
  for (const auto& job : std::views::reverse(jobs)) {
    if (job->parent != 0 || !kinds.Allow(job->kind) || !games.Allow(job->game) ||
        !words.AreIn(job->text) ||
        (!engine.empty() && std::ranges::none_of(job->engines, is_wanted))) {
      continue;
    }
    JobRow row = {job.get(), live.contains(job->id) ? live[job->id] : nullptr, unlisted};
    if (row.live != nullptr) {
      row.state = StateInWords(*row.live);
    } else if (job->state != v1::RUNNING) {
      row.state = Lower(v1::JobState_Name(job->state));
    }
    if (states.Allow(row.state)) rows.push_back(std::move(row));
  }
  return rows;
}

v1::JobStatus DamagedRow(uint64_t id) {
  v1::JobStatus job;
  job.set_id(id);
  job.set_state(v1::FAILED);
  job.set_error("it is damaged; see `sumito verify`");
  return job;
}

std::string DescribeOpenings(const v1::JobSpec& spec) {
  const v1::Openings& openings = spec.openings();
  if (!openings.book().empty()) {
    return fmt::format("the book {}, {}", openings.book().substr(0, 12),
                       openings.in_order() ? "in order" : "shuffled");
  }
  if (GamesInUnit(spec, 2) == 0) return "";
  const std::string method =
      openings.method() == v1::Openings::SHARP ? "generated, sharp" : "random";
  return openings.has_random_plies() ? fmt::format("{}, {} plies", method, openings.random_plies())
                                     : method;
}

}  // namespace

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

absl::StatusOr<Json> SearchJobs(ControlPlane& control, JobIndex& index,
                                const Parameters& parameters) {
  // Taken before and after, so that a job which starts or ends meanwhile is not called interrupted.
  std::vector<v1::JobStatus> running = control.GetActivity().running;
  return control.Reading<Json>([&](Database& database) -> absl::StatusOr<Json> {
    const IndexedJobs all = index.Read(database);
    std::ranges::move(control.GetActivity().running, std::back_inserter(running));
    const auto named =
        FindEngineWithLineage(database, std::string(Trim(parameters.Text("engine"))));
    std::vector<JobRow> rows =
        ChooseJobs(all, running, parameters, named ? named->engine().identity() : "");
    SUMITO_RETURN_IF_ERROR(SortRows(parameters, JobOrders(), rows));
    SUMITO_ASSIGN_OR_RETURN(const PageRange page, PageRange::Of(parameters, rows.size()));
    Json jobs = Json::array();
    for (const JobRow& row : std::span(rows).subspan(page.first, page.end - page.first)) {
      v1::JobStatus job = row.live != nullptr
                              ? *row.live
                              : LoadJob(database, row.job->id).value_or(StoredJob()).status;
      if (database.TakeDamage()) job = DamagedRow(row.job->id);
      if (row.state == "interrupted") job.set_state(v1::INTERRUPTED);
      job.set_queued(row.state == "queued");
      jobs.push_back(DescribeJobProgress(job));
    }
    return page.With("jobs", std::move(jobs));
  });
}

v1::NamedEngine Unregistered(const v1::Engine& engine) {
  v1::NamedEngine named;
  *named.mutable_engine() = engine;
  return named;
}

Json DescribeFitData(const v1::JobSpec& spec) {
  Json sources = Json::array();
  for (const v1::DataSource& source : spec.fit().data())
    sources.push_back(source.has_job() ? Json{{"job", source.job()}}
                                       : Json{{"path", source.path()}});
  return sources;
}

Json DescribeJobPage(const v1::JobStatus& job, const std::string& data_directory) {
  const v1::JobSpec& spec = job.spec();
  Json page = DescribeWholeJob(job);
  page["rerun"] = fmt::format("sumito jobs rerun {}{}", job.id(),
                              data_directory.empty() ? "" : " --data " + ShellWord(data_directory));
  if (const absl::Status repeatable = CheckRepeatable(job); !repeatable.ok())
    page.update({{"rerun", nullptr}, {"not_repeatable", MessageOf(repeatable)}});
  page["explains"] = CanExplain(spec);
  page["reproducible"] = IsReproducible(spec) && spec.train().budget_seconds() == 0;
  page["openings"] = DescribeOpenings(spec);
  page["start"] = spec.openings().book().empty() && spec.openings().starts().empty()
                      ? spec.openings().start()
                      : "";
  page["blocked"] = spec.conditions().rules().blocked();
  page["book_sha256"] = spec.openings().book();
  page["data"] = DescribeFitData(spec);
  page["players"] = Json::array();
  for (const v1::Engine& engine : spec.engines())
    page["players"].push_back(DescribeEngine(Unregistered(engine)));
  return page;
}

absl::StatusOr<std::string> ShowBook(Database& database, uint64_t job) {
  SUMITO_ASSIGN_OR_RETURN(const StoredJob stored, LoadJob(database, job));
  const std::string& book = stored.status.spec().openings().book();
  if (book.empty()) return Error(absl::StatusCode::kNotFound, "job {} has no book", job);
  return LoadFile(database, book);
}

}  // namespace sumito
