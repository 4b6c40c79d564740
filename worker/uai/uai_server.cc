#include "worker/uai/uai_server.h"

#include <algorithm>

#include "core/games/games.h"
#include "core/text/strings.h"
#include "eval/records/limits.h"
#include "eval/storage/digest.h"
#include "worker/uai/protocol.h"

namespace sumito {

absl::Status UaiServer::LoadFor(const Rules& rules) {
  SUMITO_ASSIGN_OR_RETURN(LoadedEngine loaded, load_(rules));
  if (!loaded.engine.has_built_in())
    return BadInput("{} is a UAI engine already", Quote(loaded.engine.name()));
  engine_ = std::move(loaded.engine);
  variant_.rules = &rules;
  auto player = std::make_unique<BuiltInPlayer>(engine_.built_in(), loaded.weights, level_);
  player->control().on_depth = [this](const SearchResult& result, std::span<const Move> line) {
    ReportDepth(result, line);
  };
  player_ = std::move(player);
  if (loaded.book != nullptr) player_ = WithBook(std::move(player_), loaded.book);
  new_game_ = true;
  position_text_.clear();
  return SetPosition(ProtocolLine("position startpos"));
}

bool UaiServer::Handle(std::string_view text) {
  const ProtocolLine line(text);
  const std::string_view command = line[0];
  if (command == "isready") Say("readyok\n");
  if (command == "isready" || command.empty()) return true;
  EndSearch(/*stop=*/command == "stop" || command == "quit");
  absl::Status status;
  if (command == "position") {
    status = SetPosition(line);
  } else if (command == "go") {
    status = Go(line);
  } else if (command == "uainewgame") {
    new_game_ = true;
  } else if (command == "uai") {
    Identify();
  } else if (command == "setoption") {
    status = SetOption(line);
  } else if (command != "stop" && command != "quit") {
    status = BadInput("unknown command {}", Quote(command));
  }
  if (!status.ok()) Say(fmt::format("info string error: {}\n", MessageOf(status)));
  if (!status.ok() && command == "go") Say("bestmove 0000\n");
  return command != "quit";
}

void UaiServer::Identify() {
  std::string text =
      fmt::format("id name Sumito {}\nid author the Sumito project\n", engine_.name());
  text += fmt::format("option name UAI_Variant type combo default {}", variant_.rules->name());
  for (const Rules* rules : AllGames()) text += fmt::format(" var {}", rules->name());
  text +=
      fmt::format("\noption name UAI_Blocked type combo default {} var pass var stop var fill\n",
                  BlockedRuleName(variant_.blocked_rule));
  text += fmt::format("option name UAI_MaxPlies type spin default {} min 0 max {}\n",
                      variant_.max_plies, kMaxGamePlies);
  text += "option name Threads type spin default 1 min 1 max 1\n";
  text += fmt::format("option name MultiPV type spin default 1 min 1 max {}\n", kMaxMoves);
  for (const v1::Setting& setting : engine_.built_in().options()) {
    if (const auto option = FindSearchOption(setting.name()); option.ok()) {
      text += fmt::format("option name {} type spin default {} min {} max {}\n",
                          setting.name() == "hash" ? "Hash" : setting.name(), setting.value(),
                          (*option)->min, (*option)->max);
    }
  }
  Say(text + "uaiok\n");
}

absl::Status UaiServer::SetOption(const ProtocolLine& line) {
  const size_t value_at = line.Find({"value"}, 3);
  if (line[1] != "name" || value_at + 1 >= line.size())
    return BadInput("expected: setoption name N value V");
  const std::string name = Lower(line.Text(2, value_at));
  const std::string value = line.Text(value_at + 1);
  new_game_ = true;
  position_text_.clear();
  if (name == "uai_variant") {
    SUMITO_ASSIGN_OR_RETURN(const Rules* rules, FindGame(value));
    return rules == variant_.rules ? absl::OkStatus() : LoadFor(*rules);
  }
  if (name == "uai_blocked") {
    SUMITO_ASSIGN_OR_RETURN(variant_.blocked_rule, ParseBlockedRule(value));
  } else if (name == "uai_maxplies") {
    const std::optional<uint16_t> plies = ParseNumber<uint16_t>(value);
    if (!plies) return BadInput("UAI_MaxPlies is {} but must be a whole number", Quote(value));
    variant_.max_plies = *plies;
  } else if (name == "multipv") {
    const int lines = ParseNumber<int>(value).value_or(0);
    if (lines < 1 || lines > kMaxMoves)
      return BadInput("MultiPV is {} but must be from 1 to {}", Quote(value), kMaxMoves);
    multipv_ = lines;
  } else if (name != "threads") {
    SearchOptions trial{};
    SUMITO_RETURN_IF_ERROR(SetSearchOption(trial, name, value));
    overrides_.erase(std::remove_if(overrides_.begin(), overrides_.end(),
                                    [&](const auto& s) { return s.name() == name; }),
                     overrides_.end());
    AddSetting(overrides_, name, value);
  }
  return absl::OkStatus();
}

absl::Status UaiServer::SetPosition(const ProtocolLine& line) {
  const size_t moves_at = line.Find({"moves"});
  std::string text = line.Text(0) + ' ';
  // The next position of a game usually extends the last, whose moves need not be read again.
  std::optional<GameState> state = std::exchange(state_, std::nullopt);
  if (!state || state->moves().empty() || position_text_.empty() ||
      !text.starts_with(position_text_)) {
    const std::string fen = line[1] == "fen" ? line.Text(2, moves_at) : "";
    if (fen.empty() && line.Text(1, moves_at) != "startpos")
      return BadInput("expected: position startpos|fen F [moves ...]");
    SUMITO_ASSIGN_OR_RETURN(const Position position, variant_.Parse(fen));
    state = variant_.Start(position);
  }
  for (size_t i = moves_at + 1 + state->moves().size(); i < line.size(); ++i) {
    SUMITO_ASSIGN_OR_RETURN(const Move move, variant_.rules->ParseMove(state->position(), line[i]));
    state->Play(move);
  }
  state_ = std::move(state);
  position_text_ = std::move(text);
  return absl::OkStatus();
}

SearchLimits UaiServer::ParseLimits(const ProtocolLine& line) const {
  SearchLimits limits;
  const bool black = state_ && state_->side() == 0;
  for (size_t i = 0; i + 1 < line.size(); ++i) {
    const int64_t value =
        std::clamp<int64_t>(ParseNumber<int64_t>(line[i + 1]).value_or(0), 0, 1'000'000'000'000);
    if (line[i] == "nodes") limits.nodes = std::max<int64_t>(1, value);
    if (line[i] == "depth") limits.depth = static_cast<int>(std::clamp<int64_t>(value, 1, kMaxPly));
    if (line[i] == "movetime") limits.movetime_ms = std::max<int64_t>(1, value);
    if (line[i] == (black ? "btime" : "wtime")) limits.clock_ms = std::max<int64_t>(1, value);
    if (line[i] == (black ? "binc" : "winc")) limits.increment_ms = value;
  }
  // The engine's own limit replaces the caller's, but never lets it lose on time.
  if (const v1::Limit& own = engine_.limit(); IsSet(own) && own.base_ms() == 0) {
    limits.nodes = own.nodes();
    limits.depth = static_cast<int>(own.depth());
    if (own.movetime_ms() > 0) limits.movetime_ms = own.movetime_ms();
  }
  return limits;
}

absl::Status UaiServer::ChooseLines(const ProtocolLine& line) {
  wanted_.reset();
  const size_t at = line.Find({"searchmoves"});
  if (!state_ || (multipv_ == 1 && at == line.size())) return absl::OkStatus();
  LineRequest wanted = {.count = multipv_};
  const size_t end = line.Find(
      {"nodes", "depth", "movetime", "btime", "wtime", "binc", "winc", "movestogo", "infinite"},
      at);
  for (size_t i = at + 1; i < end; ++i) {
    SUMITO_ASSIGN_OR_RETURN(const Move move,
                            variant_.rules->ParseMove(state_->position(), line[i]));
    if (std::ranges::count(wanted.moves, move) == 0) wanted.moves.push_back(move);
  }
  wanted.on_depth = [this](std::span<const SearchLine> lines, uint64_t nodes) {
    for (size_t i = 0; i < lines.size(); ++i)
      ReportDepth({kNoMove, lines[i].score, lines[i].depth, nodes}, lines[i].moves, i + 1);
  };
  wanted_ = std::move(wanted);
  return absl::OkStatus();
}

absl::Status UaiServer::Go(const ProtocolLine& line) {
  if (!state_) return BadInput("there is no valid position");
  if (state_->ending() == Ending::kRules) return BadInput("the game is over");
  SUMITO_RETURN_IF_ERROR(ChooseLines(line));
  const SearchLimits limits = ParseLimits(line);
  const uint32_t moves_to_go =
      ParseNumber<uint32_t>(line[line.Find({"movestogo"}) + 1]).value_or(0);
  endless_ = line.Find({"infinite"}) < line.size() ||
             limits.nodes + limits.depth + limits.movetime_ms + limits.clock_ms == 0;
  if (std::exchange(new_game_, false)) {
    SUMITO_RETURN_IF_ERROR(
        player_->NewGame({variant_, limits, UniqueNumber(), overrides_, 0, &stop_}).status());
  }
  stop_ = false;
  search_start_ = std::chrono::steady_clock::now();
  // Starting a thread would take longer than these searches do.
  const bool brief = engine_.built_in().kind() != v1::BuiltInEngine::SEARCH ||
                     (limits.nodes > 0 && limits.nodes <= 20'000) ||
                     (limits.depth > 0 && limits.depth <= 4);
  if (brief && !endless_) {
    Think(limits, moves_to_go);
  } else {
    search_ = std::thread([this, limits, moves_to_go] { Think(limits, moves_to_go); });
  }
  return absl::OkStatus();
}

void UaiServer::Think(const SearchLimits& limits, uint32_t moves_to_go) {
  if (!state_) return;
  const Reply reply = player_->Choose(
      {*state_, limits, limits, /*margin_ms=*/0, moves_to_go, wanted_ ? &*wanted_ : nullptr});
  if (endless_) stop_.wait(false);
  Say("bestmove " + variant_.rules->FormatMove(reply.move, Notation::kAbaPro) + '\n');
}

void UaiServer::ReportDepth(const SearchResult& result, std::span<const Move> line, size_t rank) {
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - search_start_;
  const int plies = kWinScore - std::abs(result.score);
  const std::string score =
      IsDecisive(result.score)
          ? fmt::format("mate {}", result.score > 0 ? (plies + 1) / 2 : -(plies + 1) / 2)
          : fmt::format("cp {}", result.score);
  std::string text = fmt::format("info depth {}{} score {} nodes {} time {:.0f} nps {:.0f} pv",
                                 result.depth, rank > 0 ? fmt::format(" multipv {}", rank) : "",
                                 score, result.nodes, spent.count() * 1000,
                                 static_cast<double>(result.nodes) / std::max(spent.count(), 1e-6));
  // With more than two sides, the rest of the line skips turns.
  for (const Move move :
       line.first(variant_.sides() > 2 ? std::min<size_t>(1, line.size()) : line.size())) {
    text += ' ' + variant_.rules->FormatMove(move, Notation::kAbaPro);
  }
  Say(text + '\n');
}

void UaiServer::EndSearch(bool stop) {
  if (!search_.joinable()) return;
  if (stop || endless_) {
    stop_ = true;
    stop_.notify_all();
  }
  search_.join();
}

void UaiServer::Say(std::string_view lines) {
  const MutexLock lock(output_mutex_);
  output_(lines);
}

}  // namespace sumito
