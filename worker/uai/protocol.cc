#include "worker/uai/protocol.h"

#include <algorithm>

#include "core/text/strings.h"

namespace sumito {

std::optional<std::string_view> AfterCommand(std::string_view line, std::string_view command) {
  if (!line.starts_with(command) ||
      (line.size() > command.size() && !IsSpace(line[command.size()])))
    return std::nullopt;
  return Trim(line.substr(command.size()));
}

std::optional<DeclaredOption> ParseOptionLine(std::string_view line) {
  const std::vector<std::string_view> words = Words(line);
  if (words.size() < 3 || words[0] != "option" || words[1] != "name") return std::nullopt;
  DeclaredOption option;
  size_t i = 2;
  for (; i < words.size() && words[i] != "type"; ++i)
    option.name.append(i > 2 ? " " : "").append(words[i]);
  for (; i + 1 < words.size(); ++i) {
    if (words[i] == "type") option.type = words[i + 1];
    if (words[i] == "min") option.min = ParseNumber<double>(words[i + 1]);
    if (words[i] == "max") option.max = ParseNumber<double>(words[i + 1]);
    if (words[i] == "var") option.choices.emplace_back(words[i + 1]);
  }
  return option;
}

absl::StatusOr<std::string> FormatSetOption(std::span<const DeclaredOption> declared,
                                            std::string_view name, std::string_view value) {
  const auto option =
      std::ranges::find_if(declared, [&](const auto& o) { return EqualsIgnoreCase(o.name, name); });
  if (option == declared.end()) {
    std::vector<std::string> names;
    for (const DeclaredOption& other : declared) names.push_back(Quote(other.name));
    return BadInput("it does not declare the option {}; it has {}", Quote(name),
                    names.empty() ? "none" : Join(names, ", "));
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
  const std::vector<std::string_view> words = Words(value);
  const auto chosen = [&](const std::string& choice) {
    return !words.empty() && EqualsIgnoreCase(choice, words[0]);
  };
  if (option->type == "combo" && !option->choices.empty() &&
      std::ranges::none_of(option->choices, chosen)) {
    return BadInput("its option {} takes one of {}, not {}", Quote(option->name),
                    Quote(Join(option->choices, ", "), 400), Quote(value));
  }
  if (option->type == "button") return fmt::format("setoption name {}\n", option->name);
  return fmt::format("setoption name {} value {}\n", option->name, value);
}

std::optional<int16_t> ParseInfoScore(std::string_view line) {
  const size_t at = line.find(" score ");
  if (at == std::string_view::npos || line.find(" string ") < at) return std::nullopt;
  const std::vector<std::string_view> words = Words(line.substr(at, 64));
  const bool has_unit = words.size() > 2 && (words[1] == "cp" || words[1] == "mate");
  const std::optional<double> value =
      words.size() > 1 ? ParseNumber<double>(words[has_unit ? 2 : 1]) : std::nullopt;
  if (!value) return std::nullopt;
  if (words[1] != "mate")
    return static_cast<int16_t>(std::clamp<double>(*value, -kMaxEvaluation, kMaxEvaluation));
  const int moves = static_cast<int>(std::clamp<double>(*value, -1000, 1000));
  return static_cast<int16_t>(moves > 0 ? kWinScore - (2 * moves - 1) : -kWinScore - 2 * moves);
}

std::string FormatRequest(const Turn& turn) {
  const Rules& rules = turn.state.rules();
  // An engine needs the moves only where repetition and the ply limit are rules.
  const bool with_moves = rules.info().can_repeat && !turn.state.moves().empty();
  std::string text = "position fen " +
                     rules.FormatPosition(with_moves ? turn.state.start() : turn.state.position());
  if (with_moves) {
    text += " moves";
    for (const Move move : turn.state.moves())
      text.append(" ").append(rules.FormatMove(move, Notation::kAbaPro));
  }
  const SearchLimits& own = turn.own;
  if (own.nodes > 0) return text += fmt::format("\ngo nodes {}\n", own.nodes);
  if (own.depth > 0) return text += fmt::format("\ngo depth {}\n", own.depth);
  if (own.movetime_ms > 0) return text += fmt::format("\ngo movetime {}\n", own.movetime_ms);
  const SearchLimits& other = turn.other.clock_ms > 0 ? turn.other : own;
  const SearchLimits& black = turn.state.side() == 0 ? own : other;
  const SearchLimits& white = turn.state.side() == 0 ? other : own;
  return text += fmt::format("\ngo btime {} wtime {} binc {} winc {}\n", black.clock_ms,
                             white.clock_ms, black.increment_ms, white.increment_ms);
}

}  // namespace sumito
