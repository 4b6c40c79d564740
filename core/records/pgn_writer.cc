#include "core/records/pgn_writer.h"

#include "core/records/transcript.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

constexpr size_t kPgnLineWidth = 100;

void AppendTag(std::string& out, std::string_view name, std::string_view value) {
  out.append("[").append(name).append(" \"");
  for (const char c : value) {
    if (c == '"' || c == '\\') out += '\\';
    out += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  out += "\"]\n";
}

std::string AsComment(std::string text) {
  for (char& c : text) {
    if (c == '}' || c == '{' || static_cast<unsigned char>(c) < ' ') c = ' ';
  }
  return "{" + text + "}";
}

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
  AppendTag(out, "Site", "Sumito");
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

  size_t line_start = out.size();
  const auto append = [&](std::string_view word) {
    if (out.size() > line_start) {
      const bool wrap = out.size() - line_start + word.size() >= kPgnLineWidth;
      out += wrap ? '\n' : ' ';
      if (wrap) line_start = out.size();
    }
    out += word;
  };
  Position position = game.start();
  for (size_t ply = 0; ply < game.moves().size(); ++ply) {
    if (position.seat == 0 || ply == 0)
      append(fmt::format("{}{}", position.move_number, position.seat == 0 ? "." : "..."));
    append(rules.FormatMove(game.moves()[ply], style.notation));
    if (ply < details.comments.size() && !details.comments[ply].empty())
      append(AsComment(details.comments[ply]));
    rules.Play(position, game.moves()[ply]);
  }
  if (!details.last_comment.empty()) append(AsComment(details.last_comment));
  append(ResultText(details.winners));
  return out + "\n\n";
}

}  // namespace sumito
