#include "worker/play/referee.h"

#include <algorithm>
#include <chrono>

#include "core/random/random.h"
#include "eval/records/adjudication.h"
#include "eval/records/efforts.h"

namespace sumito {
namespace {

// The game being played, as it will be recorded.
class Scoresheet {
 public:
  Scoresheet(GameState state, v1::GameRecord& record) : state_(std::move(state)), record_(record) {
    record_.set_opening_plies(static_cast<uint32_t>(state_.moves().size()));
  }

  const GameState& state() const { return state_; }
  bool over() const { return winners_ != 0 || state_.over(); }
  std::string_view scores() const { return AsBytes<int16_t>(scores_); }

  void Play(const Reply& reply) {
    if (reply.score != kNoScore && scores_.empty()) {
      scores_.reserve(kUsualPlies);
      scores_.resize(state_.moves().size(), kNoScore);
    }
    if (reply.score != kNoScore || !scores_.empty()) scores_.push_back(reply.score);
    state_.Play(reply.move);
  }

  void End(Winners winners, v1::Termination termination, std::string_view reason) {
    winners_ = winners;
    record_.mutable_outcome()->set_termination(termination);
    record_.mutable_outcome()->set_reason(std::string(reason));
  }

  void Forfeit(int side, const Reply& reply) {
    End(AllSides(state_.rules().info().sides) ^ 1 << side, reply.fault, reply.reason);
  }

  void Close() {
    if (winners_ == 0) record_.mutable_outcome()->set_termination(TerminationOf(state_.ending()));
    SetResult(state_, winners_ != 0 ? winners_ : state_.winners(), *record_.mutable_outcome());
    record_.mutable_moves()->assign(AsBytes(state_.moves()));
    if (!scores_.empty()) record_.mutable_scores()->assign(scores());
  }

 private:
  static constexpr size_t kUsualPlies = 256;

  GameState state_;
  v1::GameRecord& record_;
  std::vector<int16_t> scores_;  // Empty until a move has one.
  Winners winners_ = 0;          // Set when the referee ends the game.
};

}  // namespace

absl::StatusOr<Reply> Referee::Prepare(const Entrant& entrant, uint64_t seed,
                                       std::string* log) const {
  const int64_t timeout_ms = conditions_.timeout_ms() > 0 ? conditions_.timeout_ms() : 60'000;
  return entrant.player->NewGame(
      {variant_, entrant.limits, seed, *entrant.overrides, timeout_ms, &abort_, log});
}

absl::StatusOr<Reply> Referee::Consult(const GameState& state, const Entrant& entrant) const {
  SUMITO_ASSIGN_OR_RETURN(const Reply ready, Prepare(entrant, 0, nullptr));
  return ready.fault != v1::NORMAL
             ? ready
             : entrant.player->Choose({state, entrant.limits, entrant.limits, margin_ms()});
}

Reply Referee::TimedChoice(Player& player, const Turn& turn, GameClock& clock,
                           v1::Efforts* efforts) {
  const int64_t allowed_ms = turn.own.clock_ms + turn.own.movetime_ms;
  const auto start = std::chrono::steady_clock::now();
  Reply reply = player.Choose(turn);
  const auto spent = std::chrono::steady_clock::now() - start;
  const int64_t spent_ms = std::chrono::round<std::chrono::milliseconds>(spent).count();
  if (reply.fault == v1::NORMAL && allowed_ms > 0 && spent_ms > allowed_ms + turn.margin_ms) {
    reply = {.fault = v1::TIME_FORFEIT,
             .reason = fmt::format("ran out of time: it took {} ms of {}", spent_ms, allowed_ms)};
  }
  clock.ChargeMove(spent_ms);
  if (reply.fault == v1::NORMAL && efforts != nullptr) {
    const uint64_t microseconds = std::chrono::round<std::chrono::microseconds>(spent).count();
    AddEffort({reply.depth, reply.nodes, microseconds}, *efforts);
  }
  return reply;
}

absl::Status Referee::Play(GameState state, std::span<const Entrant> entrants, uint64_t seed,
                           v1::GameRecord& record) const {
  Scoresheet sheet(std::move(state), record);
  const int sides = variant_.sides();
  std::array<GameClock, kMaxSeats> clocks;
  for (int side = 0; side < sides; ++side)
    clocks[side] = {entrants[side].limits, entrants[side].period_moves};
  for (int side = 0; side < sides && !sheet.over(); ++side) {
    if (side > 0 && entrants[side].player == entrants[0].player) continue;
    SUMITO_ASSIGN_OR_RETURN(
        const Reply ready,
        Prepare(entrants[side], Mix(seed, side),
                conditions_.log_engines() ? record.mutable_engine_log() : nullptr));
    if (ready.fault != v1::NORMAL) sheet.Forfeit(side, ready);
  }
  const v1::Adjudication& adjudication = conditions_.adjudication();
  const bool adjudicates = Adjudicates(adjudication);
  const auto adjudicate = [&] {
    if (!adjudicates || sheet.over()) return;
    const Ruling ruling = Adjudicate(adjudication, sheet.state(), sheet.scores());
    if (ruling.winners != 0) sheet.End(ruling.winners, v1::ADJUDICATED, ruling.reason);
  };
  // These two are cuteataxx's rules, which it applies before each move.
  if (adjudication.material_on_move() || adjudication.move_number() > 0) adjudicate();
  v1::Efforts* efforts =
      std::ranges::any_of(entrants, &Entrant::measured) ? record.mutable_efforts() : nullptr;
  const int64_t margin = margin_ms();
  const bool timed = efforts != nullptr || std::ranges::any_of(entrants, [](const Entrant& one) {
                       return one.limits.clock_ms + one.limits.movetime_ms > 0;
                     });
  while (!sheet.over() && !abort_.load(std::memory_order_relaxed)) {
    const int side = sheet.state().side();
    Player& player = *entrants[side].player;
    const Turn turn = {sheet.state(), clocks[side].limits(), clocks[side == 0 ? 1 : 0].limits(),
                       margin, clocks[side].moves_to_go()};
    const Reply reply =
        timed ? TimedChoice(player, turn, clocks[side], efforts) : player.Choose(turn);
    if (reply.fault != v1::NORMAL) {
      sheet.Forfeit(side, reply);
      break;
    }
    sheet.Play(reply);
    adjudicate();
  }
  if (abort_) return absl::CancelledError("the batch was revoked");
  sheet.Close();
  if (std::ranges::any_of(entrants,
                          [](const Entrant& entrant) { return entrant.limits.clock_ms > 0; })) {
    for (int side = 0; side < sides; ++side) {
      record.mutable_outcome()->add_clock_left(
          static_cast<uint32_t>(1000 * clocks[side].limits().clock_ms /
                                std::max<int64_t>(1, entrants[side].limits.clock_ms)));
    }
  }
  return absl::OkStatus();
}

}  // namespace sumito
