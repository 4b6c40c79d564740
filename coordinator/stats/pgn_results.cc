#include "coordinator/stats/pgn_results.h"

#include <array>
#include <optional>
#include <set>

#include "core/games/games.h"
#include "core/records/transcript.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

constexpr size_t kGamesAtOnce = 64;

// Whether the moves are Ataxx's or Abalone's. Chess games can start with a few moves that are also
// legal in Ataxx, so it takes a whole game, or a long stretch of one.
bool HasOurMoves(const GameText& game, const Rules* rules) {
  if (game.move_count() == 0 || !IsDigit(game.move(0).back())) return false;
  Position position = rules->DefaultStart();
  for (size_t ply = 0; ply < std::min<size_t>(game.move_count(), 12); ++ply) {
    const absl::StatusOr<Move> move = rules->ParseMove(position, game.move(ply));
    if (!move.ok()) return false;
    rules->Play(position, *move);
  }
  return true;
}

// Whether a record shows that it is of chess or its like, by a position or a piece's move.
bool IsChess(const GameText& game) {
  for (size_t ply = 0; ply < game.move_count(); ++ply) {
    if (std::string_view("KQRNO").find(game.move(ply)[0]) != std::string_view::npos) return true;
  }
  return game.Tag("FEN").find('K') != std::string_view::npos;
}

class ResultReader {
 public:
  ResultReader(FirstPlayer first_player, bool pool) : first_player_(first_player), pool_(pool) {}

  absl::Status Read(const std::string& path) {
    SUMITO_ASSIGN_OR_RETURN(PgnReader reader, PgnReader::Open(path, results_.notes));
    counts_ = {};
    ours_ = nullptr;
    last_fen_.clear();
    for (GameText game; reader.Next(game);) {
      Add(game);
      if (table_ != nullptr && table_->names().size() > kMaxRatedPlayers) {
        return BadInput("{}:{}: there are more than the limit of {} players", path, game.line(),
                        kMaxRatedPlayers);
      }
    }
    AddWaiting();
    SUMITO_RETURN_IF_ERROR(reader.status());
    constexpr std::array<std::string_view, kKinds> kNotes = {
        "read by their Winner tag",
        "read with 1-0 as a win for Black, the first player",
        "read with 1-0 as a win for White, the first player",
        "do not say who moved first, so 1-0 is read as a win for White, as in chess; if they are "
        "Ataxx or Abalone, these ratings are backwards: give --first-player black or white",
        "left out: unfinished or cut off",
        "left out: without two different named players",
        "left out: the Result tag and the result after the moves disagree",
        "left out: they have more than two sides",
        "with a result that contradicts the final position, rated as recorded"};
    std::string reasons;
    for (size_t kind = 0; kind < kKinds; ++kind) {
      if (counts_[kind] == 0) continue;
      const std::string where =
          kind >= kUnfinished ? fmt::format(" (the first is at line {})", first_lines_[kind]) : "";
      const std::string note = fmt::format("{} games {}{}", counts_[kind], kNotes[kind], where);
      results_.notes.push_back(fmt::format("{}: {}", path, note));
      if (kind == kUnsaid) results_.warnings.push_back(results_.notes.back());
      reasons.append("; ").append(note);
    }
    if (counts_[kByWinner] + counts_[kBlackFirst] + counts_[kWhiteFirst] == 0)
      return BadInput("{}: found no finished game with two named players{}", path, reasons);
    return absl::OkStatus();
  }

  PgnResults Finish() { return std::move(results_); }

 private:
  enum Kind : uint8_t {
    kByWinner,
    kBlackFirst,
    kWhiteFirst,
    kUnsaid,
    kUnfinished,
    kUnnamed,
    kDisagreeing,
    kManySides,
    kContradicted,
    kKinds
  };

  void Count(Kind kind, const GameText& game) {
    if (counts_[kind]++ == 0) first_lines_[kind] = game.line();
  }

  // A file's games are nearly always of one kind, so the last one's rules are tried first, and a
  // game with no moves and no position is taken to be like the one before it.
  const Rules* Identify(const GameText& game) {
    const std::string_view fen = game.Tag("FEN");
    const bool named = !game.Tag("Variant").empty();
    if (!fen.empty()) return named || fen != last_fen_ ? ours_ = IdentifyGame(game) : ours_;
    if (const Rules* rules = IdentifyGame(game)) return ours_ = rules;
    if (game.move_count() == 0) return named ? ours_ = nullptr : ours_;
    return ours_ != nullptr && HasOurMoves(game, ours_) ? ours_ : ours_ = IdentifyByMoves(game);
  }

  const Rules* IdentifyByMoves(const GameText& game) {
    if (foreign_first_moves_.contains(game.move(0))) return nullptr;
    bool could_start = false;
    for (const Rules* rules : AllGames()) {
      if (HasOurMoves(game, rules)) return rules;
      could_start = could_start || rules->ParseMove(rules->DefaultStart(), game.move(0)).ok();
    }
    if (!could_start && foreign_first_moves_.size() < 1000)
      foreign_first_moves_.emplace(game.move(0));
    return nullptr;
  }

  void Add(const GameText& game) {
    const Rules* rules = Identify(game);
    const bool said = rules != nullptr || !game.Tag("FirstPlayer").empty();
    bool black_first = said && !WhiteMovesFirst(game);
    if (first_player_ != FirstPlayer::kUnknown) black_first = first_player_ == FirstPlayer::kBlack;
    std::string_view first = game.Tag(black_first ? "Black" : "White");
    std::string_view second = game.Tag(black_first ? "White" : "Black");
    const std::string_view result = game.Result();
    const std::string_view winner = game.Tag("Winner");
    const bool by_winner = !winner.empty() && (winner == first || winner == second);
    const auto unnamed = [](std::string_view name) { return name.empty() || name == "?"; };
    if (unnamed(first) || unnamed(second) || first == second) return Count(kUnnamed, game);
    if (!by_winner && game.ResultsDisagree()) return Count(kDisagreeing, game);
    if (!by_winner && (result.empty() || result == "*")) return Count(kUnfinished, game);
    if (rules != nullptr && rules->info().sides > 2) return Count(kManySides, game);
    double score = result == "1/2-1/2" ? 0.5 : static_cast<double>(result == "1-0");
    if (by_winner && (result == "1-0" || result == "0-1") && (winner == first) != (score == 1))
      std::swap(first, second);
    if (by_winner) score = winner == first ? 1 : 0;
    const Kind by_colour = black_first ? kBlackFirst : kWhiteFirst;
    Count(by_winner ? kByWinner : by_colour, game);
    if (!by_winner && !said && first_player_ == FirstPlayer::kUnknown && !IsChess(game))
      Count(kUnsaid, game);
    if (rules != nullptr && Contradicts(game, *rules, score)) Count(kContradicted, game);
    Record(game, rules, first, second, score);
  }

  static bool Contradicts(const GameText& game, const Rules& rules, double score) {
    absl::StatusOr<Position> end = absl::UnknownError("");
    if (const std::string_view fen = game.Tag("FinalFEN"); !fen.empty()) {
      end = rules.ParsePosition(fen);
    } else if (const auto played = ReplayText(game, {.rules = &rules}); played.ok()) {
      end = played->position();
    }
    const Winners winners = end.ok() ? rules.Judge(*end) : 0;
    return winners != 0 && PointsOf(winners, 0) != score * kGamePoints;
  }

  void Record(const GameText& game, const Rules* rules, std::string_view first_name,
              std::string_view second_name, double score) {
    key_ = rules != nullptr ? rules->name() : game.Tag("Variant");
    for (const std::string_view tag : {"Blocked", "MaxPlies", "TimeControl", "Limit"}) {
      const std::string_view value = pool_ ? "" : game.Tag(tag);
      if (!value.empty() && value != "?" && value != "-")
        key_.append(key_.empty() ? "" : ", ").append(tag).append(" ").append(value);
    }
    if (table_ == nullptr || key_ != last_key_) {
      AddWaiting();
      table_ = &results_.pools[last_key_ = key_];
      open_pair_.reset();
    }
    const uint32_t first = table_->Player(first_name);
    const uint32_t second = table_->Player(second_name);
    waiting_.push_back({first, second, score});
    if (waiting_.size() == kGamesAtOnce) AddWaiting();
    // Two games in a row from one position, with the colours swapped, are a pair.
    const std::string_view fen = game.Tag("FEN");
    if (open_pair_ && open_pair_->first == second && open_pair_->second == first && !fen.empty() &&
        fen == last_fen_) {
      AddWaiting();
      table_->NoteUnit(second, first, open_pair_->points + 1 - score);
      open_pair_.reset();
    } else {
      open_pair_ = {.first = first, .second = second, .points = score};
    }
    last_fen_ = fen;
  }

  void AddWaiting() {
    if (!waiting_.empty()) table_->AddGames(waiting_);
    waiting_.clear();
  }

  FirstPlayer first_player_;
  bool pool_;
  PgnResults results_;
  std::array<uint64_t, kKinds> counts_{};
  std::array<int64_t, kKinds> first_lines_{};
  const Rules* ours_ = nullptr;
  std::set<std::string, std::less<>> foreign_first_moves_;
  ResultTable* table_ = nullptr;
  std::vector<ResultTable::Game> waiting_;  // For `table_`.
  std::string key_;
  std::string last_key_;
  std::string last_fen_;
  std::optional<ResultTable::Meeting> open_pair_;
};

}  // namespace

absl::StatusOr<PgnResults> ReadPgnResults(std::span<const std::string> paths,
                                          FirstPlayer first_player, bool pool) {
  ResultReader reader(first_player, pool);
  for (const std::string& path : paths) SUMITO_RETURN_IF_ERROR(reader.Read(path));
  return reader.Finish();
}

}  // namespace sumito
