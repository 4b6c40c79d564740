#include "coordinator/scheduling/results/verification.h"

#include <algorithm>

#include "coordinator/jobs/analyse/lines.h"
#include "core/random/random.h"
#include "core/search/searcher.h"
#include "eval/models/model_table.h"
#include "eval/models/weights.h"
#include "eval/records/adjudication.h"
#include "eval/records/limits.h"
#include "eval/storage/digest.h"

namespace sumito {
namespace {

constexpr size_t kMaxReasonBytes = 4096;

absl::StatusOr<Winners> WinnersOfForfeit(const v1::JobSpec& spec, const GameState& state,
                                         const v1::GameRecord& game) {
  const int sides = state.rules().info().sides;
  const Winners winners = WinnersOf(game.outcome(), sides);
  const int loser = First(AllSides(sides) & ~winners);
  if (Count(winners) != sides - 1 ||
      (loser != state.side() && state.moves().size() > game.opening_plies())) {
    return BadInput("a forfeit is charged to a side that was not on move");
  }
  const v1::Engine& engine = spec.engines(static_cast<int>(game.outcome().engines(loser)));
  const bool on_time = game.outcome().termination() == v1::TIME_FORFEIT;
  if (on_time ? !IsTimed(LimitFor(engine, spec.conditions())) : !engine.has_external())
    return BadInput("an engine forfeits in a way that it cannot");
  return winners;
}

absl::StatusOr<Winners> ExpectedWinners(const v1::JobSpec& spec, const GameState& state,
                                        const v1::GameRecord& game) {
  const v1::Termination termination = game.outcome().termination();
  if (!v1::Termination_IsValid(termination) || state.over() != (termination < v1::ADJUDICATED) ||
      (state.over() && termination != TerminationOf(state.ending()))) {
    return BadInput("the game did not end as it says");
  }
  if (state.over()) return state.winners();
  if (IsForfeit(game.outcome())) return WinnersOfForfeit(spec, state, game);
  const Winners winners =
      Adjudicate(spec.conditions().adjudication(), state, game.scores()).winners;
  if (winners == 0) return BadInput("the game is adjudicated without cause");
  return winners;
}

// In a pair, the unit's first engine takes side `index`.
absl::Status VerifyGame(const v1::JobSpec& spec, const Variant& variant, const v1::Unit& unit,
                        const Position& start, int index, const v1::GameRecord& game) {
  const v1::Outcome& outcome = game.outcome();
  bool as_asked = game.start() == unit.start() && outcome.engines_size() == variant.sides() &&
                  game.opening_plies() <= unit.random_plies();
  for (int side = 0; as_asked && side < variant.sides(); ++side) {
    as_asked = outcome.engines(side) ==
               unit.engines(unit.kind() == v1::Unit::PAIR && side != index ? 1 : 0);
  }
  if (!as_asked) return BadInput("it is not the game that was asked for");
  if ((!game.scores().empty() && game.scores().size() != game.moves().size()) ||
      outcome.reason().size() > kMaxReasonBytes || outcome.clock_left_size() > variant.sides() ||
      game.efforts().depths_size() > static_cast<int>(PliesOf(game)) ||
      game.efforts().nodes_size() != game.efforts().depths_size() ||
      game.efforts().microseconds_size() != game.efforts().depths_size() ||
      (!game.engine_log().empty() && !spec.conditions().log_engines())) {
    return BadInput("its record is malformed");
  }
  SUMITO_ASSIGN_OR_RETURN(const GameState state, ReplayFrom(variant, start, game));
  SUMITO_ASSIGN_OR_RETURN(const Winners winners, ExpectedWinners(spec, state, game));
  thread_local v1::Outcome expected;
  SetResult(state, winners, expected);
  if (outcome.plies() != expected.plies() ||
      !std::ranges::equal(outcome.points(), expected.points()) ||
      !std::ranges::equal(outcome.material(), expected.material())) {
    return BadInput("its result does not follow from its moves");
  }
  return absl::OkStatus();
}

absl::Status VerifyAnalysis(const Variant& variant, const v1::Unit& unit, const Position& position,
                            const v1::Analysis& analysis) {
  const bool legal = variant.rules->Judge(position) != 0 ||
                     (analysis.has_move() && analysis.move() <= kPass &&
                      variant.rules->IsLegal(position, static_cast<Move>(analysis.move())));
  if (!legal || !AreLinesPossible(*variant.rules, position, unit, analysis) ||
      analysis.score() < -kWinScore || analysis.score() > kWinScore ||
      uint64_t{analysis.wins()} + analysis.draws() + analysis.losses() != unit.playouts()) {
    return BadInput("the analysis of {} is impossible", unit.start());
  }
  return absl::OkStatus();
}

uint32_t CountPositions(const v1::GameRecord& game) {
  uint32_t positions = 0;
  for (size_t ply = game.opening_plies(); ply < PliesOf(game); ++ply)
    positions += MoveAt(game, ply) != kPass ? 1 : 0;
  return IsForfeit(game.outcome()) ? 0 : positions;
}

// Nobody can check a fit without doing it again, but its weights must be fit to play with.
absl::StatusOr<CheckedTask> VerifyFit(const Variant& variant, const v1::FitTask& task,
                                      v1::FitOutput& output) {
  SUMITO_ASSIGN_OR_RETURN(const v1::WeightsFile weights, DecodeWeights(output.weights()));
  if (weights.model() != task.settings().model()) return BadInput("it fitted another model");
  if (InfoOf(weights.model()).plays())
    SUMITO_RETURN_IF_ERROR(LoadWeights(output.weights(), *variant.rules).status());
  CheckedTask checked;
  v1::UnitSummary& summary = *checked.summaries.add_units();
  *summary.mutable_fit() = output.report();
  summary.set_weights(Sha256Hex(output.weights()));
  checked.files[summary.weights()] = std::move(*output.mutable_weights());
  return checked;
}

}  // namespace

absl::StatusOr<v1::UnitSummary> VerifyUnit(const v1::JobSpec& spec, const Variant& variant,
                                           const v1::Unit& unit, v1::UnitResult& result) {
  const int games = unit.kind() == v1::Unit::PAIR
                        ? variant.sides()
                        : static_cast<int>(unit.kind() == v1::Unit::SELF_PLAY);
  if (result.games_size() != games)
    return BadInput("it has {} games instead of {}", result.games_size(), games);
  SUMITO_ASSIGN_OR_RETURN(const Position start, variant.Parse(unit.start()));
  v1::UnitSummary summary;
  uint64_t fingerprint = 0;
  if (unit.kind() == v1::Unit::ANALYSIS) {
    SUMITO_RETURN_IF_ERROR(VerifyAnalysis(variant, unit, start, result.analysis()));
    const v1::Analysis& analysis = *summary.mutable_analysis() = result.analysis();
    fingerprint = Fingerprint(unit.start(), Mix(Mix(analysis.score(), analysis.move()),
                                                Mix(analysis.wins(), analysis.losses())));
    fingerprint = FingerprintLines(analysis, fingerprint);
  }
  result.clear_analysis();
  for (int index = 0; index < games; ++index) {
    v1::GameRecord& game = *result.mutable_games(index);
    SUMITO_RETURN_IF_ERROR(VerifyGame(spec, variant, unit, start, index, game));
    game.clear_line();
    if (unit.has_line()) *game.mutable_line() = unit.line();
    if (unit.kind() == v1::Unit::SELF_PLAY) summary.set_positions(CountPositions(game));
    const uint64_t moves = Fingerprint(game);
    const uint64_t ending =
        Mix(game.outcome().termination() << 8 | WinnersOf(game.outcome(), variant.sides()),
            game.opening_plies());
    fingerprint = Fingerprint(game.scores(), Mix(fingerprint + moves, ending));
    game.mutable_outcome()->set_fingerprint(moves);
    summary.mutable_games()->AddAllocated(game.release_outcome());
  }
  summary.set_fingerprint(fingerprint);
  return summary;
}

absl::StatusOr<CheckedTask> VerifyTask(const v1::JobSpec& spec, uint64_t first_unit,
                                       const v1::Batch& task, v1::BatchResult& result) {
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(spec.conditions().rules()));
  if (task.has_fit() != result.has_fit() || result.units_size() > task.units_size())
    return BadInput("its result is not for the task that it was given");
  if (task.has_fit()) return VerifyFit(variant, task.fit(), *result.mutable_fit());
  CheckedTask checked;
  for (int i = 0; i < result.units_size(); ++i) {
    absl::StatusOr<v1::UnitSummary> summary =
        VerifyUnit(spec, variant, task.units(i), *result.mutable_units(i));
    if (!summary.ok()) return Within(fmt::format("unit {}", first_unit + i), summary.status());
    *checked.summaries.add_units() = *std::move(summary);
  }
  return checked;
}

}  // namespace sumito
