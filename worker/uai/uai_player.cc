#include "worker/uai/uai_player.h"

#include <algorithm>
#include <array>

#include "core/text/strings.h"

namespace sumito {
namespace {

// The depth is that of the score, unless the engine gives no scores. The nodes are the last count.
void NoteInfo(const ProtocolLine& line, Reply& reply) {
  if (line[0] != "info") return;
  const std::optional<int16_t> score = ParseInfoScore(line);
  const auto after = [&](std::string_view keyword) {
    const size_t at = line.Find({keyword, "string"});
    return line[at] == keyword ? line[at + 1] : "";
  };
  if (score || reply.score == kNoScore)
    reply.depth = ParseNumber<uint32_t>(after("depth")).value_or(reply.depth);
  reply.nodes = ParseNumber<uint64_t>(after("nodes")).value_or(reply.nodes);
  reply.score = score.value_or(reply.score);
}

}  // namespace

UaiPlayer::UaiPlayer(std::string name, v1::ExternalEngine engine, Program program, Descriptor hold)
    : name_(std::move(name)),
      engine_(std::move(engine)),
      program_(std::move(program)),
      hold_(std::move(hold)) {
  program_.farewell = "stop\nquit\n";
}

absl::StatusOr<Reply> UaiPlayer::NewGame(const GameSetup& setup) {
  timeout_ = std::chrono::milliseconds(setup.timeout_ms);
  std::string configuration = setup.variant.Describe() + std::to_string(setup.lines);
  for (const v1::Setting& setting : setup.overrides) configuration += setting.SerializeAsString();
  if (std::exchange(configuration_, configuration) != configuration) conversation_.reset();
  Reply reply;
  // A process left from the last game may have ended since, which is no fault in this one.
  if (conversation_ != nullptr) {
    conversation_->Attach(setup.abort, setup.log);
    reply = StartGame();
  }
  if (conversation_ == nullptr) {
    SUMITO_ASSIGN_OR_RETURN(reply, Start(setup));
  }
  if (reply.fault != v1::NORMAL && !has_worked_ && !setup.overrides.empty()) {
    // If it starts without this game's values, they are to blame, and lose only the game.
    const Settings none;
    SUMITO_ASSIGN_OR_RETURN(const Reply plain, Start({setup.variant, setup.limits, setup.seed, none,
                                                      setup.timeout_ms, setup.abort, setup.log}));
    conversation_.reset();
    has_worked_ = plain.fault == v1::NORMAL;
  }
  if (reply.fault != v1::NORMAL && !has_worked_) {
    const bool lacks_file =
        std::ranges::any_of(std::array{"no module named", "no such file", "cannot open"},
                            [said = Lower(reply.reason)](const char* sign) {
                              return said.find(sign) != std::string::npos;
                            });
    return BadInput("the engine {} cannot start: it {}{}", Quote(name_), reply.reason,
                    lacks_file ? ". It runs in a copy of its folder: `engine add --file PATH` or "
                                 ",file=PATH takes a file or folder along"
                               : "");
  }
  has_worked_ = true;
  return reply;
}

absl::StatusOr<Reply> UaiPlayer::Start(const GameSetup& setup) {
  SUMITO_ASSIGN_OR_RETURN(std::unique_ptr<GuardedProcess> process, GuardedProcess::Start(program_));
  conversation_ = std::make_unique<Conversation>(name_, std::move(process));
  conversation_->Attach(setup.abort, setup.log);
  declared_.clear();
  dialect_ = Dialect::kUai;
  if (Reply reply = Exchange("uai\n", "uaiok"); reply.fault != v1::NORMAL) return reply;
  const absl::StatusOr<std::string> options = OptionLines(setup);
  if (!options.ok()) {
    conversation_.reset();
    return Within("the engine " + Quote(name_), options.status());
  }
  if (Reply reply = Exchange(*options + "isready\n", "readyok"); reply.fault != v1::NORMAL)
    return reply;
  return StartGame();
}

Reply UaiPlayer::StartGame() {
  return Exchange(dialect_ == Dialect::kUci ? "ucinewgame\nisready\n" : "uainewgame\nisready\n",
                  "readyok");
}

absl::StatusOr<std::string> UaiPlayer::OptionLines(const GameSetup& setup) const {
  Settings settings;
  const auto offer = [&](std::string_view name, std::string_view value) {
    if (FindOption(declared_, name) != nullptr) AddSetting(settings, name, value);
  };
  if (dialect_ == Dialect::kUci) {
    const DeclaredOption* variants = FindOption(declared_, "UCI_Variant");
    if (variants == nullptr || std::ranges::count(variants->choices, "ataxx") == 0)
      return BadInput("it speaks UCI and not UAI, and has no UCI_Variant 'ataxx'");
    if (setup.variant.Describe() != "ataxx")
      return BadInput("it speaks UCI, through which it plays ataxx but not {}",
                      setup.variant.Describe());
    offer("UCI_Variant", "ataxx");
  }
  offer("UAI_Variant", setup.variant.rules->name());
  offer("UAI_Blocked", BlockedRuleName(setup.variant.blocked_rule));
  offer("UAI_MaxPlies", std::to_string(setup.variant.max_plies));
  if (const DeclaredOption* lines = FindOption(declared_, "MultiPV");
      lines != nullptr && setup.lines > 1)
    offer(lines->name, fmt::format("{}", std::min<double>(lines->max.value_or(kMaxMoves),
                                                          static_cast<double>(setup.lines))));
  settings.MergeFrom(engine_.options());
  settings.MergeFrom(setup.overrides);
  std::string lines;
  for (const v1::Setting& setting : settings) {
    SUMITO_ASSIGN_OR_RETURN(const std::string line, FormatSetOption(declared_, setting));
    lines += line;
  }
  return lines;
}

Reply UaiPlayer::Exchange(std::string_view request, std::string_view answer) {
  conversation_->Ask(request, timeout_);
  while (const auto text = conversation_->Hear()) {
    const ProtocolLine line(*text);
    if (line[0] == answer) return {};
    if (answer == "uaiok" && text->starts_with("Unknown command") && line[2].find("uai") <= 1) {
      dialect_ = Dialect::kUci;
      return Exchange("uci\n", "uciok");
    }
    if (line[0] == "id" && line[1] == "name") id_name_ = line.Text(2);
    if (auto option = ParseOptionLine(line); option && declared_.size() < 10'000)
      declared_.push_back(*std::move(option));
  }
  return Forfeit(conversation_->fault(),
                 fmt::format("{} before '{}'", conversation_->fault_text(), answer));
}

Reply UaiPlayer::Choose(const Turn& turn) {
  const int64_t allowed_ms = turn.own.movetime_ms + turn.own.clock_ms;
  conversation_->Ask(
      FormatRequest(turn, dialect_),
      allowed_ms > 0 ? std::chrono::milliseconds(allowed_ms + turn.margin_ms) : timeout_,
      /*timed=*/allowed_ms > 0);
  Reply reply;
  while (const auto text = conversation_->Hear()) {
    const ProtocolLine line(*text);
    NoteInfo(line, reply);
    if (turn.wanted != nullptr) NoteInfoLine(line, turn.state, dialect_, reply.lines);
    if (line[0] != "bestmove") continue;
    const absl::StatusOr<Move> move = ParseBestMove(line, turn.state, dialect_);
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
