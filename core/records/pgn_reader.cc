#include "core/records/pgn_reader.h"

#include <algorithm>
#include <array>
#include <utility>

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

bool IsLikeAMove(std::string_view word) { return word.size() > 1 && IsDigit(word[1]); }

bool StartsARecord(std::string_view line) {
  if (std::string_view("[{;%").find(line[0]) != std::string_view::npos) return true;
  return std::ranges::any_of(Words(line), [](std::string_view word) {
    const std::string_view move = word.substr(word.rfind('.') + 1);
    return !AsResult(word).empty() || (IsLikeAMove(move) && !IsDigit(move[0])) || move == "0000";
  });
}

std::string_view TagName(std::string_view line, size_t open) {
  return Trim(line.substr(1, open - 1));
}

}  // namespace

const GameText::Piece* GameText::SearchTags(std::string_view name) const {
  for (const auto& [key, value] : tags_) {
    if (key.size == name.size() && (name.empty() || Lower(text_[key.begin]) == Lower(name[0])) &&
        (TextOf(key) == name || EqualsIgnoreCase(TextOf(key), name)))
      return &value;
  }
  return nullptr;
}

std::string_view GameText::Result() const {
  const std::string_view tagged = AsResult(Tag("Result"));
  return tagged.empty() ? terminator_ : tagged;
}

bool GameText::ResultsDisagree() const {
  if (terminator_.empty()) return false;
  const std::string_view result = Result();
  if (result == terminator_) return false;
  return (result != "*" && terminator_ != "*") || !Tag("Notation").empty();
}

bool GameText::IsTitle() const {
  return tags_.empty() && terminator_.empty() &&
         std::ranges::none_of(moves_, [&](Piece move) { return IsLikeAMove(TextOf(move)); });
}

GameText::Piece GameText::Keep(std::string_view text) {
  const Piece piece = {static_cast<uint32_t>(text_.size()), static_cast<uint32_t>(text.size())};
  text_ += text;
  return piece;
}

absl::StatusOr<PgnReader> PgnReader::Open(const std::string& path,
                                          std::vector<std::string>& notes) {
  SUMITO_ASSIGN_OR_RETURN(LineReader lines, LineReader::Open(path));
  lines.SkipTitles(StartsARecord, notes);
  return PgnReader(std::move(lines));
}

absl::Status PgnReader::TooLarge(const GameText& game) const {
  if (game.tags_.size() > kMaxTags)
    return BadInput("{}: the game has more than the limit of {} tags", lines_.Where(), kMaxTags);
  return BadInput("{}: the game is longer than the limit of {} MiB", lines_.Where(),
                  kMaxGameBytes >> 20);
}

bool PgnReader::Next(GameText& game) {
  game.source_.clear();
  game.source_offsets_.clear();
  const bool read = ReadGame(game);
  if (keeps_source_ && !game.tags_.empty() && !game.source_.ends_with("\n\n")) game.source_ += '\n';
  return read;
}

void PgnReader::NoteOffsets(std::string_view piece, std::string_view rest, GameText& game) const {
  const auto end = static_cast<uint32_t>(game.source_.size() - 1 - rest.size());
  std::vector<uint32_t>& offsets = game.source_offsets_;
  if (offsets.size() < 2 * game.moves_.size()) return void(offsets.insert(offsets.end(), 2, end));
  piece = Trim(piece.substr(0, piece.size() - rest.size()));
  const bool ends_remark = !piece.empty() && piece[0] != ';' &&
                           (piece.ends_with('}') || piece == ")" || piece[0] == '$');
  if (ends_remark && !offsets.empty() && !in_comment_ && variations_ == 0) offsets.back() = end;
}

bool PgnReader::ReadGame(GameText& game) {
  game.text_.clear();
  game.tags_.clear();
  game.tag_shapes_ = 0;
  game.moves_.clear();
  game.problem_.clear();
  game.terminator_ = {};
  game.line_ = 0;
  in_comment_ = false;
  variations_ = 0;
  bool past_tags = false;
  size_t bytes = 0;
  while (const auto next = lines_.Next()) {
    std::string_view line = *next;
    // A game that was cut off ends where the next one's tags begin, even inside a comment. One
    // with nothing but tags ends where a tag repeats.
    const bool tags = IsTagLine(line) && (!in_comment_ || line.ends_with("\"]"));
    const size_t open = tags ? line.find('"') : 0;
    if (tags && (past_tags || game.FindTag(TagName(line, open)) != nullptr)) {
      lines_.Unread();
      break;
    }
    bytes = (game.line_ == 0 ? 0 : bytes) + line.size() + 1;
    if (bytes > kMaxGameBytes || game.tags_.size() > kMaxTags) {
      status_ = TooLarge(game);
      return false;
    }
    if (keeps_source_ && !(line.empty() && game.source_.empty())) game.source_.append(line) += '\n';
    if (line.empty() || (!in_comment_ && (line[0] == '#' || line[0] == '%' || line[0] == ';')))
      continue;
    if (game.line_ == 0) game.line_ = lines_.line_number();
    if (tags) line = ReadTag(line, open, game);
    if (line.empty()) continue;
    while (tags && line.starts_with('[')) line = ReadTag(line, line.find('"'), game);
    past_tags = past_tags || !line.empty();
    while (!line.empty() && game.terminator_.empty()) {
      const std::string_view piece = std::exchange(line, ReadMoves(line, game));
      if (keeps_source_) NoteOffsets(piece, line, game);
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

std::string_view PgnReader::ReadTag(std::string_view line, size_t open, GameText& game) {
  // Nearly every tag fills its line and has nothing to unescape.
  if (line.ends_with("\"]") && open < line.size() - 2 &&
      line.find('"', open + 1) == line.size() - 2 &&
      line.find('\\', open) == std::string_view::npos) {
    const uint32_t begin = game.Keep(line).begin;
    const auto piece = [&](std::string_view part) {
      return GameText::Piece{static_cast<uint32_t>(begin + (part.data() - line.data())),
                             static_cast<uint32_t>(part.size())};
    };
    const std::string_view name = TagName(line, open);
    game.tag_shapes_ |= GameText::ShapeOf(name);
    game.tags_.emplace_back(piece(name),
                            piece(Trim(line.substr(open + 1, line.size() - open - 3))));
    return {};
  }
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
  const GameText::Piece name = game.Keep(TagName(line, open));
  game.tag_shapes_ |= GameText::ShapeOf(game.TextOf(name));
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
  return Trim(line.substr(line.find(']', close) + 1));
}

std::string_view PgnReader::ReadMoves(std::string_view line, GameText& game) {
  if (in_comment_) {
    const size_t close = line.find('}');
    in_comment_ = close == std::string_view::npos;
    return in_comment_ ? std::string_view() : line.substr(close + 1);
  }
  static constexpr auto kEndsWord = [] {
    std::array<bool, 256> ends{};
    for (const char c : std::string_view(" \t\n\v\f\r{();,")) ends[c] = true;
    return ends;
  }();
  const auto ends_word = [](char c) { return kEndsWord[static_cast<uint8_t>(c)]; };
  if (line[0] == ' ' && line.size() > 1) line.remove_prefix(1);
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
