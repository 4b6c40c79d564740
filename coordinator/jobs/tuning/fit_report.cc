#include "coordinator/jobs/tuning/fit_report.h"

#include "coordinator/jobs/engines.h"
#include "coordinator/stats/report.h"
#include "eval/fit/fit.h"
#include "eval/storage/digest.h"

namespace sumito {

void DescribeFit(const v1::FitOutput& output, v1::JobStatus& status) {
  const v1::FitReport& fit = output.report();
  const v1::FitSpec& spec = status.spec().fit();
  const std::string sha256 = Sha256Hex(output.weights());
  Json report = {
      {"model", ModelName(spec.settings().model())},
      {"loss", fit.loss()},
      {"validation_loss", fit.has_validation_loss() ? Json(fit.validation_loss()) : Json()},
      {"positions", fit.positions()},
      {"validation_positions", fit.validation_positions()},
      {"skipped_rows", fit.skipped_rows()},
      {"filtered_rows", fit.filtered_rows()},
      {"positions_per_second", fit.positions_per_second()},
      {"curve", std::vector<double>(fit.curve().begin(), fit.curve().end())},
      {"sha256", sha256}};
  for (const v1::Term& term : fit.terms())
    report["weights"].push_back(
        {{"name", term.name()}, {"value", term.value()}, {"error", term.error()}});
  if (!fit.terms().empty())
    report["scale"] = ResolveFitSettings(spec.settings()).value_or(v1::FitSettings()).scale();
  if (!spec.name().empty()) report["engine"] = spec.name();
  status.set_report_json(DumpJson(report));
  status.set_progress(1);
  status.set_headline(fmt::format("loss {:.5f} on {} positions", fit.loss(), fit.positions()));
  *status.mutable_warnings() = fit.warnings();
  *status.mutable_product() = WithWeights(status.spec().engines(0), sha256, spec.name());
}

}  // namespace sumito
