// Weights from data: a job of one unit, which is the fit.
#include <algorithm>

#include "coordinator/jobs/checkpoint.h"
#include "coordinator/jobs/fit/fit.pb.h"
#include "coordinator/jobs/fit/fit_start.h"
#include "coordinator/jobs/results/statistics.h"
#include "coordinator/jobs/results/typed.h"
#include "eval/fit/fit.h"
#include "eval/models/loading.h"

namespace sumito {
namespace {

// Beyond this a fit gains nothing, and the threads do more good playing games.
constexpr uint32_t kMaxFitThreads = 32;

class FitJob final : public Job {
 public:
  FitJob(const v1::JobSpec& spec, const Variant& variant, std::vector<v1::DataShard> shards,
         const std::vector<std::string>& warnings)
      : Job(spec), variant_(variant), shards_(std::move(shards)) {
    for (const std::string& warning : warnings) Warn(warning);
  }

  uint64_t ExpectedUnits() const override { return 1; }

  void Plan(Range /*units*/, v1::Batch& task) const override {
    v1::FitTask& fit = *task.mutable_fit();
    *fit.mutable_settings() = settings();
    fit.set_initial(spec().engines(0).built_in().weights());
    fit.mutable_data()->Assign(shards_.begin(), shards_.end());
  }

  v1::Needs Needs() const override {
    FitSize size;
    for (const v1::DataShard& shard : shards_) size.positions += shard.positions();
    v1::Needs needs;
    needs.set_threads(InfoOf(settings().model()).uses_threads ? kMaxFitThreads : 1);
    needs.set_memory_mb(EstimateFitMemory(*variant_.rules, settings(), size) >> 20);
    needs.add_abilities(v1::FITS);
    return needs;
  }

  StepPlan PlanSteps(double /*seconds*/) override {
    StepPlan plan = {.done = true};
    if (!spec().fit().name().empty()) AddEngine(Product(), spec().engines(0).name(), plan);
    return plan;
  }

 private:
  const v1::FitSettings& settings() const { return spec().fit().settings(); }
  v1::Engine Product() const {
    v1::Engine engine = WithWeights(spec().engines(0), fitted_.weights(), spec().fit().name());
    return fitted_.fit().policy_moves() > 0 ? UsingPolicy(std::move(engine), *variant_.rules)
                                            : engine;
  }

  void FoldUnit(const v1::UnitSummary& unit) override { fitted_ = unit; }

  void Transfer(Checkpoint& checkpoint) override {
    std::string bytes = fitted_.SerializeAsString();
    checkpoint(bytes);
    fitted_.ParseFromString(bytes);
  }

  void Report(v1::JobStatus& status) const override {
    if (folded() == 0) return;
    const v1::FitReport& fit = fitted_.fit();
    v1::FitResult result;
    result.set_model(std::string(ModelName(settings().model())));
    result.set_loss(fit.loss());
    if (fit.has_validation_loss()) result.set_validation_loss(fit.validation_loss());
    result.set_positions(fit.positions());
    result.set_validation_positions(fit.validation_positions());
    result.set_skipped_rows(fit.skipped_rows());
    result.set_filtered_rows(fit.filtered_rows());
    result.set_positions_per_second(fit.positions_per_second());
    *result.mutable_curve() = fit.curve();
    if (fit.policy_moves() > 0) result.set_policy_moves(fit.policy_moves());
    if (fit.has_policy_accuracy()) result.set_policy_accuracy(fit.policy_accuracy());
    result.set_sha256(fitted_.weights());
    *result.mutable_weights() = fit.terms();
    if (!fit.terms().empty()) result.set_scale(settings().scale());
    if (!spec().fit().name().empty()) result.set_engine(spec().fit().name());
    Wrap(result, *status.mutable_result());
    status.set_progress(1);
    status.set_headline(fmt::format("loss {:.5f} on {} positions", fit.loss(), fit.positions()));
    status.mutable_warnings()->MergeFrom(fit.warnings());
    *status.mutable_product() = Product();
  }

  Variant variant_;
  std::vector<v1::DataShard> shards_;
  v1::UnitSummary fitted_;
};

absl::Status ResolveFit(v1::JobSpec& spec, const Variant& variant, JobInputs& inputs) {
  v1::FitSpec& fit = *spec.mutable_fit();
  SUMITO_ASSIGN_OR_RETURN(const std::optional<v1::WeightsFile> start,
                          WeightsToFitFrom(spec, inputs));
  SUMITO_ASSIGN_OR_RETURN(*fit.mutable_settings(),
                          ResolveFitSettings(fit.settings(), start ? &*start : nullptr));
  if (fit.settings().policy()) SUMITO_RETURN_IF_ERROR(CheckTakesPolicy(*variant.rules));
  if (fit.data().empty()) return BadInput("a fit needs data");
  const bool plays = InfoOf(fit.settings().model()).plays();
  if (!plays && !fit.name().empty())
    return BadInput("--name registers an engine, and a linear fit makes none");
  for (const v1::DataSource& source : fit.data()) {
    if (!source.has_job()) continue;
    if (!plays) return BadInput("a linear fit reads files, not jobs");
    SUMITO_ASSIGN_OR_RETURN(const v1::JobStatus data, inputs.OtherJob(source.job()));
    const std::string& game = data.spec().conditions().rules().game();
    if (game != spec.conditions().rules().game()) {
      return BadInput("job {} has games of {}, not {}", source.job(), game,
                      spec.conditions().rules().game());
    }
  }
  return absl::OkStatus();
}

// What a network that starts from weights ran with depends on them, and is left to StartFit().
void UpgradeFit(v1::JobSpec& spec, const Variant& /*variant*/) {
  v1::FitSettings& settings = *spec.mutable_fit()->mutable_settings();
  const bool network = settings.model() == v1::NNUE;
  const bool patterns = settings.model() == v1::PATTERNS;
  settings.set_model(settings.model());
  if (!settings.has_score_weight()) settings.set_score_weight(network || patterns ? 0.9 : 0);
  if (!settings.has_regularization())
    settings.set_regularization(network ? 0.02 : (patterns ? 4 : 1));
  if (!settings.has_validation()) settings.set_validation(0.05);
  if (settings.hidden_units() == 0) settings.set_hidden_units(128);
  if (settings.scale() == 0) settings.set_scale(400);
  if (network) return;
  if (settings.epochs() == 0) settings.set_epochs(patterns ? 3 : 1);
  if (settings.learning_rate() == 0) settings.set_learning_rate(patterns ? 0.06 : 1);
}

absl::StatusOr<std::unique_ptr<Job>> StartFit(const v1::JobSpec& stored, const Variant& variant,
                                              JobInputs& inputs) {
  v1::JobSpec spec = stored;
  v1::FitSettings& settings = *spec.mutable_fit()->mutable_settings();
  if (settings.epochs() == 0 || settings.learning_rate() == 0) {
    SUMITO_ASSIGN_OR_RETURN(const auto start, WeightsToFitFrom(spec, inputs));
    const bool refit =
        start && start->model() == v1::NNUE && start->hidden_units() == settings.hidden_units();
    if (settings.epochs() == 0) settings.set_epochs(refit ? 3 : 10);
    if (settings.learning_rate() == 0) settings.set_learning_rate(refit ? 0.001 : 0.003);
  }
  std::vector<v1::DataShard> shards;
  std::vector<std::string> warnings;
  for (const v1::DataSource& source : spec.fit().data()) {
    if (source.has_job()) {
      SUMITO_ASSIGN_OR_RETURN(const v1::JobStatus data, inputs.OtherJob(source.job()));
      if (data.state() != v1::DONE) {
        warnings.push_back(fmt::format(
            "job {} had not finished, so the fit used only the games that it had by then",
            data.id()));
      }
    }
    SUMITO_ASSIGN_OR_RETURN(const std::vector<v1::DataShard> more, inputs.Shards(source));
    shards.insert(shards.end(), more.begin(), more.end());
  }
  return std::make_unique<FitJob>(spec, variant, std::move(shards), warnings);
}

void PrintFit(const v1::JobStatus& job, Document& out) {
  const auto result = Unwrap<v1::FitResult>(job.result());
  if (!result.weights().empty()) PrintTerms(result.weights(), out);
  out.Line("{} model on {} positions: loss {:.6f}{}", result.model(), Grouped(result.positions()),
           result.loss(),
           result.has_validation_loss()
               ? fmt::format(", validation loss {:.6f}", result.validation_loss())
               : "");
  if (result.has_policy_moves()) {
    out.Line("Move order from {} moves{}", Grouped(result.policy_moves()),
             result.has_policy_accuracy() ? fmt::format(": it puts {:.1f}% of held-out moves first",
                                                        100 * result.policy_accuracy())
                                          : "");
  }
  if (result.skipped_rows() > 0) out.Line("Skipped {} bad rows", Grouped(result.skipped_rows()));
  if (result.has_engine()) out.Line("Registered as {}", result.engine());
}

JobReferences DataOfFit(const v1::JobSpec& spec) {
  JobReferences references;
  for (const v1::DataSource& source : spec.fit().data()) {
    if (source.has_job()) references.jobs.push_back(source.job());
    references.local_files = references.local_files || !source.has_job();
  }
  return references;
}

}  // namespace

extern const JobKind kFitKind = {
    .name = "fit",
    .matches = [](const v1::JobSpec& spec) { return spec.has_fit(); },
    .result_type = v1::FitResult::descriptor,
    .units = JobKind::Units::kFits,
    .makes_weights = true,
    .resolve = ResolveFit,
    .start = StartFit,
    .print = PrintFit,
    .name_products = [](v1::JobSpec& spec,
                        uint64_t /*id*/) { return JobNames{.engine = spec.fit().name()}; },
    .references = DataOfFit,
    .upgrade_version1 = UpgradeFit};

}  // namespace sumito
