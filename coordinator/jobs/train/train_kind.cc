#include <algorithm>

#include "coordinator/jobs/fit/fit_start.h"
#include "coordinator/jobs/results/statistics.h"
#include "coordinator/jobs/results/typed.h"
#include "coordinator/jobs/spec.h"
#include "coordinator/jobs/train/train_job.h"
#include "eval/fit/fit.h"
#include "eval/models/loading.h"
#include "eval/records/adjudication.h"

namespace sumito {
namespace {

void ResolveWindowAndNodes(uint32_t window, uint64_t network_games, v1::JobSpec& spec) {
  v1::TrainSpec& train = *spec.mutable_train();
  if (train.window() == 0) {
    train.set_window(window);
    train.set_network_window_games(network_games);
  }
  if (train.max_nodes() == 0) train.set_max_nodes(10 * spec.conditions().limit().nodes());
}

// A third of a cloning game comes after it is decided, and teaches next to nothing.
void ResolveAdjudication(const Rules& rules, v1::Conditions& conditions) {
  if (rules.info().can_repeat || Adjudicates(conditions.adjudication())) return;
  conditions.mutable_adjudication()->set_score(1500);
  conditions.mutable_adjudication()->set_score_plies(6);
}

// What is left unset in the fit's settings differs by generation. Each fit stores its own.
absl::Status ResolveTrain(v1::JobSpec& spec, const Variant& variant, JobInputs& inputs) {
  v1::TrainSpec& train = *spec.mutable_train();
  v1::FitSettings& settings = *train.mutable_fit();
  SUMITO_ASSIGN_OR_RETURN(const std::optional<v1::WeightsFile> start,
                          WeightsToFitFrom(spec, inputs));
  if (start && !settings.has_model()) settings.set_model(start->model());
  if (start && settings.hidden_units() == 0) settings.set_hidden_units(start->hidden_units());
  SUMITO_RETURN_IF_ERROR(ResolveFitSettings(settings).status());
  if (!InfoOf(settings.model()).plays())
    return BadInput("train needs a model that can play: {}", ListModels(/*only_playing=*/true));
  if (!settings.has_policy()) settings.set_policy(CheckTakesPolicy(*variant.rules).ok());
  if (settings.policy()) SUMITO_RETURN_IF_ERROR(CheckTakesPolicy(*variant.rules));
  if (!(train.budget_seconds() >= 0 && train.budget_seconds() < 1e9))
    return BadInput("--budget is out of range");
  if (std::max({train.games(), train.gate_games(), train.max_nodes()}) > kMaxJobGames)
    return BadInput("a count is at most {}", kMaxJobGames);
  if (train.generations() == 0 && train.budget_seconds() == 0) train.set_generations(12);
  ResolveAdjudication(*variant.rules, *spec.mutable_conditions());
  ResolveWindowAndNodes(4, InfoOf(v1::NNUE).training.window_games, spec);
  return absl::OkStatus();
}

void UpgradeTrain(v1::JobSpec& spec, const Variant& /*variant*/) {
  ResolveWindowAndNodes(4, 200'000, spec);
}

void PrintTrain(const v1::JobStatus& job, Document& out) {
  const auto result = Unwrap<v1::TrainResult>(job.result());
  const int sides = Variant::Of(job.spec().conditions().rules())->sides();
  out.Add(Document::StateLine());
  Table table(
      {">Generation", ">Games", ">Nodes", ">Positions", ">Validation loss", ">Gate Elo", ""});
  for (const v1::TrainResult::Generation& g : result.generations()) {
    const std::string sweep = g.gate_elo() > 0 ? "won all" : "lost all";
    table.Add({Grouped(g.generation()), Grouped(g.games()), Grouped(g.nodes()),
               Grouped(g.positions()), fmt::format("{:.4f}", g.validation_loss()),
               IsSweepElo(g.gate_elo(), sides) ? sweep : fmt::format("{:+.0f}", g.gate_elo()),
               g.promoted() ? "promoted" : "rejected"});
  }
  out.Add(std::move(table));
  out.Line("");
  if (std::ranges::none_of(result.generations(), &v1::TrainResult::Generation::promoted))
    return out.Line("No generation has gained, so the best is the starting engine, {}.",
                    result.best());
  out.Line("The best version is {}. The ladder, from fresh games:", result.best());
  PrintRatings(result.ladder(), out);
}

JobNames NameVersions(v1::JobSpec& spec, uint64_t id) {
  if (spec.train().name().empty()) spec.mutable_train()->set_name(fmt::format("train{}", id));
  return {.engine = spec.train().name(), .numbered_versions = true};
}

}  // namespace

extern const JobKind kTrainKind = {
    .name = "train",
    .matches = [](const v1::JobSpec& spec) { return spec.has_train(); },
    .result_type = v1::TrainResult::descriptor,
    .units = JobKind::Units::kNone,
    .makes_weights = true,
    .usual_nodes = "400",
    .resolve = ResolveTrain,
    .start = StartPlain<TrainJob>,
    .print = PrintTrain,
    .name_products = NameVersions,
    .upgrade_version1 = UpgradeTrain};

}  // namespace sumito
