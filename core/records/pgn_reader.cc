#include "core/records/pgn_reader.h"

#include <algorithm>

#include "core/text/strings.h"

namespace sumito {
namespace {

// The usual spelling of a result, or nothing if `word` is not one.
std::string_view AsResult(std::string_view word) {
  if (word == "1-0") return "1-0";
  if (word == "0-1") return "0-1";
  if (word == "1/2-1/2" || word == "1/2" || word == "0.5-0.5" || word == "½-½") return "1/2-1/2";
  return word == "*" ? "*" : "";
}

bool IsTagLine(std::string_view line) {
  return line.size() > 1 && line[0] == '[' && line[1] != '%';
}

}  // namespace

std::string_view GameText::Tag(std::string_view name) const {
  for (const auto& [key, value] : tags_) {
    if (key.size == name.size() && EqualsIgnoreCase(TextOf(key), name)) return TextOf(value);
  }
  return {};
}

std::string_view GameText::Result() const {
  const std::string_view tagged = AsResult(Tag("Result"));
  return tagged.empty() ? terminator_ : tagged;
}

bool GameText::IsTitle() const {
  const auto like_a_move = [&](Piece piece) {
    return TextOf(piece).size() > 1 && IsDigit(TextOf(piece)[1]);
  };
  return tags_.empty() && terminator_.empty() && std::ranges::none_of(moves_, like_a_move);
}

GameText::Piece GameText::Keep(std::string_view text) {
  const Piece piece = {static_cast<uint32_t>(text_.size()), static_cast<uint32_t>(text.size())};
  text_ += text;
  return piece;
}

bool PgnReader::Next(GameText& game) {
  game.text_.clear();
  game.tags_.clear();
  game.moves_.clear();
  game.problem_.clear();
  game.terminator_ = {};
  game.line_ = 0;
  in_comment_ = false;
  variations_ = 0;
  bool past_tags = false;
  while (const auto next = lines_.Next()) {
    std::string_view line = *next;
    if (line.empty() || (!in_comment_ && (line[0] == '#' || line[0] == '%' || line[0] == ';')))
      continue;
    // A game that was cut off ends where the next one's tags begin, even inside a comment.
    const bool tags = IsTagLine(line) && (!in_comment_ || line.ends_with("\"]"));
    if (tags && (past_tags || (line.starts_with("[Event ") && !game.Tag("Event").empty()))) {
      lines_.Unread();
      break;
    }
    if (game.line_ == 0) game.line_ = lines_.line_number();
    while (tags && line.starts_with('[')) line = Trim(ReadTag(line, game));
    past_tags = past_tags || !line.empty();
    while (!line.empty() && game.terminator_.empty()) line = ReadMoves(line, game);
    if (game.text_.size() > kMaxGameBytes) {
      status_ = BadInput("{}: the game is longer than the limit of {} MiB", lines_.Where(),
                         kMaxGameBytes >> 20);
      return false;
    }
    const std::string_view rest = Trim(line);
    if (!rest.empty() && rest[0] != '{' && rest[0] != ';') {
      game.problem_ = fmt::format("{} follows the result", Quote(rest, 30));
    }
    if (!game.terminator_.empty()) return true;
    if (game.tags_.empty() && !in_comment_ && variations_ == 0) {
      if (!game.moves_.empty()) return true;
      game.line_ = 0;  // Only a comment so far.
      past_tags = false;
    }
  }
  return game.line_ != 0 && lines_.status().ok();
}

std::string_view PgnReader::ReadTag(std::string_view line, GameText& game) {
  const size_t open = line.find('"');
  size_t close = open;
  // The value ends at a quote before the bracket: some programs do not escape the quotes inside it.
  while (close != std::string_view::npos) {
    close = line.find('"', close + 1);
    if (close == std::string_view::npos) break;
    const size_t slashes = close - 1 - line.find_last_not_of('\\', close - 1);
    const std::string_view after = Trim(line.substr(close + 1));
    if (after == "]" || (slashes % 2 == 0 && after.starts_with(']'))) break;
  }
  if (close == std::string_view::npos) {
    game.problem_ = fmt::format("the tag {} is malformed or cut off", Quote(line, 40));
    game.tags_.emplace_back();
    return {};
  }
  const GameText::Piece name = game.Keep(Trim(line.substr(1, open - 1)));
  std::string_view value = Trim(line.substr(open + 1, close - open - 1));
  GameText::Piece kept = game.Keep({});
  for (size_t slash = value.find('\\'); slash != std::string_view::npos && slash + 1 < value.size();
       slash = value.find('\\')) {
    const bool escape = value[slash + 1] == '"' || value[slash + 1] == '\\';
    game.text_.append(value.substr(0, slash + (escape ? 0 : 1))) += value[slash + 1];
    value.remove_prefix(slash + 2);
  }
  game.text_ += value;
  kept.size = static_cast<uint32_t>(game.text_.size()) - kept.begin;
  game.tags_.emplace_back(name, kept);
  return line.substr(line.find(']', close) + 1);
}

std::string_view PgnReader::ReadMoves(std::string_view line, GameText& game) {
  if (in_comment_) {
    const size_t close = line.find('}');
    in_comment_ = close == std::string_view::npos;
    return in_comment_ ? std::string_view() : line.substr(close + 1);
  }
  const auto ends_word = [](char c) {
    return IsSpace(c) || c == '{' || c == '(' || c == ')' || c == ';' || c == ',';
  };
  if (ends_word(line[0])) {
    in_comment_ = line[0] == '{';
    if (line[0] == '(') ++variations_;
    if (line[0] == ')' && variations_ > 0) --variations_;
    return line[0] == ';' ? std::string_view() : line.substr(1);
  }
  size_t size = 1;
  while (size < line.size() && !ends_word(line[size])) ++size;
  if (variations_ == 0) ReadWord(line.substr(0, size), game);
  return line.substr(size);
}

void PgnReader::ReadWord(std::string_view word, GameText& game) {
  game.terminator_ = AsResult(word);
  if (!game.terminator_.empty() || word[0] == '$') return;
  // A move number may run into its move, as in "12...g2".
  size_t digits = 0;
  while (digits < word.size() && IsDigit(word[digits])) ++digits;
  if (digits == word.size() && word != "0000") return;
  if (digits < word.size() && word[digits] == '.') {
    word.remove_prefix(std::min(word.size(), word.find_first_not_of('.', digits)));
  }
  while (word.ends_with('!') || word.ends_with('?')) word.remove_suffix(1);
  if (!word.empty()) game.moves_.push_back(game.Keep(word));
}

}  // namespace sumito
