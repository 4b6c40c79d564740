#include <algorithm>
#include <array>

#include "cli/commands/commands.h"
#include "cli/output/table.h"
#include "core/files/files.h"

namespace sumito {
namespace {

// The tags that FormatPgn() writes from the game itself, or that would contradict those.
constexpr auto kRewrittenTags = std::to_array<std::string_view>(
    {"black", "blocked", "date", "event", "fen", "finalfen", "firstplayer", "notation", "plycount",
     "position", "result", "round", "setup", "site", "variant", "white", "winner", "winningsides"});

PgnDetails DetailsOf(const GameText& text, const GameState& played) {
  const auto tag = [&](std::string_view name) {
    return std::string(text.Tag(name).empty() ? "?" : text.Tag(name));
  };
  PgnDetails details = {.event = tag("Event"),
                        .date = tag("Date"),
                        .round = tag("Round"),
                        .players = {tag("Black"), tag("White")},
                        .winners = RecordedWinners(text, played),
                        .site = tag("Site")};
  // The first player is written as Black, and tags such as WhiteElo follow their players.
  const bool swapped = WhiteMovesFirst(text);
  if (swapped) std::swap(details.players[0], details.players[1]);
  const int sides = played.rules().info().sides;
  for (size_t i = 0; i < text.tag_count(); ++i) {
    std::string name(text.tag(i).first);
    const std::string lower = Lower(name);
    if (sides > 2 && lower.size() == 5 && lower.starts_with("side") && lower[4] >= 'a' &&
        lower[4] < 'a' + sides) {
      details.players.resize(sides, "?");
      details.players[lower[4] - 'a'] = text.tag(i).second;
    } else if (std::ranges::count(kRewrittenTags, lower) == 0) {
      if (swapped && (lower.starts_with("white") || lower.starts_with("black")))
        name.replace(0, 5, lower[0] == 'w' ? "Black" : "White");
      details.tags.emplace_back(name, text.tag(i).second);
    }
  }
  // A Winner tag is trusted before the colours, which programs use differently.
  const std::string_view winner = text.Tag("Winner");
  if (sides == 2 && Count(details.winners) == 1 &&
      winner != details.players[First(details.winners)] &&
      winner == details.players[First(details.winners) ^ 1]) {
    std::swap(details.players[0], details.players[1]);
  }
  return details;
}

struct ReplayCommand {
  GlobalOptions& global;
  GameOptions game;
  std::string path;
  bool boards = false;
  std::string pgn;
  PgnStyle style;
  Json games = Json::array();
  Json errors = Json::array();

  CommandResult Run() {
    SUMITO_ASSIGN_OR_RETURN(const RecordDefaults defaults, game.ToRecordDefaults());
    std::vector<std::string> titles;
    SUMITO_ASSIGN_OR_RETURN(PgnReader reader, PgnReader::Open(path, titles));
    for (const std::string& title : titles) Note(title);
    SUMITO_ASSIGN_OR_RETURN(AtomicFile converted,
                            AtomicFile::Create(pgn.empty() ? "/dev/null" : pgn));
    size_t number = 0;
    for (GameText text; reader.Next(text);) {
      const std::string where = fmt::format("{}:{}: game {}", path, text.line(), ++number);
      const absl::StatusOr<GameState> played = ReplayText(text, defaults);
      if (played.ok()) {
        converted.Write(Report(number, where, text, *played));
      } else {
        Note(MessageOf(Within(where, played.status())));
        errors.push_back(
            {{"game", number}, {"line", text.line()}, {"error", MessageOf(played.status())}});
      }
    }
    SUMITO_RETURN_IF_ERROR(reader.status());
    if (number == 0) return BadInput("{}: found no games", path);
    SUMITO_RETURN_IF_ERROR(converted.Commit());
    if (global.json) PrintJson({{"games", games}, {"errors", errors}});
    return errors.empty()
               ? CommandResult(kExitOk)
               : BadInput("{} of the {} games in {} have errors", errors.size(), number, path);
  }

  // Returns the game as PGN, if that is wanted. Where the moves do not end it, the record's result
  // stands.
  std::string Report(size_t number, const std::string& where, const GameText& text,
                     const GameState& played) {
    const Rules& rules = played.rules();
    const Winners winners = rules.Judge(played.position());
    const std::string_view recorded = text.Result().empty() ? "*" : text.Result();
    const std::string_view result = winners != 0 ? ResultText(winners) : recorded;
    if (recorded != "*" && recorded != result)
      Note(fmt::format("{}: the record says {}, but the final position is {}", where, recorded,
                       result));
    const std::string fen = rules.FormatPosition(played.position());
    if (global.json) {
      games.push_back({{"number", number},
                       {"game", rules.name()},
                       {"plies", played.moves().size()},
                       {"fen", fen},
                       {"result", result}});
    } else {
      if (boards) DrawBoards(played);
      fmt::print("Game {}: {} plies, {}, {}\n", number, played.moves().size(), result, fen);
    }
    return pgn.empty() ? "" : FormatPgn(played, DetailsOf(text, played), style);
  }

  void DrawBoards(const GameState& played) const {
    const Rules& rules = played.rules();
    Position position = played.start();
    fmt::print("{}\n", rules.grid().Draw(rules.MarksOf(position)));
    for (const Move move : played.moves()) {
      fmt::print("{}{} {}\n", position.move_number, position.seat == 0 ? "." : "...",
                 rules.FormatMove(move, game.notation));
      rules.Play(position, move);
      fmt::print("{}\n", rules.grid().Draw(rules.MarksOf(position)));
    }
  }
};

}  // namespace

void AddReplayCommand(const Command& root, GlobalOptions& global) {
  const Command command = root.Subcommand("replay", "Check every move of recorded games",
                                          "sumito replay games.pgn --boards");
  const std::shared_ptr<ReplayCommand> replay(new ReplayCommand{global});
  command.Text("FILE", "PGN, APGN, or moves with one game to a line", replay->path).Required();
  command.Flag("--boards", "Draw the board after each move", replay->boards);
  command.Text("--pgn FILE", "Write the games that are legal", replay->pgn);
  command.Choice("--to-notation", {"abapro", "nacre", "playstrategy"},
                 "The notation of that file (default abapro)",
                 [replay](int choice) { replay->style.notation = static_cast<Notation>(choice); });
  global.AddJson(command);
  command.Group("For records that do not say, or whose Variant tag is wrong");
  replay->game.AddTo(command);
  replay->game.AddNotation(command);
  command.OnRun([replay] { return replay->Run(); });
}

}  // namespace sumito
