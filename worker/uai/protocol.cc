#include "worker/uai/protocol.h"

#include <algorithm>

#include "core/records/move_line.h"

namespace sumito {
namespace {

std::string AsFairyPosition(std::string text) {
  const size_t side = text.find(' ') + 1;
  for (char& c : std::span(text).first(side)) {
    if (const size_t i = std::string_view("xo-").find(c); i != std::string_view::npos) c = "Pp*"[i];
  }
  return text.replace(side, 1, text[side] == 'x' ? "w - -" : "b - -");
}

std::optional<int16_t> ParseExactScore(const ProtocolLine& line) {
  if (line[0] != "info") return std::nullopt;
  const size_t end = line.Find({"string"});
  const size_t at = line.Find({"score"});
  if (at >= end || line.Find({"lowerbound", "upperbound"}) < end) return std::nullopt;
  const bool mate = line[at + 1] == "mate";
  const std::optional<double> value =
      ParseNumber<double>(line[at + (mate || line[at + 1] == "cp" ? 2 : 1)]);
  if (!value) return std::nullopt;
  if (!mate)
    return static_cast<int16_t>(std::clamp<double>(*value, -kMaxEvaluation, kMaxEvaluation));
  const int moves = static_cast<int>(std::clamp<double>(*value, -1000, 1000));
  return static_cast<int16_t>(moves > 0 ? kWinScore - (2 * moves - 1) : -kWinScore - 2 * moves);
}

absl::StatusOr<Move> ParseEngineMove(std::string_view move, const Rules& rules,
                                     const Position& position, Dialect dialect) {
  // Fairy-Stockfish passes by moving any one of its stones to where it stands.
  const bool pass =
      dialect == Dialect::kUci && move.size() == 4 && move.substr(0, 2) == move.substr(2);
  return rules.ParseMove(position, pass ? "0000" : move);
}

std::string FormatGo(const Turn& turn, Dialect dialect) {
  const SearchLimits& own = turn.own;
  if (own.nodes > 0) return fmt::format("go nodes {}", own.nodes);
  if (own.depth > 0) return fmt::format("go depth {}", own.depth);
  if (own.movetime_ms > 0) return fmt::format("go movetime {}", own.movetime_ms);
  const SearchLimits& other = turn.other.clock_ms > 0 ? turn.other : own;
  const bool is_black = turn.state.side() == (dialect == Dialect::kUci ? 1 : 0);
  const SearchLimits& black = is_black ? own : other;
  const SearchLimits& white = is_black ? other : own;
  std::string text = fmt::format("go btime {} wtime {} binc {} winc {}", black.clock_ms,
                                 white.clock_ms, black.increment_ms, white.increment_ms);
  if (turn.moves_to_go > 0) text += fmt::format(" movestogo {}", turn.moves_to_go);
  return text;
}

}  // namespace

size_t ProtocolLine::Find(std::initializer_list<std::string_view> keywords, size_t from) const {
  const auto rest = std::span(words_).subspan(std::min(from, size()));
  return size() - (rest.end() - std::ranges::find_first_of(rest, keywords));
}

std::string ProtocolLine::Text(size_t begin, size_t end) const {
  std::string text;
  for (size_t i = begin; i < std::min(end, size()); ++i)
    text.append(i > begin ? " " : "").append(words_[i]);
  return text;
}

std::optional<DeclaredOption> ParseOptionLine(const ProtocolLine& line) {
  if (line.size() < 3 || line[0] != "option" || line[1] != "name") return std::nullopt;
  size_t at = line.Find({"type"}, 3);
  DeclaredOption option = {.name = line.Text(2, at), .type = std::string(line[at + 1])};
  // A value has at least one word, which may look like a keyword, and runs to the next keyword.
  for (size_t next = 0; at < line.size(); at = next) {
    const bool empty_default =
        line[at] == "default" && (line[at + 1] == "var" || line[at + 1] == "min");
    next = line.Find({"default", "min", "max", "var"}, at + (empty_default ? 1 : 2));
    if (line[at] == "default") option.default_value = line.Text(at + 1, next);
    if (line[at] == "min") option.min = ParseNumber<double>(line[at + 1]);
    if (line[at] == "max") option.max = ParseNumber<double>(line[at + 1]);
    if (line[at] == "var") option.choices.push_back(line.Text(at + 1, next));
  }
  return option;
}

const DeclaredOption* FindOption(std::span<const DeclaredOption> declared, std::string_view name) {
  const auto found =
      std::ranges::find_if(declared, [&](const auto& o) { return EqualsIgnoreCase(o.name, name); });
  return found == declared.end() ? nullptr : &*found;
}

absl::StatusOr<std::string> FormatSetOption(std::span<const DeclaredOption> declared,
                                            const v1::Setting& setting) {
  const std::string& name = setting.name();
  std::string_view value = setting.value();
  if (setting.forced()) return fmt::format("setoption name {} value {}\n", name, value);
  const DeclaredOption* option = FindOption(declared, name);
  if (option == nullptr) {
    std::vector<std::string> names;
    for (const DeclaredOption& other : declared) names.push_back(Quote(other.name));
    return BadInput(
        "it does not declare the option {}; it has {}. force.NAME=VALUE sends one anyway",
        Quote(name), names.empty() ? "none" : Join(names, ", "));
  }
  if (option->type == "spin") {
    const std::optional<double> number = ParseNumber<double>(value);
    if (!number || *number < option->min.value_or(*number) ||
        *number > option->max.value_or(*number)) {
      return BadInput("its option {} takes a number from {} to {}, not {}", Quote(option->name),
                      option->min.value_or(-INFINITY), option->max.value_or(INFINITY),
                      Quote(value));
    }
  }
  if (option->type == "combo" && !option->choices.empty()) {
    const std::string wanted = ProtocolLine(value).Text(0);
    const auto choice = std::ranges::find_if(
        option->choices, [&](const std::string& text) { return EqualsIgnoreCase(text, wanted); });
    if (choice == option->choices.end()) {
      return BadInput("its option {} takes one of {}, not {}", Quote(option->name),
                      Quote(Join(option->choices, ", "), 400), Quote(value));
    }
    value = *choice;
  }
  if (option->type == "button") return fmt::format("setoption name {}\n", option->name);
  return fmt::format("setoption name {} value {}\n", option->name, value);
}

std::optional<int16_t> ParseInfoScore(const ProtocolLine& line) {
  const size_t rank = line.Find({"multipv"});
  if (rank < line.Find({"string"}) && ParseNumber<int>(line[rank + 1]) > 1) return std::nullopt;
  return ParseExactScore(line);
}

void NoteInfoLine(const ProtocolLine& line, const GameState& state, Dialect dialect,
                  std::vector<SearchLine>& lines) {
  const std::optional<int16_t> score = ParseExactScore(line);
  if (!score) return;
  const size_t end = line.Find({"string"});
  SearchLine noted = {.score = *score};
  if (const size_t at = line.Find({"depth"}); at < end)
    noted.depth = ParseNumber<uint16_t>(line[at + 1]).value_or(0);
  Position position = state.position();
  for (size_t i = line.Find({"pv"}) + 1; i < end && noted.moves.size() < kMaxPly; ++i) {
    const absl::StatusOr<Move> move = ParseEngineMove(line[i], state.rules(), position, dialect);
    if (!move.ok()) break;
    state.rules().Play(position, noted.moves.emplace_back(*move));
  }
  if (noted.moves.empty()) return;
  std::erase_if(lines, [&](const SearchLine& old) { return old.moves[0] == noted.moves[0]; });
  lines.push_back(std::move(noted));
}

absl::StatusOr<Move> ParseBestMove(const ProtocolLine& line, const GameState& state,
                                   Dialect dialect) {
  return ParseEngineMove(line[1], state.rules(), state.position(), dialect);
}

std::string FormatRequest(const Turn& turn, Dialect dialect) {
  const Rules& rules = turn.state.rules();
  // An engine needs the moves only where repetition and the ply limit are rules.
  const bool with_moves = rules.info().can_repeat && !turn.state.moves().empty();
  const std::string fen =
      rules.FormatPosition(with_moves ? turn.state.start() : turn.state.position());
  std::string text = "position fen " + (dialect == Dialect::kUci ? AsFairyPosition(fen) : fen);
  if (with_moves) {
    text += " moves";
    for (const Move move : turn.state.moves())
      text.append(" ").append(rules.FormatMove(move, Notation::kAbaPro));
  }
  text.append("\n").append(FormatGo(turn, dialect));
  if (turn.wanted != nullptr && !turn.wanted->moves.empty())
    text.append(" searchmoves ").append(FormatLine(rules, turn.wanted->moves));
  return text += '\n';
}

}  // namespace sumito
