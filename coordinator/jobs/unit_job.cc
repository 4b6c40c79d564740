#include "coordinator/jobs/unit_job.h"

#include <algorithm>

#include "core/text/strings.h"
#include "eval/records/limits.h"

namespace sumito {
namespace {

bool IsUntimed(const v1::JobSpec& spec) {
  return std::ranges::none_of(spec.engines(), [&](const v1::Engine& engine) {
    return IsTimed(LimitFor(engine, spec.conditions()));
  });
}

}  // namespace

UnitJob::UnitJob(v1::JobSpec spec, const Variant& variant)
    : spec_(std::move(spec)), variant_(variant), records_(spec_.engines_size()) {}

void UnitJob::Fold(const v1::UnitSummary& unit) {
  const uint64_t fingerprint = unit.fingerprint();
  digest_.Add(AsBytes(std::span(&fingerprint, 1)));
  for (const v1::Outcome& game : unit.games()) CountGame(game);
  ++folded_;
  FoldResult(unit);
}

void UnitJob::CountGame(const v1::Outcome& game) {
  ++games_;
  ++terminations_[game.termination()];
  for (int side = 0; side < game.engines_size(); ++side) {
    EngineRecord& record = records_[game.engines(side)];
    if (std::find(game.engines().begin(), game.engines().end(), game.engines(side)) ==
        game.engines().begin() + side)
      ++record.games;
    if (!IsForfeit(game) || game.points(side) > 0) continue;
    ++record.forfeits;
    ++record.by_reason[game.termination()];
    record.last_reason = game.reason();
    // Clearly more than half, so that an unlucky start does not end the job.
    const auto played = static_cast<double>(record.games);
    if (record.forfeits >= 12 &&
        static_cast<double>(record.forfeits) > played / 2 + std::sqrt(played)) {
      failure_ = fmt::format("the engine {} forfeited {} of its {} games; in the last it {}",
                             Quote(NameOf(game.engines(side))), record.forfeits, record.games,
                             game.reason());
    }
  }
}

double UnitJob::Progress() const {
  return static_cast<double>(folded_) / static_cast<double>(std::max<uint64_t>(1, ExpectedUnits()));
}

void UnitJob::Describe(v1::JobStatus& status) const {
  status.set_units(folded_);
  status.set_games(games_);
  status.set_progress(IsDone() ? 1 : std::clamp(Progress(), 0.0, 1.0));
  status.mutable_warnings()->Assign(warnings_.begin(), warnings_.end());
  Json report = {{"games", games_}};
  status.set_headline(Report(report, status));
  report["digest"] = digest_.Hex();
  report["terminations"] = Json::object();
  report["forfeits"] = Json::array();
  for (int reason = 0; reason < v1::Termination_ARRAYSIZE; ++reason) {
    const std::string name(TerminationName(static_cast<v1::Termination>(reason)));
    if (terminations_[reason] > 0) report["terminations"][name] = terminations_[reason];
    for (size_t engine = 0; engine < records_.size(); ++engine) {
      if (records_[engine].by_reason[reason] == 0) continue;
      report["forfeits"].push_back({{"engine", NameOf(engine)},
                                    {"reason", name},
                                    {"games", records_[engine].by_reason[reason]}});
    }
  }
  for (size_t engine = 0; engine < records_.size(); ++engine) {
    const EngineRecord& record = records_[engine];
    if (record.forfeits == 0) continue;
    status.add_warnings(fmt::format("{} forfeited {} of {} games; in the last it {}",
                                    NameOf(engine), record.forfeits, record.games,
                                    record.last_reason));
  }
  status.set_report_json(DumpJson(report));
}

uint32_t PairPoints(const v1::UnitSummary& unit) {
  uint32_t points = 0;
  for (int game = 0; game < unit.games_size(); ++game) points += unit.games(game).points(game);
  return points;
}

bool UsesExternalEngines(const v1::JobSpec& spec) {
  return std::ranges::any_of(spec.engines(), &v1::Engine::has_external);
}

bool IsReproducible(const v1::JobSpec& spec) {
  return IsUntimed(spec) && !UsesExternalEngines(spec);
}

bool RepeatsGames(const v1::JobSpec& spec) {
  // A clock changes nothing for `greedy`, unless it falls.
  return std::ranges::all_of(spec.engines(), [&](const v1::Engine& engine) {
    const v1::BuiltInEngine::Kind kind = engine.built_in().kind();
    return kind == v1::BuiltInEngine::GREEDY ||
           (kind == v1::BuiltInEngine::SEARCH && !IsTimed(LimitFor(engine, spec.conditions())));
  });
}

std::string KindOf(const v1::JobSpec& spec) {
  switch (spec.kind_case()) {
    case v1::JobSpec::kSelfplay:
      return "selfplay";
    case v1::JobSpec::kMatch:
      return spec.match().has_sprt() ? "sprt" : "match";
    case v1::JobSpec::kTournament:
      return "tournament";
    case v1::JobSpec::kBisect:
      return "bisect";
    case v1::JobSpec::kFit:
      return "fit";
    case v1::JobSpec::kTrain:
      return "train";
    case v1::JobSpec::kSpsa:
      return "spsa";
    case v1::JobSpec::kExplore:
      return "explore";
    default:
      return "unknown";
  }
}

}  // namespace sumito
