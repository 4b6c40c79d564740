#include "coordinator/jobs/job_kinds.h"

#include <algorithm>
#include <set>

#include "coordinator/jobs/engines.h"
#include "coordinator/jobs/matches/bisect_job.h"
#include "coordinator/jobs/matches/match_job.h"
#include "coordinator/jobs/matches/tournament_job.h"
#include "coordinator/jobs/trees/explore_job.h"
#include "coordinator/jobs/tuning/selfplay_job.h"
#include "coordinator/jobs/tuning/spsa_job.h"
#include "core/text/strings.h"
#include "eval/fit/fit.h"
#include "eval/records/limits.h"

namespace sumito {
namespace {

absl::Status CheckGames(uint64_t games, std::string_view flag = "--games") {
  return games > 0 && games <= kMaxJobGames
             ? absl::OkStatus()
             : BadInput("{} must be from 1 to {}", flag, kMaxJobGames);
}

bool Searches(const v1::Engine& engine) {
  return engine.has_built_in() && engine.built_in().kind() == v1::BuiltInEngine::SEARCH;
}

absl::Status CheckTournament(const v1::JobSpec& spec, const Variant& variant) {
  const v1::TournamentSpec& tournament = spec.tournament();
  if (!v1::TournamentSpec::Format_IsValid(tournament.format()))
    return BadInput("unknown tournament format");
  if (tournament.federation_scoring() &&
      (!variant.rules->info().ejects || variant.rules->info().seats != 2)) {
    return BadInput("--scoring federation is for two-player Abalone");
  }
  if (tournament.rounds() > 0 && tournament.format() != v1::TournamentSpec::SWISS)
    return BadInput("--rounds is for --format swiss");
  const int most_rounds = spec.engines_size() - 1 + spec.engines_size() % 2;
  if (std::cmp_greater(tournament.rounds(), most_rounds)) {
    return BadInput("{} engines can play at most {} rounds without meeting again",
                    spec.engines_size(), most_rounds);
  }
  if (tournament.games() > 2'000'000)
    return BadInput("--games is at most 2000000 for each pairing");
  return CheckGames(tournament.games());
}

absl::Status CheckSpsa(v1::JobSpec& spec) {
  if (spec.spsa().parameters().empty() || spec.spsa().parameters_size() > 10'000)
    return BadInput("SPSA needs from 1 to 10000 parameters");
  std::set<std::string> names;
  for (v1::SpsaParameter& p : *spec.mutable_spsa()->mutable_parameters()) {
    const std::string where = "the parameter " + Quote(p.name());
    if (!names.insert(Lower(p.name())).second) return BadInput("{} appears twice", where);
    if (spec.engines(0).has_built_in()) p.set_integer(true);
    if (!(p.min() <= p.start() && p.start() <= p.max() && p.max() - p.min() < 1e15 &&
          p.c_end() > 0 && p.c_end() < 1e15 && p.r_end() > 0 && p.r_end() < 1e6) ||
        (p.integer() && std::ceil(p.min()) > p.max())) {
      return BadInput("{} needs min <= start <= max, and c_end and r_end above 0", where);
    }
    v1::Engine trial = spec.engines(0);
    for (const double end : {std::ceil(p.min()), std::floor(p.max())}) {
      SUMITO_RETURN_IF_ERROR(
          Within(where, SetEngineOption(trial, p.name(), std::to_string(std::llround(end)))));
    }
  }
  return CheckGames(spec.spsa().games());
}

absl::Status CheckExplore(v1::JobSpec& spec) {
  v1::ExploreSpec& explore = *spec.mutable_explore();
  if (explore.exhaustive() && explore.positions() == 0) explore.set_positions(kMaxTreePositions);
  if (explore.positions() == 0 || explore.positions() > kMaxTreePositions)
    return BadInput("--positions must be from 1 to {}", kMaxTreePositions);
  if (explore.playouts() > 10'000 || explore.breadth() > 100'000)
    return BadInput("--playouts is at most 10000, and --breadth 100000");
  if (spec.engines(0).has_built_in() && !Searches(spec.engines(0)))
    return BadInput("explore needs an engine that gives scores");
  if (!spec.openings().book().empty())
    return BadInput("a tree grows from --layout or --fen, not from a book");
  return absl::OkStatus();
}

absl::Status CheckLearning(v1::JobSpec& spec) {
  if (!Searches(spec.engines(0)))
    return BadInput("--from must be a built-in engine that searches, such as material or default");
  const v1::FitSettings& settings = spec.has_fit() ? spec.fit().settings() : spec.train().fit();
  SUMITO_RETURN_IF_ERROR(ResolveFitSettings(settings).status());
  if (spec.has_fit()) {
    if (spec.fit().data().empty()) return BadInput("a fit needs data");
    if (settings.model() != v1::LINEAR) return absl::OkStatus();
    if (!spec.fit().name().empty())
      return BadInput("--name registers an engine, and a linear fit makes none");
    return std::ranges::any_of(spec.fit().data(), &v1::DataSource::has_job)
               ? BadInput("a linear fit reads files, not jobs")
               : absl::OkStatus();
  }
  v1::TrainSpec& train = *spec.mutable_train();
  if (settings.model() == v1::LINEAR)
    return BadInput("train needs a model that can play: patterns, features or nnue");
  if (!(train.budget_seconds() >= 0 && train.budget_seconds() < 1e9))
    return BadInput("--budget is out of range");
  if (std::max({train.games(), train.gate_games(), train.max_nodes()}) > kMaxJobGames)
    return BadInput("a count is at most {}", kMaxJobGames);
  if (train.generations() == 0 && train.budget_seconds() == 0) train.set_generations(12);
  return absl::OkStatus();
}

absl::Status CheckKind(v1::JobSpec& spec, const Variant& variant) {
  if ((spec.has_bisect() || spec.has_explore()) && variant.rules->info().seats > 2) {
    return BadInput("{} is for two-player games, not {}", KindOf(spec), variant.rules->name());
  }
  switch (spec.kind_case()) {
    case v1::JobSpec::kSelfplay:
      return CheckGames(spec.selfplay().games());
    case v1::JobSpec::kMatch:
      if (!spec.match().has_sprt()) return CheckGames(spec.match().games());
      SUMITO_RETURN_IF_ERROR(
          CheckGames(std::max<uint64_t>(1, spec.match().games()), "--max-games"));
      return SprtOf(spec.match().sprt()).Check();
    case v1::JobSpec::kTournament:
      return CheckTournament(spec, variant);
    case v1::JobSpec::kBisect: {
      const double confidence = spec.bisect().confidence();
      if (!(spec.bisect().elo() >= 0 && spec.bisect().elo() <= 300))
        return BadInput("--elo must be above 0 and at most 300");
      if (confidence != 0 && !(confidence > 0.5 && confidence < 1))
        return BadInput("--confidence must lie between 0.5 and 1");
      return CheckGames(std::max<uint64_t>(1, spec.bisect().max_games()), "--max-games");
    }
    case v1::JobSpec::kSpsa:
      return CheckSpsa(spec);
    case v1::JobSpec::kExplore:
      return CheckExplore(spec);
    case v1::JobSpec::kFit:
    case v1::JobSpec::kTrain:
      return CheckLearning(spec);
    default:
      return BadInput("the job has no kind that this Sumito knows");
  }
}

v1::Limit DefaultLimit(const v1::JobSpec& spec) {
  // Not every UAI engine obeys a node limit, but all play on a clock.
  if (UsesExternalEngines(spec))
    return *(spec.has_explore() ? ParseLimit("movetime", "20") : ParseLimit("tc", "1+0.01"));
  if (spec.has_train()) return *ParseLimit("nodes", "400");
  return *ParseLimit("nodes", spec.has_explore() ? "5000" : "2000");
}

}  // namespace

absl::Status CompleteSpec(v1::JobSpec& spec) {
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(spec.conditions().rules()));
  const bool many = spec.has_tournament() || spec.has_bisect();
  const int least = many || spec.has_match() ? 2 : 1;
  if (spec.engines_size() < least || spec.engines_size() > (many ? kMaxJobEngines : least)) {
    return BadInput("{} takes {} engines, not {}", KindOf(spec),
                    many ? fmt::format("from 2 to {}", kMaxJobEngines) : std::to_string(least),
                    spec.engines_size());
  }
  if (UsesExternalEngines(spec) && variant.rules->info().seats > 2)
    return BadInput("UAI engines play two-player games, not {}", variant.rules->name());
  if (!IsSet(spec.conditions().limit()))
    *spec.mutable_conditions()->mutable_limit() = DefaultLimit(spec);
  SUMITO_RETURN_IF_ERROR(CheckLimit(spec.conditions().limit()));
  if (spec.openings().random_plies() > 200) return BadInput("--random-plies is at most 200");
  if (spec.lag() > 100'000 || spec.batch_units() > kMaxBatchUnits)
    return BadInput("--lag is at most 100000, and --batch {}", kMaxBatchUnits);
  if (spec.title().size() > 1000 || spec.ByteSizeLong() > 4 << 20)
    return BadInput("a title is at most 1000 bytes, and a whole spec 4 MiB");
  if (spec.conditions().adjudication().score() > 0 && variant.sides() > 2)
    return BadInput("adjudication by score needs two sides");
  return CheckKind(spec, variant);
}

absl::StatusOr<std::unique_ptr<UnitJob>> MakeUnitJob(const v1::JobSpec& spec,
                                                     std::string_view book) {
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(spec.conditions().rules()));
  const bool cycle =
      spec.openings().reuse() || !RepeatsGames(spec) || spec.has_selfplay() || spec.has_spsa();
  SUMITO_ASSIGN_OR_RETURN(Openings openings, Openings::Create(spec, variant, book, cycle));
  switch (spec.kind_case()) {
    case v1::JobSpec::kSelfplay:
      return std::make_unique<SelfPlayJob>(spec, variant, std::move(openings));
    case v1::JobSpec::kMatch:
      return std::make_unique<MatchJob>(spec, variant, std::move(openings));
    case v1::JobSpec::kTournament:
      return std::make_unique<TournamentJob>(spec, variant, std::move(openings));
    case v1::JobSpec::kBisect:
      return std::make_unique<BisectJob>(spec, variant, std::move(openings));
    case v1::JobSpec::kSpsa:
      return std::make_unique<SpsaJob>(spec, variant, std::move(openings));
    case v1::JobSpec::kExplore:
      return std::make_unique<ExploreJob>(spec, variant, openings.start());
    default:
      return std::unique_ptr<UnitJob>();
  }
}

}  // namespace sumito
