#include "worker/play/batch_runner.h"

#include <chrono>
#include <csignal>
#include <optional>
#include <thread>

#include "core/process/child_process.h"
#include "core/random/random.h"
#include "core/text/strings.h"
#include "eval/engines/bench.h"
#include "eval/engines/engine_files.h"
#include "eval/records/limits.h"
#include "worker/play/line_finder.h"
#include "worker/play/referee.h"

namespace sumito {
namespace {

// Random moves from `start`, stopping short of the end of the game.
GameState RandomOpening(const Variant& variant, const Position& start, uint32_t plies,
                        Random& random) {
  GameState state = variant.Start(start);
  for (uint32_t ply = 0; ply < plies && !state.over(); ++ply) {
    const MoveList moves = variant.rules->LegalMoves(state.position());
    const Move move = moves[random.Below(moves.size())];
    Position next = state.position();
    variant.rules->Play(next, move);
    if (variant.rules->Judge(next) == 0) state.Play(move);
  }
  return state;
}

class UnitRunner {
 public:
  UnitRunner(const v1::Batch& batch, const Variant& variant, PlayerPool& players,
             const std::atomic<bool>& abort)
      : batch_(batch),
        variant_(variant),
        players_(players),
        abort_(abort),
        referee_(variant, batch.conditions(), abort) {}

  absl::Status Run(const v1::Unit& unit, uint64_t index, v1::UnitResult& result) {
    SUMITO_ASSIGN_OR_RETURN(const Position start, variant_.Parse(unit.start()));
    Random random(Mix(batch_.seed(), index));
    if (unit.kind() == v1::Unit::ANALYSIS)
      return Analyse(unit, start, random, *result.mutable_analysis());
    const GameState opening = RandomOpening(variant_, start, unit.random_plies(), random);
    for (int game = 0; game < (unit.kind() == v1::Unit::PAIR ? variant_.sides() : 1); ++game) {
      v1::GameRecord& record = *result.add_games();
      record.set_start(unit.start());
      SUMITO_RETURN_IF_ERROR(PlayGame(unit, opening, game, random.Next(), record));
    }
    return absl::OkStatus();
  }

  // What an engine did to forfeit a game, if one did. An exit comes before other faults.
  const std::optional<Reply>& fault() const { return fault_; }

 private:
  // The unit's `role`th engine.
  absl::StatusOr<Entrant> Enter(const v1::Unit& unit, int role, int copy) {
    const auto engine = role < unit.engines_size() ? batch_.engines().find(unit.engines(role))
                                                   : batch_.engines().end();
    if (engine == batch_.engines().end()) return Failure("the batch lacks one of its engines");
    SUMITO_ASSIGN_OR_RETURN(Player * player, players_.Get(engine->second, *variant_.rules, copy));
    SearchLimits limits = ToSearchLimits(LimitFor(engine->second, batch_.conditions()));
    if (const uint64_t reference = batch_.conditions().reference_nps(); reference > 0) {
      static const auto kSpeed =
          static_cast<double>(MeasureNodesPerSecond(players_.policy().level));
      for (int64_t* time : {&limits.movetime_ms, &limits.clock_ms, &limits.increment_ms}) {
        *time = std::llround(
            std::ceil(static_cast<double>(*time) * static_cast<double>(reference) / kSpeed));
      }
    }
    const v1::Unit::Overrides& overrides = role < unit.overrides_size()
                                               ? unit.overrides(role)
                                               : v1::Unit::Overrides::default_instance();
    const bool searches = engine->second.has_external() ||
                          engine->second.built_in().kind() == v1::BuiltInEngine::SEARCH;
    return Entrant{player, limits, &overrides.options(),
                   LimitFor(engine->second, batch_.conditions()).period_moves(),
                   /*measured=*/searches && unit.kind() == v1::Unit::PAIR};
  }

  // In a pair, the first engine takes side `game`.
  absl::Status PlayGame(const v1::Unit& unit, const GameState& opening, int game, uint64_t seed,
                        v1::GameRecord& record) {
    const int sides = variant_.sides();
    const bool pair = unit.kind() == v1::Unit::PAIR;
    std::array<Entrant, kMaxSeats> entrants;
    for (int side = 0; side < sides; ++side) {
      const int role = pair && side != game ? 1 : 0;
      // In two-player self-play one search takes both sides, and its table serves twice.
      const int copy = !pair && sides == 2 ? 0 : (side + sides - game) % sides;
      SUMITO_ASSIGN_OR_RETURN(entrants[side], Enter(unit, role, copy));
      record.mutable_outcome()->add_engines(unit.engines(role));
    }
    SUMITO_RETURN_IF_ERROR(referee_.Play(opening, std::span(entrants).first(sides), seed, record));
    const v1::Outcome& outcome = record.outcome();
    if (IsForfeit(outcome) && !(fault_ && fault_->fault == v1::ENGINE_EXITED))
      fault_ = {.fault = outcome.termination(), .reason = outcome.reason()};
    return absl::OkStatus();
  }

  absl::Status Rank(const v1::Unit& unit, const GameState& state, v1::Analysis& analysis) {
    SUMITO_ASSIGN_OR_RETURN(const LineRequest wanted, ToLineRequest(unit.wanted(), state));
    SUMITO_ASSIGN_OR_RETURN(const Entrant entrant, Enter(unit, 0, 0));
    const GameSetup setup = {.variant = variant_,
                             .limits = entrant.limits,
                             .overrides = *entrant.overrides,
                             .timeout_ms = batch_.conditions().timeout_ms(),
                             .abort = &abort_};
    SUMITO_ASSIGN_OR_RETURN(const std::vector<SearchLine> lines,
                            FindLines(*entrant.player, setup, state, wanted));
    for (const SearchLine& line : lines) {
      v1::Analysis::Line& out = *analysis.add_lines();
      out.mutable_moves()->Add(line.moves.begin(), line.moves.end());
      out.set_score(line.score);
      out.set_depth(line.depth);
    }
    analysis.set_move(lines.front().moves.front());
    analysis.set_score(lines.front().score);
    return absl::OkStatus();
  }

  absl::Status Analyse(const v1::Unit& unit, const Position& position, Random& random,
                       v1::Analysis& analysis) {
    const GameState state = variant_.Start(position);
    if (!state.over() && unit.has_wanted()) {
      SUMITO_RETURN_IF_ERROR(Rank(unit, state, analysis));
    } else if (!state.over()) {
      SUMITO_ASSIGN_OR_RETURN(const Entrant entrant, Enter(unit, 0, 0));
      Reply reply;
      for (int attempt = 0; attempt < 3 && reply.move == kNoMove; ++attempt) {
        SUMITO_ASSIGN_OR_RETURN(reply, referee_.Consult(state, entrant));
      }
      if (reply.fault != v1::NORMAL)
        return Failure("at {} the engine {}", unit.start(), reply.reason);
      // Some engines answer a forced move without a search. The tree will look past it.
      if (reply.score == kNoScore && variant_.rules->LegalMoves(position).size() > 1) {
        return BadInput("at {} the engine gave no score, which an opening tree needs",
                        unit.start());
      }
      analysis.set_move(reply.move);
      analysis.set_score(reply.score == kNoScore ? 0 : reply.score);
    }
    for (uint32_t i = 0; i < unit.playouts(); ++i) {
      // Playouts after the first start with a random move for each side, or they would all be one
      // game.
      v1::GameRecord record;
      const GameState opening = RandomOpening(variant_, position, i == 0 ? 0 : 2, random);
      SUMITO_RETURN_IF_ERROR(PlayGame(unit, opening, 0, random.Next(), record));
      const uint32_t points = record.outcome().points(position.seat);
      analysis.set_wins(analysis.wins() + (points == kGamePoints ? 1 : 0));
      analysis.set_losses(analysis.losses() + (points == 0 ? 1 : 0));
    }
    analysis.set_draws(unit.playouts() - analysis.wins() - analysis.losses());
    return absl::OkStatus();
  }

  const v1::Batch& batch_;
  const Variant& variant_;
  PlayerPool& players_;
  const std::atomic<bool>& abort_;
  Referee referee_;
  std::optional<Reply> fault_;
};

// Slurm and systemd signal every process of a worker, in any order, so an engine may end before the
// worker has heard. An engine that catches the signal ends in some way of its own.
bool IsShuttingDown(std::string_view how_it_ended, const std::atomic<bool>& wind_down) {
  using std::chrono::milliseconds;
  const bool terminated = how_it_ended.find(DescribeExit(128 + SIGTERM)) != std::string_view::npos;
  const auto deadline = std::chrono::steady_clock::now() + milliseconds(terminated ? 3000 : 250);
  while (!wind_down && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(milliseconds(10));
  return wind_down;
}

// Quicker than the exact size, which is worked out anyway when the result is sent.
size_t MostBytesOf(const v1::UnitResult& unit) {
  constexpr size_t kNumbersOfAGame = 256;
  constexpr size_t kEffortOfAMove = 25;
  size_t bytes = unit.has_analysis() ? unit.analysis().ByteSizeLong() : 0;
  for (const v1::GameRecord& game : unit.games()) {
    bytes += kNumbersOfAGame + game.start().size() + game.moves().size() + game.scores().size() +
             game.engine_log().size() + game.outcome().reason().size() +
             kEffortOfAMove * game.efforts().depths_size();
  }
  return bytes;
}

}  // namespace

v1::BatchResult RunBatch(const v1::Batch& batch, PlayerPool& players,
                         const std::atomic<bool>& abort, const std::atomic<bool>& wind_down) {
  v1::BatchResult result;
  RunBatchInto(batch, players, abort, wind_down, result);
  return result;
}

void RunBatchInto(const v1::Batch& batch, PlayerPool& players, const std::atomic<bool>& abort,
                  const std::atomic<bool>& wind_down, v1::BatchResult& result) {
  const auto start = std::chrono::steady_clock::now();
  *result.mutable_lease() = batch.lease();
  const absl::StatusOr<Variant> variant = Variant::Of(batch.conditions().rules());
  absl::Status status = variant.status();
  size_t bytes = 0;
  // Stopping at a quarter of the limit on a message leaves room for the largest unit.
  for (int i = 0; status.ok() && i < batch.units_size() && !abort && !wind_down &&
                  bytes < kMaxMessageBytes / 4;
       ++i) {
    UnitRunner runner(batch, *variant, players, abort);
    status = runner.Run(batch.units(i), batch.lease().first_unit() + i, *result.add_units());
    const std::optional<Reply>& fault = runner.fault();
    const bool ended = (!status.ok() && !abort) || (fault && fault->fault == v1::ENGINE_EXITED);
    if (ended ? IsShuttingDown(status.ok() ? fault->reason : MessageOf(status), wind_down)
              : fault && wind_down) {
      // The unit goes back, and another worker finds out whether the engine was at fault.
      result.mutable_units()->RemoveLast();
      status = absl::OkStatus();
      break;
    }
    bytes += MostBytesOf(result.units(i));
  }
  if (!status.ok()) {
    result.clear_units();
    // A lost connection says nothing about the batch, which simply goes back.
    if (!absl::IsUnavailable(status)) result.set_error(ToUtf8(MessageOf(status)));
    result.set_bad_input(absl::IsInvalidArgument(status));
  }
  result.set_seconds(
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}

}  // namespace sumito
