#include "coordinator/report/job_report.h"

#include <google/protobuf/message.h>

#include <algorithm>
#include <memory>

#include "coordinator/jobs/job_kind.h"
#include "coordinator/report/commits.h"
#include "coordinator/report/descriptions.h"
#include "coordinator/report/text.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

// Further off than this, an estimate is only noise.
constexpr double kMaxSecondsLeft = 365 * 86'400;
constexpr int kMaxEnginesWithCommits = 4;

Json ResultToJson(const v1::JobStatus& job) {
  const JobKind& kind = KindOf(job.spec());
  if (kind.result_type == nullptr || !job.has_result()) return Json::object();
  const std::unique_ptr<google::protobuf::Message> result = NewResult(kind);
  return result->ParseFromString(job.result().value()) ? ToJson(*result) : Json::object();
}

void AppendJob(const v1::JobStatus& job, Document& out) {
  Document own;
  if (const JobKind& kind = KindOf(job.spec()); kind.print != nullptr && job.has_result())
    kind.print(job, own);
  if (std::ranges::none_of(own.blocks(), [](const Document::Block& block) {
        return std::holds_alternative<Document::StateLine>(block);
      })) {
    own.Add(Document::StateLine());
  }
  for (const Document::Block& block : own.blocks()) {
    if (const auto* step = std::get_if<v1::JobStatus>(&block)) {
      AppendJob(*step, out);
    } else if (std::holds_alternative<Document::StateLine>(block)) {
      out.Line("Job {} {} after {}{}", job.id(),
               job.state() == v1::DONE ? "ended" : "is " + StateInWords(job),
               FormatSeconds(job.seconds()),
               own.digest().empty() ? "" : ", digest " + own.digest().substr(0, 16));
    } else {
      out.Add(block);
    }
  }
}

}  // namespace

std::string StateName(const v1::JobStatus& job) { return Lower(v1::JobState_Name(job.state())); }

std::string StateInWords(const v1::JobStatus& job) {
  return job.queued() ? "queued" : StateName(job);
}

std::string SubjectOf(const v1::JobStatus& job) {
  const auto& engines = job.spec().engines();
  if (!job.step().empty()) return job.step();
  if (!job.spec().title().empty() || engines.empty()) return job.spec().title();
  if (engines.size() > 2) return fmt::format("{} engines", engines.size());
  return engines[0].name() + (engines.size() == 2 ? " v " + engines[1].name() : "");
}

std::string SubmitterName(const v1::JobStatus& job) {
  const v1::JobSpec& spec = job.spec();
  return spec.has_submitter() && spec.submitter().empty() ? "owner" : spec.submitter();
}

Json ReportOf(const v1::JobStatus& job) {
  Json report = {{"job", job.id()},
                 {"kind", job.kind()},
                 {"state", StateName(job)},
                 {"seconds", job.seconds()},
                 {"game", job.spec().conditions().rules().game()}};
  report.update(ResultToJson(job));
  if (job.expected_games() > 0) report["expected_games"] = job.expected_games();
  for (const v1::Engine& engine : job.spec().engines()) {
    if (engine.lineage().has_commit())
      report["commits"][engine.name()] = DescribeCommit(engine.lineage().commit());
  }
  report["suspect"] = job.suspect();
  report["warnings"] = std::vector<std::string>(job.warnings().begin(), job.warnings().end());
  if (!job.error().empty()) report["error"] = job.error();
  return report;
}

Document DocumentOf(const v1::JobStatus& job) {
  Document document;
  if (job.spec().engines_size() <= kMaxEnginesWithCommits) {
    for (const v1::Engine& engine : job.spec().engines()) {
      if (engine.lineage().has_commit())
        document.Line("{} is {}", engine.name(), FormatCommit(engine.lineage().commit()));
    }
  }
  AppendJob(job, document);
  return document;
}

Json DescribeJob(const v1::JobStatus& job) {
  const v1::JobSpec& spec = job.spec();
  Json engines = Json::array();
  for (const v1::Engine& engine : spec.engines()) engines.push_back(engine.name());
  return {{"job", job.id()},
          {"kind", job.kind()},
          {"state", StateName(job)},
          {"queued", job.queued()},
          {"game", spec.conditions().rules().game()},
          {"title", spec.title()},
          {"note", spec.note()},
          {"submitter", SubmitterName(job)},
          {"engines", engines},
          {"limit", DescribeLimitsInUse(spec)},
          {"games", job.games()},
          {"progress", job.progress()},
          {"seconds", job.seconds()},
          {"created", job.created_unix()},
          {"priority", spec.priority()},
          {"headline", job.headline()},
          {"waiting", job.waiting()},
          {"suspect", job.suspect()},
          {"command", spec.command()},
          {"parent", job.parent()},
          {"step", job.step()}};
}

Json DescribeJobProgress(const v1::JobStatus& job) {
  Json json = DescribeJob(job);
  const double done = job.progress();
  const bool moving = job.state() == v1::RUNNING && job.waiting().empty() && done > 0;
  const double left = moving ? job.seconds() * std::max(0.0, 1 - done) / done : 0;
  json["seconds_left"] = moving && left <= kMaxSecondsLeft ? Json(left) : Json();
  json["error"] = job.error();
  return json;
}

Json DescribeWholeJob(const v1::JobStatus& job) {
  Json json = DescribeJobProgress(job);
  json["seed"] = std::to_string(job.spec().seed());
  json["report"] = ReportOf(job);
  Json& blocks = json["document"] = Json::array();
  const Document document = DocumentOf(job);
  for (const Document::Block& block : document.blocks()) {
    if (const auto* line = std::get_if<std::string>(&block)) blocks.push_back(*line);
    if (const auto* table = std::get_if<Table>(&block))
      blocks.push_back({{"headings", table->headings}, {"rows", table->rows}});
  }
  return json;
}

}  // namespace sumito
