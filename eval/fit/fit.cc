#include "eval/fit/fit.h"

#include <functional>
#include <new>
#include <optional>
#include <system_error>
#include <vector>

#include "core/text/strings.h"
#include "eval/data/data_file.h"
#include "eval/fit/fit_input.h"
#include "eval/fit/linear/term_table.h"
#include "eval/fit/policy/policy_fit.h"
#include "eval/models/loading.h"

namespace sumito {
namespace {

// Of the progress that a fit reports, where it learns a policy too.
constexpr double kShareOfPolicy = 0.3;

absl::StatusOr<Fitted> FitAndCheck(FitInput& input) {
  const FitContext& context = input.context();
  const ModelInfo& model = InfoOf(context.settings.model());
  SUMITO_ASSIGN_OR_RETURN(Fitted fitted, model.fit(input));
  fitted.weights.set_model(model.model);
  fitted.weights.set_game(std::string(context.rules->name()));
  input.Report(fitted.report);
  if (!model.plays()) return fitted;
  const absl::Status usable = LoadDecodedWeights(fitted.weights, *context.rules).status();
  if (usable.ok()) return fitted;
  return Failure("the fit diverged: {}; use more data or raise --regularization",
                 MessageOf(usable));
}

absl::StatusOr<FitSize> CountRows(const std::string& path, const Rules& rules,
                                  const v1::FitSettings& settings, bool all) {
  if (!v1::Model_IsValid(settings.model())) return BadInput("unknown model");
  DataNotes notes;
  notes.skip_bad_rows = settings.filter().skip_bad_rows();
  FitSize size;
  const auto count_samples = [&](std::span<Sample> samples, uint64_t /*key*/) {
    size.positions += samples.size();
    for (const Sample& sample : samples) size.games += sample.starts_game ? 1 : 0;
    notes.seen_enough = !all && size.positions > 0;
    return absl::OkStatus();
  };
  std::string last_game;
  const auto count_row = [&](float /*result*/, std::string_view game, std::span<const TermValue>) {
    ++size.positions;
    if (game != last_game) ++size.games;
    last_game = game;
    return absl::OkStatus();
  };
  std::vector<std::string> names;
  SUMITO_RETURN_IF_ERROR(InfoOf(settings.model()).plays()
                             ? ReadDataFile(path, rules, notes, count_samples)
                             : ReadTermTable(path, names, notes, count_row));
  size.terms = names.size();
  if (size.positions == 0) return BadInput("{}: the file has no positions", path);
  return size;
}

}  // namespace

absl::StatusOr<Fitted> Fit(const FitContext& context, std::span<const v1::DataSource> data,
                           const JobReader& read_job) {
  if (!v1::Model_IsValid(context.settings.model())) return BadInput("unknown model");
  const v1::WeightsFile* start = context.initial;
  const bool same_model = start != nullptr && start->model() == context.settings.model();
  const bool too_wide = same_model && start->hidden_units() > context.settings.hidden_units();
  FitContext usable = context;
  if (!same_model || too_wide) usable.initial = nullptr;
  const bool plays = InfoOf(context.settings.model()).plays();
  if (plays && start != nullptr && (usable.initial != nullptr || !start->policy().empty())) {
    SUMITO_RETURN_IF_ERROR(
        Within("the starting weights", LoadDecodedWeights(*start, *context.rules).status()));
  }
  FitInput input(usable, data, read_job);
  try {
    std::optional<PolicyFit> policy;
    if (context.settings.policy()) {
      SUMITO_ASSIGN_OR_RETURN(PolicyFit made, PolicyFit::Create(context));
      input.Watch(std::bind_front(&PolicyFit::AddGame, &policy.emplace(std::move(made))));
      usable.progress = [&](double done) { context.progress(done * (1 - kShareOfPolicy)); };
    }
    SUMITO_ASSIGN_OR_RETURN(Fitted fitted, FitAndCheck(input));
    if (plays && start != nullptr) fitted.weights.set_policy(start->policy());
    if (policy) {
      SUMITO_RETURN_IF_ERROR(policy->Improve(
          fitted, [&](double done) { context.progress(1 - (1 - done) * kShareOfPolicy); }));
    }
    if (too_wide) {
      fitted.report.add_warnings(fmt::format(
          "the starting network has {} hidden units and cannot shrink, so the fit began afresh",
          start->hidden_units()));
    }
    return fitted;
  } catch (const std::bad_alloc&) {
    return input.OutOfMemory();
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::resource_unavailable_try_again) throw;
    return Within("cannot start the fit's threads", input.OutOfMemory());
  }
}

absl::StatusOr<Fitted> FitFiles(const FitContext& context, std::span<const std::string> paths) {
  std::vector<v1::DataSource> data(paths.size());
  for (size_t i = 0; i < paths.size(); ++i) data[i].set_path(paths[i]);
  return Fit(context, data, /*read_job=*/nullptr);
}

absl::StatusOr<FitSize> MeasureDataFile(const std::string& path, const Rules& rules,
                                        const v1::FitSettings& settings) {
  return CountRows(path, rules, settings, /*all=*/true);
}

absl::Status CheckDataFile(const std::string& path, const Rules& rules,
                           const v1::FitSettings& settings) {
  return CountRows(path, rules, settings, /*all=*/false).status();
}

}  // namespace sumito
