#include "core/records/pgn_writer.h"

#include <algorithm>

#include "core/records/transcript.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

constexpr size_t kPgnLineWidth = 79;

void AppendTag(std::string& out, std::string_view name, std::string_view value) {
  out.append("[").append(name).append(" \"");
  for (const char c : value) {
    if (c == '"' || c == '\\') out += '\\';
    out += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  out += "\"]\n";
}

// The moves and comments of a game, in lines.
class MoveText {
 public:
  explicit MoveText(std::string& out) : out_(out), line_start_(out.size()) {}

  void Add(std::string_view word) {
    if (out_.size() > line_start_) {
      const bool wrap = out_.size() - line_start_ + word.size() >= kPgnLineWidth;
      out_ += wrap ? '\n' : ' ';
      if (wrap) line_start_ = out_.size();
    }
    // A reader takes a line that starts with one of these for a tag or an escape.
    if (out_.size() == line_start_ && (word[0] == '[' || word[0] == '%')) out_ += ' ';
    out_ += word;
  }

  void AddComment(std::string text) {
    for (char& c : text) {
      if (c == '}' || c == '{' || static_cast<unsigned char>(c) < ' ') c = ' ';
    }
    text = "{" + text + "}";
    if (text.size() < kPgnLineWidth) return Add(text);
    // Spread over lines, text such as [Event "x"] could pass for the start of the next game.
    std::ranges::replace(text, '"', '\'');
    for (std::string_view word : Words(text)) {
      while (!word.empty()) {
        size_t size = std::min(word.size(), kPgnLineWidth - 1);
        while (size > 1 && size < word.size() && (word[size] & 0xc0) == 0x80) --size;
        Add(word.substr(0, size));
        word.remove_prefix(size);
      }
    }
  }

 private:
  std::string& out_;
  size_t line_start_;
};

void AppendPlayers(std::string& out, int sides, const PgnDetails& details, const PgnStyle& style) {
  const auto player = [&](size_t side) {
    return side < details.players.size() ? details.players[side] : "?";
  };
  AppendTag(out, style.chess_colors ? "White" : "Black", player(0));
  AppendTag(out, style.chess_colors ? "Black" : "White", player(1));
  AppendTag(out, "Result", ResultText(details.winners));
  std::vector<std::string> winners;
  for (int side = 0; side < sides; ++side) {
    const std::string letter(1, static_cast<char>('A' + side));
    if (sides > 2) AppendTag(out, "Side" + letter, player(side));
    if ((details.winners >> side & 1) != 0) winners.push_back(letter);
  }
  if (sides > 2) AppendTag(out, "WinningSides", Join(winners, " "));
  if (winners.size() == 1) AppendTag(out, "Winner", player(First(details.winners)));
}

}  // namespace

std::string FormatPgn(const GameState& game, const PgnDetails& details, const PgnStyle& style) {
  const Rules& rules = game.rules();
  std::string out;
  AppendTag(out, "Event", details.event);
  AppendTag(out, "Site", details.site);
  AppendTag(out, "Date", details.date);
  AppendTag(out, "Round", details.round);
  AppendPlayers(out, rules.info().sides, details, style);
  AppendTag(out, "Variant", rules.name());
  AppendTag(out, "FEN", rules.FormatPosition(game.start()));
  AppendTag(out, "FinalFEN", rules.FormatPosition(game.position()));
  if (style.chess_colors) AppendTag(out, "FirstPlayer", "White");
  if (rules.info().has_notations) AppendTag(out, "Notation", NotationName(style.notation));
  if (game.start().blocked_rule != BlockedRule::kPass)
    AppendTag(out, "Blocked", BlockedRuleName(game.start().blocked_rule));
  AppendTag(out, "PlyCount", std::to_string(game.moves().size()));
  for (const auto& [name, value] : details.tags) AppendTag(out, name, value);
  out += '\n';

  const auto variations = [&](size_t ply) {
    return ply < details.variations.size() ? details.variations[ply] : std::string_view();
  };
  MoveText text(out);
  Position position = game.start();
  for (size_t ply = 0; ply < game.moves().size(); ++ply) {
    if (position.seat == 0 || ply == 0 || !variations(ply - 1).empty())
      text.Add(fmt::format("{}{}", position.move_number, position.seat == 0 ? "." : "..."));
    text.Add(rules.FormatMove(game.moves()[ply], style.notation));
    if (ply < details.comments.size() && !details.comments[ply].empty())
      text.AddComment(details.comments[ply]);
    for (const std::string_view word : Words(variations(ply))) text.Add(word);
    rules.Play(position, game.moves()[ply]);
  }
  if (!details.last_comment.empty()) text.AddComment(details.last_comment);
  text.Add(ResultText(details.winners));
  return out + "\n\n";
}

}  // namespace sumito
