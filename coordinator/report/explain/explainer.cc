#include "coordinator/report/explain/explainer.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "coordinator/jobs/job_kind.h"
#include "coordinator/report/explain/collapses.h"
#include "coordinator/report/explain/phases.h"
#include "coordinator/report/explain/score_tables.h"
#include "coordinator/report/explain/speeds.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

// The chance of marking anything where there is nothing to find.
constexpr double kFalseMarkRate = 0.05;
// This many first units are held back, to set the ranges of lengths and the phases.
constexpr size_t kSampleUnits = 200;

// Rising, without 0.
std::vector<uint32_t> DistinctEnds(std::vector<uint32_t> ends) {
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
  std::erase(ends, 0U);
  return ends;
}

absl::Status Follow(const Variant& variant, const v1::JobSpec& spec, SeenGame& game) {
  const v1::Outcome& outcome = game.outcome();
  if (outcome.engines_size() != variant.sides() || outcome.points_size() < variant.sides() ||
      std::ranges::max(outcome.engines()) >= static_cast<uint32_t>(spec.engines_size())) {
    return Failure("game {} is malformed", game.number);
  }
  SUMITO_ASSIGN_OR_RETURN(Position position, variant.Parse(game.record->start()));
  game.positions.assign(1, position);
  game.movers.clear();
  for (size_t ply = 0; ply < PliesOf(*game.record); ++ply) {
    const Move move = MoveAt(*game.record, ply);
    if (!variant.rules->IsLegal(position, move))
      return Failure("ply {} of game {} is illegal", ply + 1, game.number);
    game.movers.push_back(static_cast<uint8_t>(variant.rules->SideOf(position.seat)));
    variant.rules->Play(position, move);
    game.positions.push_back(position);
  }
  return absl::OkStatus();
}

}  // namespace

struct Explainer::State {
  struct HeldUnit {
    std::vector<v1::GameRecord> records;
    std::vector<SeenGame> games;
    std::string worker;
  };

  // Whether the engine is in the unit. With more than two sides it must be the one that is alone.
  bool Seat();
  void AddUnit(const std::string& worker);
  void Count(std::span<const SeenGame> games, const std::string& worker);
  void ReleaseHeld();

  v1::JobStatus job;
  Variant variant;
  uint32_t engine;
  bool lists_opponents;
  Collapses collapses;
  Speeds speeds;
  std::vector<SeenGame> unit;
  uint64_t games_read = 0;
  std::vector<HeldUnit> held;
  std::optional<ScoreTables> scores;
  std::optional<Phases> phases;
};

bool CanExplain(const v1::JobSpec& spec) {
  return KindOf(spec).units == JobKind::Units::kPairs && spec.engines_size() > 1;
}

Explainer::Explainer(std::unique_ptr<State> state) : state_(std::move(state)) {}
Explainer::Explainer(Explainer&&) noexcept = default;
Explainer::~Explainer() = default;

absl::StatusOr<Explainer> Explainer::Create(const v1::JobStatus& job,
                                            const ExplainOptions& options) {
  const v1::JobSpec& spec = job.spec();
  if (!CanExplain(spec)) {
    return BadInput(
        "job {0} ({1}) plays no games between two engines; explain a match, sprt, tournament, race "
        "or bisect. `sumito jobs list --parent {0}` shows any that it started",
        job.id(), job.kind());
  }
  std::vector<std::string> names;
  for (const v1::Engine& engine : spec.engines()) names.push_back(engine.name());
  const auto named =
      options.engine.empty() ? names.begin() : std::ranges::find(names, options.engine);
  if (named == names.end()) {
    return BadInput("job {} has no engine {}; it has {}", job.id(), Quote(options.engine),
                    Join(names, ", "));
  }
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(spec.conditions().rules()));
  return Explainer(std::make_unique<State>(
      State{job, variant, static_cast<uint32_t>(named - names.begin()), options.engine.empty(),
            Collapses(*variant.rules, options.collapses), Speeds(spec),
            std::vector<SeenGame>(variant.sides())}));
}

bool Explainer::State::Seat() {
  for (SeenGame& game : unit) {
    const auto& engines = game.outcome().engines();
    if (std::ranges::count(engines, engine) != 1) return false;
    game.side = static_cast<int>(std::ranges::find(engines, engine) - engines.begin());
  }
  return true;
}

absl::Status Explainer::Add(const v1::GameRecords& games) {
  State& state = *state_;
  const int sides = state.variant.sides();
  if (games.games_size() % sides != 0) return Failure("the games are not whole units");
  for (int first = 0; first < games.games_size(); first += sides) {
    for (int i = 0; i < sides; ++i) {
      state.unit[i].record = &games.games(first + i);
      state.unit[i].number = ++state.games_read;
    }
    if (!state.Seat()) continue;
    for (SeenGame& game : state.unit)
      SUMITO_RETURN_IF_ERROR(Follow(state.variant, state.job.spec(), game));
    state.AddUnit(games.worker().empty() ? "unknown" : games.worker());
  }
  return absl::OkStatus();
}

void Explainer::State::AddUnit(const std::string& worker) {
  if (scores) return Count(unit, worker);
  HeldUnit& kept = held.emplace_back(HeldUnit{{}, unit, worker});
  kept.records.reserve(unit.size());
  for (SeenGame& game : kept.games) game.record = &kept.records.emplace_back(*game.record);
  if (held.size() == kSampleUnits) ReleaseHeld();
}

// Lengths are cut at their quartiles, and phases at the quarters of a usual game.
void Explainer::State::ReleaseHeld() {
  std::vector<uint32_t> plies;
  for (const HeldUnit& kept : held) {
    for (const SeenGame& game : kept.games) plies.push_back(game.outcome().plies());
  }
  std::ranges::sort(plies);
  const auto quartile = [&](size_t q) { return plies[plies.size() * q / 4]; };
  scores.emplace(job.spec(), *variant.rules, DistinctEnds({quartile(1), quartile(2), quartile(3)}));
  const uint32_t usual = quartile(2);
  phases.emplace(*variant.rules, DistinctEnds({usual / 4, usual / 2, usual * 3 / 4}));
  for (const HeldUnit& kept : std::exchange(held, {})) Count(kept.games, kept.worker);
}

void Explainer::State::Count(std::span<const SeenGame> games, const std::string& worker) {
  scores->AddUnit(games, worker);
  phases->AddUnit(games);
  speeds.AddUnit(games, worker);
  for (const SeenGame& game : games) {
    for (int side = 0; side < variant.sides(); ++side) {
      if (game.outcome().points(side) > 0 || (side != game.side && !lists_opponents)) continue;
      const auto loser = static_cast<int>(game.outcome().engines(side));
      collapses.Add(game, side, job.spec().engines(loser).name());
    }
  }
}

v1::Explanation Explainer::Finish() {
  State& state = *state_;
  v1::Explanation out;
  out.set_job(state.job.id());
  out.set_engine(state.job.spec().engines(static_cast<int>(state.engine)).name());
  out.set_level(1.0 / state.variant.sides());
  if (!state.held.empty()) state.ReleaseHeld();
  if (!state.scores || !state.phases) {
    out.add_notes(state.variant.sides() == 2
                      ? "it has played no games yet"
                      : "it has played no games in which it has one side against another engine");
    return out;
  }
  std::vector<Suspicion> suspicions;
  state.scores->Report(out, suspicions);
  state.phases->Report(out, suspicions);
  state.speeds.Report(out, suspicions);
  state.collapses.Report(out);

  std::vector<double> chances(suspicions.size());
  std::ranges::transform(suspicions, chances.begin(), &Suspicion::chance);
  const double threshold = HolmThreshold(std::move(chances), kFalseMarkRate);
  std::ranges::stable_sort(suspicions, {}, &Suspicion::chance);
  for (const Suspicion& suspicion : suspicions) {
    if (suspicion.chance > threshold) break;
    suspicion.mark();
    *out.add_findings() = suspicion.finding;
  }
  return out;
}

}  // namespace sumito
