#include "worker/uai/uai_player.h"

#include <algorithm>

#include "core/text/strings.h"

namespace sumito {

UaiPlayer::UaiPlayer(std::string name, v1::ExternalEngine engine, const std::string& folder,
                     uint64_t memory_mb)
    : name_(std::move(name)),
      engine_(std::move(engine)),
      program_{folder, {folder + "/" + engine_.files(0).path()}, memory_mb} {
  program_.arguments.insert(program_.arguments.end(), engine_.arguments().begin(),
                            engine_.arguments().end());
}

absl::StatusOr<Reply> UaiPlayer::NewGame(const GameSetup& setup) {
  timeout_ = std::chrono::milliseconds(setup.timeout_ms);
  std::string configuration = setup.variant.Describe();
  for (const v1::Setting& setting : setup.overrides) configuration += setting.SerializeAsString();
  if (std::exchange(configuration_, configuration) != configuration) conversation_.reset();
  Reply reply;
  // A process left from the last game may have ended since, which is no fault in this one.
  if (conversation_ != nullptr) {
    conversation_->Attach(setup.abort, setup.log);
    reply = Exchange("uainewgame\nisready\n", "readyok");
  }
  if (conversation_ == nullptr) {
    SUMITO_ASSIGN_OR_RETURN(reply, Start(setup));
  }
  if (reply.fault != v1::NORMAL && !has_worked_)
    return BadInput("the engine {} cannot start: it {}", Quote(name_), reply.reason);
  has_worked_ = true;
  return reply;
}

absl::StatusOr<Reply> UaiPlayer::Start(const GameSetup& setup) {
  SUMITO_ASSIGN_OR_RETURN(std::unique_ptr<GuardedProcess> process, GuardedProcess::Start(program_));
  conversation_ = std::make_unique<Conversation>(name_, std::move(process));
  conversation_->Attach(setup.abort, setup.log);
  declared_.clear();
  if (Reply reply = Exchange("uai\n", "uaiok"); reply.fault != v1::NORMAL) return reply;
  const absl::StatusOr<std::string> options = OptionLines(setup);
  if (!options.ok()) {
    conversation_.reset();
    return Within("the engine " + Quote(name_), options.status());
  }
  if (Reply reply = Exchange(*options + "isready\n", "readyok"); reply.fault != v1::NORMAL)
    return reply;
  return Exchange("uainewgame\nisready\n", "readyok");
}

absl::StatusOr<std::string> UaiPlayer::OptionLines(const GameSetup& setup) const {
  Settings settings;
  const auto offer = [&](std::string_view name, std::string_view value) {
    if (std::ranges::any_of(
            declared_, [&](const auto& option) { return EqualsIgnoreCase(option.name, name); })) {
      AddSetting(settings, name, value);
    }
  };
  offer("UAI_Variant", setup.variant.rules->name());
  offer("UAI_Blocked", BlockedRuleName(setup.variant.blocked_rule));
  offer("UAI_MaxPlies", std::to_string(setup.variant.max_plies));
  settings.MergeFrom(engine_.options());
  settings.MergeFrom(setup.overrides);
  std::string lines;
  for (const v1::Setting& setting : settings) {
    SUMITO_ASSIGN_OR_RETURN(const std::string line,
                            FormatSetOption(declared_, setting.name(), setting.value()));
    lines += line;
  }
  return lines;
}

Reply UaiPlayer::Exchange(std::string_view request, std::string_view answer) {
  conversation_->Ask(request, timeout_);
  while (const auto line = conversation_->Hear()) {
    if (AfterCommand(*line, answer)) return {};
    if (const auto id = AfterCommand(*line, "id name")) id_name_ = *id;
    if (auto option = ParseOptionLine(*line); option && declared_.size() < 10'000)
      declared_.push_back(*std::move(option));
  }
  return Forfeit(conversation_->fault(),
                 fmt::format("{} before '{}'", conversation_->fault_text(), answer));
}

Reply UaiPlayer::Choose(const Turn& turn) {
  const int64_t allowed_ms = turn.own.movetime_ms + turn.own.clock_ms;
  conversation_->Ask(
      FormatRequest(turn),
      allowed_ms > 0 ? std::chrono::milliseconds(allowed_ms + turn.margin_ms) : timeout_);
  Reply reply;
  while (const auto line = conversation_->Hear()) {
    if (line->starts_with("info")) reply.score = ParseInfoScore(*line).value_or(reply.score);
    const std::optional<std::string_view> best = AfterCommand(*line, "bestmove");
    if (!best) continue;
    const absl::StatusOr<Move> move = turn.state.rules().ParseMove(
        turn.state.position(), best->substr(0, best->find_first_of(" \t")));
    if (!move.ok())
      return Forfeit(v1::ILLEGAL_MOVE, "played an illegal move: " + MessageOf(move.status()));
    reply.move = *move;
    return reply;
  }
  if (conversation_->fault() == v1::ENGINE_HUNG && allowed_ms > 0) {
    return Forfeit(v1::TIME_FORFEIT, "ran out of time: it " + conversation_->fault_text());
  }
  return Forfeit(conversation_->fault(), conversation_->fault_text());
}

Reply UaiPlayer::Forfeit(v1::Termination fault, std::string_view what) {
  Reply reply = {.fault = fault,
                 .reason = fmt::format("{}; {}", what, conversation_->LastOutput())};
  conversation_.reset();
  return reply;
}

}  // namespace sumito
