#include <chrono>
#include <iostream>

#include "cli/commands/commands.h"
#include "cli/inputs/local_engines.h"
#include "cli/output/table.h"
#include "core/files/files.h"
#include "eval/records/limits.h"
#include "eval/storage/digest.h"
#include "worker/players/game_clock.h"

namespace sumito {
namespace {

constexpr const char* kPlayHelp = "Type a move, or: moves, hint, undo, resign, quit.";

// A person takes one side, and the engine all the others.
class TerminalGame {
 public:
  TerminalGame(const Variant& variant, const Position& start, Player& engine, Player& adviser,
               int person, Notation notation)
      : rules_(*variant.rules),
        engine_(engine),
        adviser_(adviser),
        person_(person),
        notation_(notation),
        history_{{variant.Start(start), {}}} {}

  void SetClocks(const v1::Limit& engine, const v1::Limit& person) {
    history_[0].clocks.fill({ToSearchLimits(engine), engine.period_moves()});
    history_[0].clocks[person_] = {ToSearchLimits(person), person.period_moves()};
  }

  void Run() {
    fmt::print("{}\n", kPlayHelp);
    while (winners_ == 0 && !state().over()) {
      const auto began = std::chrono::steady_clock::now();
      if (state().side() == person_) Draw();
      const size_t plies = history_.size();
      const std::optional<Move> move = state().side() == person_ ? AskPerson() : AskEngine();
      if (move)
        Play(*move,
             std::chrono::round<std::chrono::milliseconds>(std::chrono::steady_clock::now() - began)
                 .count());
      if (!move && winners_ == 0 && plies == history_.size()) return;
    }
    Draw();
    const int points = PointsOf(winners(), person_);
    const char* verdict = points == kGamePoints ? "You win" : "The game is drawn";
    fmt::print("{}{}.\n", points == 0 ? "You lose" : verdict,
               state().ending() > Ending::kRules
                   ? fmt::format(" ({})", TerminationName(TerminationOf(state().ending())))
                   : "");
  }

  const GameState& state() const { return history_.back().state; }
  Winners winners() const { return winners_ != 0 ? winners_ : state().winners(); }

 private:
  struct Moment {
    GameState state;
    std::array<GameClock, kMaxSeats> clocks;
  };

  void Forfeit(std::string_view reason) {
    fmt::print("{} {}.\n", state().side() == person_ ? "You" : "The engine", Printable(reason));
    winners_ = AllSides(rules_.info().sides) ^ 1 << state().side();
  }

  char LetterOf(int seat) const {
    Position one;
    one.pieces[seat] = Bit(0);
    return rules_.MarksOf(one)[0];
  }

  void Draw() const {
    fmt::print("\n{}", rules_.grid().Draw(rules_.MarksOf(state().position())));
    for (int side = 0; side < rules_.info().sides; ++side) {
      const int64_t clock_ms = history_.back().clocks[side].limits().clock_ms;
      fmt::print("{} ({}): {} {}{}   ", LetterOf(side), side == person_ ? "you" : "engine",
                 rules_.Material(state().position(), side), rules_.info().material_name,
                 clock_ms > 0 ? ", " + FormatSeconds(static_cast<double>(clock_ms) / 1000) : "");
    }
    fmt::print("\n");
  }

  void Play(Move move, int64_t spent_ms) {
    Moment next = history_.back();
    GameClock& clock = next.clocks[state().side()];
    if (const int64_t left_ms = clock.limits().clock_ms; left_ms > 0 && spent_ms >= left_ms)
      return Forfeit("ran out of time");
    clock.ChargeMove(spent_ms);
    next.state.Play(move);
    history_.push_back(std::move(next));
  }

  std::optional<Move> AskEngine() {
    const auto& clocks = history_.back().clocks;
    const GameClock& own = clocks[state().side()];
    const Reply reply = engine_.Choose(
        {state(), own.limits(), clocks[person_].limits(), /*margin_ms=*/1000, own.moves_to_go()});
    if (reply.fault != v1::NORMAL) {
      Forfeit(reply.reason);
      return std::nullopt;
    }
    fmt::print("{} plays {}\n", LetterOf(state().position().seat),
               rules_.FormatMove(reply.move, notation_));
    return reply.move;
  }

  // Nothing after an undo, a resignation, or the end of the input.
  std::optional<Move> AskPerson() {
    for (std::string line; Prompt(line);) {
      const std::string word = Lower(Trim(line));
      if (word == "resign") Forfeit("resigned");
      if (word == "quit" || word == "resign" || (word == "undo" && Undo())) break;
      if (word == "hint" || word == "moves") {
        Advise(word == "hint");
      } else if (const absl::StatusOr<Move> move =
                     rules_.ParseMove(state().position(), word, notation_);
                 move.ok()) {
        return *move;
      } else if (word != "undo") {
        fmt::print("{}{}\n", word.empty() || word == "help" ? "" : MessageOf(move.status()) + ". ",
                   kPlayHelp);
      }
    }
    return std::nullopt;
  }

  bool Prompt(std::string& line) const {
    fmt::print("{} to move> ", LetterOf(state().position().seat));
    std::fflush(stdout);
    return static_cast<bool>(std::getline(std::cin, line));
  }

  void Advise(bool best_only) {
    const SearchLimits limits = {.nodes = 500'000};
    std::vector<std::string> moves;
    for (const Move move : rules_.LegalMoves(state().position()))
      moves.push_back(rules_.FormatMove(move, notation_));
    std::ranges::sort(moves);
    fmt::print("{}\n", best_only ? "Hint: " + rules_.FormatMove(
                                                  adviser_.Choose({state(), limits, limits}).move,
                                                  notation_)
                                 : Join(moves, " "));
  }

  // Goes back to the person's last turn.
  bool Undo() {
    for (size_t size = history_.size() - 1; size > 0; --size) {
      if (history_[size - 1].state.side() != person_) continue;
      history_.erase(history_.begin() + static_cast<ptrdiff_t>(size), history_.end());
      return true;
    }
    fmt::print("There is nothing to undo.\n");
    return false;
  }

  const Rules& rules_;
  Player& engine_;
  Player& adviser_;
  int person_;
  Notation notation_;
  std::vector<Moment> history_;
  Winners winners_ = 0;
};

struct PlayCommand {
  GlobalOptions& global;
  GameOptions game;
  std::string engine = "default";
  v1::Limit limit;
  uint8_t side = 1;
  std::string pgn;

  CommandResult Run() {
    SUMITO_ASSIGN_OR_RETURN(const auto local, LocalEngines::Open(global.data));
    local->InferGame(engine, game.rules);
    SUMITO_ASSIGN_OR_RETURN(const Variant variant, game.ToVariant());
    SUMITO_ASSIGN_OR_RETURN(const Position start, game.Start(variant));
    if (side < 1 || side > variant.sides())
      return BadInput("--side must be from 1 to {}", variant.sides());
    if (!pgn.empty()) SUMITO_RETURN_IF_ERROR(CheckWritable(pgn));
    if (!IsSet(limit)) limit.set_movetime_ms(500);
    std::array<std::unique_ptr<Player>, 2> players;  // The opponent, and who gives hints.
    std::array<v1::Engine, 2> engines;
    const Settings no_overrides;
    for (size_t i = 0; i < players.size(); ++i) {
      SUMITO_ASSIGN_OR_RETURN(engines[i],
                              local->Resolve(i == 0 ? engine : "default", *variant.rules));
      SUMITO_ASSIGN_OR_RETURN(players[i], local->MakePlayer(engines[i], *variant.rules));
      SUMITO_RETURN_IF_ERROR(
          players[i]->NewGame({variant, {}, UniqueNumber(), no_overrides, 60'000}).status());
    }
    TerminalGame played(variant, start, *players[0], *players[1], side - 1, game.notation);
    played.SetClocks(IsSet(engines[0].limit()) ? engines[0].limit() : limit, limit);
    played.Run();
    PgnDetails details = {.players = std::vector(variant.sides(), engines[0].name()),
                          .winners = played.winners()};
    details.players[side - 1] = "Player";
    if (!pgn.empty())
      SUMITO_RETURN_IF_ERROR(WriteBytes(pgn, FormatPgn(played.state(), details, {game.notation})));
    return kExitOk;
  }
};

}  // namespace

void AddPlayCommand(const Command& root, GlobalOptions& global) {
  const Command command =
      root.Subcommand("play", "Play against an engine in the terminal",
                      "sumito play --game abalone --layout belgian-daisy --tc 600+5");
  const std::shared_ptr<PlayCommand> play(new PlayCommand{global});
  command.Text("ENGINE", "Your opponent (default: default)", play->engine);
  command.Number("--side N", "Your side; 1 moves first (default 1)", play->side);
  command.Text("--pgn FILE", "Write the game", play->pgn);
  play->game.AddTo(command);
  play->game.AddNotation(command);
  AddLimitOptions(command, play->limit, "500 ms; only --tc binds you too");
  global.AddData(command);
  command.OnRun([play] { return play->Run(); });
}

}  // namespace sumito
