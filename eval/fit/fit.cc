#include "eval/fit/fit.h"

#include <array>

#include "absl/container/flat_hash_map.h"
#include "core/games/game_types.h"
#include "core/search/searcher.h"
#include "core/text/strings.h"
#include "eval/data/data_file.h"
#include "eval/data/filter.h"
#include "eval/fit/linear/newton.h"
#include "eval/fit/linear/term_table.h"
#include "eval/fit/network/network_fit.h"
#include "eval/fit/patterns/pattern_model.h"
#include "eval/models/network_shape.h"
#include "eval/models/weights.h"

namespace sumito {
namespace {

struct ModelDefaults {
  std::string_view name;
  double score_weight;
  uint32_t epochs;
  double learning_rate;
  double regularization;
};

// In the order of v1::Model.
constexpr std::array<ModelDefaults, 4> kModels = {{{"patterns", 0.9, 3, 0.06, 4},
                                                   {"features", 0, 1, 1, 1},
                                                   {"nnue", 0.9, 10, 0.003, 0.02},
                                                   {"linear", 0, 1, 1, 1}}};

// A training set and a validation set, of samples or of rows.
template <typename Set>
struct SplitData {
  Set training;
  Set validation;
  double share;

  static absl::StatusOr<SplitData> Create(const FitContext& context) {
    SUMITO_ASSIGN_OR_RETURN(Spool first, Spool::Create(context.scratch_directory));
    SUMITO_ASSIGN_OR_RETURN(Spool second, Spool::Create(context.scratch_directory));
    return SplitData{Set(std::move(first)), Set(std::move(second)), context.settings.validation()};
  }

  // A game is held out by its key alone, so it stays held out in every later fit.
  Set& For(uint64_t key) {
    return Random(key).Uniform() < share && training.size() > 0 ? validation : training;
  }

  absl::Status Finish() {
    if (training.size() == 0) return BadInput("the data has no positions to learn from");
    SUMITO_RETURN_IF_ERROR(training.Flush());
    return validation.Flush();
  }

  void Report(v1::FitReport& report) const {
    report.set_positions(training.size() + validation.size());
    report.set_validation_positions(validation.size());
    if (validation.size() == 0 && share > 0)
      report.add_warnings("there is too little data to hold any out for validation");
  }
};

class FitRun {
 public:
  FitRun(const FitContext& context, std::span<const v1::DataSource> data, const JobReader& read_job)
      : context_(context), data_(data), read_job_(read_job), filter_(context.settings.filter()) {
    notes_.skip_bad_rows = context.settings.filter().skip_bad_rows();
  }

  absl::StatusOr<Fitted> Run() {
    const v1::Model model = context_.settings.model();
    SUMITO_ASSIGN_OR_RETURN(
        Fitted fitted, model == v1::FEATURES || model == v1::LINEAR ? FitRows() : FitSamples());
    fitted.weights.set_model(model);
    fitted.weights.set_game(std::string(context_.rules->name()));
    fitted.report.set_skipped_rows(notes_.skipped_rows);
    fitted.report.set_filtered_rows(filter_.dropped());
    for (const std::string& note : notes_.notes) fitted.report.add_warnings(note);
    if (model == v1::LINEAR) return fitted;
    const absl::Status usable =
        LoadWeights(EncodeWeights(fitted.weights), *context_.rules).status();
    if (!usable.ok())
      return Failure("the fit diverged: {}; use more data or raise --regularization",
                     MessageOf(usable));
    return fitted;
  }

 private:
  absl::Status ReadSamples(const SampleSink& sink) {
    const SampleSink filtered = [&](std::span<Sample> samples, uint64_t key) {
      return sink(filter_.Apply(samples), key);
    };
    for (const v1::DataSource& source : data_) {
      SUMITO_RETURN_IF_ERROR(source.has_job()
                                 ? read_job_(source.job(), filtered)
                                 : ReadDataFile(source.path(), *context_.rules, notes_, filtered));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Fitted> FitSamples() {
    SUMITO_ASSIGN_OR_RETURN(auto data, SplitData<SampleSet>::Create(context_));
    SUMITO_RETURN_IF_ERROR(ReadSamples(
        [&](std::span<Sample> samples, uint64_t key) { return data.For(key).Add(samples); }));
    SUMITO_RETURN_IF_ERROR(data.Finish());
    const auto fit = context_.settings.model() == v1::NNUE ? FitNetwork : FitPatterns;
    SUMITO_ASSIGN_OR_RETURN(Fitted fitted, fit(context_, data.training, data.validation));
    data.Report(fitted.report);
    return fitted;
  }

  absl::StatusOr<Fitted> FitRows() {
    SUMITO_ASSIGN_OR_RETURN(auto data, SplitData<RowSet>::Create(context_));
    std::vector<std::string> names;
    SUMITO_RETURN_IF_ERROR(context_.settings.model() == v1::FEATURES ? ReadFeatures(data, names)
                                                                     : ReadTables(data, names));
    SUMITO_RETURN_IF_ERROR(data.Finish());
    if (names.empty()) return BadInput("the data has no terms");
    SUMITO_ASSIGN_OR_RETURN(Fitted fitted,
                            FitLinear(context_, names, data.training, data.validation));
    data.Report(fitted.report);
    return fitted;
  }

  absl::Status ReadFeatures(SplitData<RowSet>& data, std::vector<std::string>& names) {
    names =
        WithGame(*context_.rules, []<typename G>(std::type_identity<G>) { return G::TermNames(); });
    const auto find_terms =
        WithGame(*context_.rules, []<typename G>(std::type_identity<G>) { return &G::Terms; });
    std::array<int32_t, kMaxTerms> terms{};
    std::vector<TermValue> values(names.size());
    const auto score_weight = static_cast<float>(context_.settings.score_weight());
    return ReadSamples([&](std::span<Sample> samples, uint64_t key) -> absl::Status {
      RowSet& rows = data.For(key);
      for (const Sample& sample : samples) {
        find_terms(sample.view(), terms.data());
        for (uint32_t i = 0; i < values.size(); ++i)
          values[i] = {i, static_cast<float>(terms[i]) / kTermUnit};
        SUMITO_RETURN_IF_ERROR(rows.Add(sample.Target(score_weight),
                                        rows.games() + (sample.starts_game ? 1 : 0), values));
      }
      return absl::OkStatus();
    });
  }

  absl::Status ReadTables(SplitData<RowSet>& data, std::vector<std::string>& names) {
    uint64_t count = 0;
    for (size_t file = 0; file < data_.size(); ++file) {
      absl::flat_hash_map<std::string, std::pair<RowSet*, uint32_t>> games;
      const auto add = [&](float result, std::string_view game, std::span<const TermValue> values) {
        if (game.empty()) return data.For(Mix(count++ / 1024)).Add(result, 0, values);
        auto [entry, added] = games.try_emplace(std::string(game));
        auto& [rows, number] = entry->second;
        if (added) {
          rows = &data.For(Fingerprint(game, file));
          number = rows->games() + 1;
        }
        return rows->Add(result, number, values);
      };
      SUMITO_RETURN_IF_ERROR(ReadTermTable(data_[file].path(), names, notes_, add));
    }
    return absl::OkStatus();
  }

  const FitContext& context_;
  std::span<const v1::DataSource> data_;
  const JobReader& read_job_;
  SampleFilter filter_;
  DataNotes notes_;
};

}  // namespace

absl::StatusOr<v1::Model> ParseModel(std::string_view name) {
  for (size_t i = 0; i < kModels.size(); ++i) {
    if (EqualsIgnoreCase(kModels[i].name, name)) return static_cast<v1::Model>(i);
  }
  return BadInput("unknown model {}; use patterns, features, nnue or linear", Quote(name));
}

std::string_view ModelName(v1::Model model) {
  return v1::Model_IsValid(model) ? kModels[model].name : "unknown";
}

absl::StatusOr<v1::FitSettings> ResolveFitSettings(v1::FitSettings settings) {
  if (!v1::Model_IsValid(settings.model())) return BadInput("unknown model");
  const ModelDefaults& defaults = kModels[settings.model()];
  if (!settings.has_score_weight()) settings.set_score_weight(defaults.score_weight);
  if (!settings.has_regularization()) settings.set_regularization(defaults.regularization);
  if (!settings.has_validation()) settings.set_validation(0.05);
  if (settings.epochs() == 0) settings.set_epochs(defaults.epochs);
  if (settings.learning_rate() == 0) settings.set_learning_rate(defaults.learning_rate);
  if (settings.hidden_units() == 0) settings.set_hidden_units(128);
  if (settings.scale() == 0) settings.set_scale(kScoreScale);
  const auto within = [](double value, double low, double high) {
    return value >= low && value <= high;
  };
  if (!within(settings.score_weight(), 0, 1)) return BadInput("--score-weight must be from 0 to 1");
  if (!within(settings.validation(), 0, 0.5)) return BadInput("--validation must be from 0 to 0.5");
  if (!within(settings.regularization(), 0, 1e9))
    return BadInput("--regularization must be from 0 to 1e9");
  if (!within(settings.learning_rate(), 0, 1e9)) return BadInput("--learning-rate must be above 0");
  if (!within(settings.scale(), 1e-9, 1e9)) return BadInput("--scale must be above 0");
  if (settings.model() != v1::LINEAR && settings.scale() != kScoreScale)
    return BadInput("--scale is for the linear model");
  if (settings.epochs() > 10'000 || settings.threads() > 1024)
    return BadInput("--epochs is at most 10000, and --threads 1024");
  if (settings.hidden_units() > kMaxHiddenUnits || settings.hidden_units() % kHiddenMultiple != 0) {
    return BadInput("--hidden must be a multiple of {} up to {}", kHiddenMultiple, kMaxHiddenUnits);
  }
  return settings;
}

absl::StatusOr<Fitted> Fit(const FitContext& context, std::span<const v1::DataSource> data,
                           const JobReader& read_job) {
  return FitRun(context, data, read_job).Run();
}

absl::Status CheckDataFile(const std::string& path, const Rules& rules,
                           const v1::FitSettings& settings) {
  DataNotes notes;
  notes.skip_bad_rows = settings.filter().skip_bad_rows();
  bool empty = true;
  const auto found = [&](auto&&...) {
    empty = false;
    return absl::OkStatus();
  };
  std::vector<std::string> names;
  SUMITO_RETURN_IF_ERROR(settings.model() == v1::LINEAR ? ReadTermTable(path, names, notes, found)
                                                        : ReadDataFile(path, rules, notes, found));
  return empty ? BadInput("{}: the file has no positions", path) : absl::OkStatus();
}

}  // namespace sumito
