#include "cli/commands/commands.h"
#include "cli/output/table.h"
#include "core/files/files.h"

namespace sumito {
namespace {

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
    SUMITO_ASSIGN_OR_RETURN(LineReader lines, LineReader::Open(path));
    SUMITO_ASSIGN_OR_RETURN(AtomicFile converted,
                            AtomicFile::Create(pgn.empty() ? "/dev/null" : pgn));
    PgnReader reader(std::move(lines));
    size_t number = 0;
    for (GameText text; reader.Next(text);) {
      if (number == 0 && text.IsTitle()) {
        Note(fmt::format("{}:{}: skipped a title", path, text.line()));
        continue;
      }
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
    if (pgn.empty()) return "";
    const auto tag = [&](std::string_view name) {
      return text.Tag(name).empty() ? "?" : ToUtf8(text.Tag(name));
    };
    PgnDetails details = {.event = tag("Event"),
                          .date = tag("Date"),
                          .round = tag("Round"),
                          .players = {tag("Black"), tag("White")},
                          .winners = winners};
    if (EqualsIgnoreCase(text.Tag("FirstPlayer"), "white"))
      std::swap(details.players[0], details.players[1]);
    for (Winners claimed = 1; winners == 0 && claimed <= AllSides(2); ++claimed) {
      if (ResultText(claimed) == recorded) details.winners = claimed;
    }
    return FormatPgn(played, details, style);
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
  command.Text("FILE", "PGN, or moves with one game to a line", replay->path).Required();
  command.Flag("--boards", "Draw the board after each move", replay->boards);
  command.Text("--pgn FILE", "Write the games that are legal", replay->pgn);
  command.Choice("--to-notation", {"abapro", "nacre", "playstrategy"},
                 "The notation of that file (default abapro)",
                 [replay](int choice) { replay->style.notation = static_cast<Notation>(choice); });
  global.AddJson(command);
  command.Group("For records that do not say");
  replay->game.AddTo(command);
  replay->game.AddNotation(command);
  command.OnRun([replay] { return replay->Run(); });
}

}  // namespace sumito
