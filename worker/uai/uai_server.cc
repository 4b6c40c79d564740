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
  return SetPosition("startpos");
}

bool UaiServer::Handle(std::string_view line) {
  line = Trim(line);
  const std::string_view command = line.substr(0, line.find_first_of(" \t"));
  const std::string_view rest = Trim(line.substr(command.size()));
  if (command == "isready") Say("readyok\n");
  if (command == "isready" || command.empty()) return true;
  EndSearch(/*stop=*/command == "stop" || command == "quit");
  absl::Status status;
  if (command == "position") {
    status = SetPosition(rest);
  } else if (command == "go") {
    status = Go(rest);
  } else if (command == "uainewgame") {
    new_game_ = true;
  } else if (command == "uai") {
    Identify();
  } else if (command == "setoption") {
    status = SetOption(rest);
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
  for (const v1::Setting& setting : engine_.built_in().options()) {
    if (const auto option = FindSearchOption(setting.name()); option.ok()) {
      text += fmt::format("option name {} type spin default {} min {} max {}\n",
                          setting.name() == "hash" ? "Hash" : setting.name(), setting.value(),
                          (*option)->min, (*option)->max);
    }
  }
  Say(text + "uaiok\n");
}

absl::Status UaiServer::SetOption(std::string_view text) {
  const std::vector<std::string_view> words = Words(text);
  if (words.size() != 4 || words[0] != "name" || words[2] != "value")
    return BadInput("expected: setoption name N value V");
  const std::string name = Lower(words[1]);
  new_game_ = true;
  position_text_.clear();
  if (name == "uai_variant") {
    SUMITO_ASSIGN_OR_RETURN(const Rules* rules, FindGame(words[3]));
    return rules == variant_.rules ? absl::OkStatus() : LoadFor(*rules);
  }
  if (name == "uai_blocked") {
    SUMITO_ASSIGN_OR_RETURN(variant_.blocked_rule, ParseBlockedRule(words[3]));
  } else if (name == "uai_maxplies") {
    const std::optional<uint16_t> plies = ParseNumber<uint16_t>(words[3]);
    if (!plies) return BadInput("UAI_MaxPlies is {} but must be a whole number", Quote(words[3]));
    variant_.max_plies = *plies;
  } else if (name != "threads") {
    SearchOptions trial{};
    SUMITO_RETURN_IF_ERROR(SetSearchOption(trial, name, words[3]));
    overrides_.erase(std::remove_if(overrides_.begin(), overrides_.end(),
                                    [&](const auto& s) { return s.name() == name; }),
                     overrides_.end());
    AddSetting(overrides_, name, words[3]);
  }
  return absl::OkStatus();
}

absl::Status UaiServer::SetPosition(std::string_view text) {
  const size_t moves_at = std::min(text.find(" moves"), text.size());
  // The next position of a game usually extends the last, whose moves need not be read again.
  const bool extends =
      state_ && position_text_.size() > moves_at && text.starts_with(position_text_ + ' ');
  const std::string_view moves =
      text.substr(extends ? position_text_.size() : std::min(moves_at + 6, text.size()));
  std::optional<GameState> state = std::exchange(state_, std::nullopt);
  if (!extends || !state) {
    const std::string_view start = Trim(text.substr(0, moves_at));
    const std::string_view fen = AfterCommand(start, "fen").value_or("");
    if (fen.empty() && start != "startpos")
      return BadInput("expected: position startpos|fen F [moves ...]");
    SUMITO_ASSIGN_OR_RETURN(const Position position, variant_.Parse(fen));
    state = variant_.Start(position);
  }
  for (const std::string_view word : Words(moves)) {
    SUMITO_ASSIGN_OR_RETURN(const Move move, variant_.rules->ParseMove(state->position(), word));
    state->Play(move);
  }
  state_ = std::move(state);
  position_text_ = text;
  return absl::OkStatus();
}

SearchLimits UaiServer::ParseLimits(std::span<const std::string_view> words) const {
  SearchLimits limits;
  const bool black = state_ && state_->side() == 0;
  for (size_t i = 0; i + 1 < words.size(); ++i) {
    const int64_t value =
        std::clamp<int64_t>(ParseNumber<int64_t>(words[i + 1]).value_or(0), 0, 1'000'000'000'000);
    if (words[i] == "nodes") limits.nodes = std::max<int64_t>(1, value);
    if (words[i] == "depth")
      limits.depth = static_cast<int>(std::clamp<int64_t>(value, 1, kMaxPly));
    if (words[i] == "movetime") limits.movetime_ms = std::max<int64_t>(1, value);
    if (words[i] == (black ? "btime" : "wtime")) limits.clock_ms = std::max<int64_t>(1, value);
    if (words[i] == (black ? "binc" : "winc")) limits.increment_ms = value;
  }
  // The engine's own limit replaces the caller's, but never lets it lose on time.
  if (const v1::Limit& own = engine_.limit(); IsSet(own) && own.base_ms() == 0) {
    limits.nodes = own.nodes();
    limits.depth = static_cast<int>(own.depth());
    if (own.movetime_ms() > 0) limits.movetime_ms = own.movetime_ms();
  }
  return limits;
}

absl::Status UaiServer::Go(std::string_view text) {
  if (!state_) return BadInput("there is no valid position");
  if (state_->ending() == Ending::kRules) return BadInput("the game is over");
  const std::vector<std::string_view> words = Words(text);
  const SearchLimits limits = ParseLimits(words);
  endless_ = std::ranges::count(words, "infinite") > 0 ||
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
    Think(limits);
  } else {
    search_ = std::thread([this, limits] { Think(limits); });
  }
  return absl::OkStatus();
}

void UaiServer::Think(const SearchLimits& limits) {
  if (!state_) return;
  const Reply reply = player_->Choose({*state_, limits, limits});
  if (endless_) stop_.wait(false);
  Say("bestmove " + variant_.rules->FormatMove(reply.move, Notation::kAbaPro) + '\n');
}

void UaiServer::ReportDepth(const SearchResult& result, std::span<const Move> line) {
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - search_start_;
  const int plies = kWinScore - std::abs(result.score);
  const std::string score =
      IsDecisive(result.score)
          ? fmt::format("mate {}", result.score > 0 ? (plies + 1) / 2 : -(plies + 1) / 2)
          : fmt::format("cp {}", result.score);
  std::string text = fmt::format("info depth {} score {} nodes {} time {:.0f} nps {:.0f} pv",
                                 result.depth, score, result.nodes, spent.count() * 1000,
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
  const std::scoped_lock lock(output_mutex_);
  output_(lines);
}

}  // namespace sumito
