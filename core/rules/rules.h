// A game's rules for code that learns which game it has only at run time.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/board/grid.h"
#include "core/rules/game_info.h"
#include "core/rules/position.h"
#include "core/status/status.h"

namespace sumito {

// How moves are spelt, in a game that has notations.
enum class Notation : uint8_t { kAbaPro, kNacre, kPlayStrategy };

absl::StatusOr<Notation> ParseNotation(std::string_view name);
std::string_view NotationName(Notation notation);
absl::StatusOr<BlockedRule> ParseBlockedRule(std::string_view name);
std::string_view BlockedRuleName(BlockedRule rule);

// What one piece does in a move.
struct MoveStep {
  // "clone", "jump", "move", "push" or "eject".
  std::string_view kind;
  int seat = 0;
  Point from;
  // Off the board for an ejection, and the same as `from` for a clone.
  Point to;
};

// Stateless and thread-safe. Calls are virtual, once for each move played; search and perft use
// the compile-time types behind them (core/games/game.h).
class Rules {
 public:
  Rules(const GameInfo& info, const Grid& grid) : info_(info), grid_(grid) {}
  virtual ~Rules() = default;

  const GameInfo& info() const { return info_; }
  const Grid& grid() const { return grid_; }
  std::string_view name() const { return info_.name; }
  int SideOf(int seat) const { return seat < info_.sides ? seat : seat - info_.sides; }

  absl::StatusOr<Position> ParsePosition(std::string_view text) const;
  // An error lists the known layouts.
  absl::StatusOr<Position> FindLayout(std::string_view name) const;
  Position DefaultStart() const;
  virtual std::string FormatPosition(const Position& position) const = 0;
  // The letters that position text uses for each cell.
  virtual Grid::Marks MarksOf(const Position& position) const = 0;

  // 0 unless the position itself ends the game.
  virtual Winners Judge(const Position& position) const = 0;
  // Empty exactly when Judge() is not 0.
  virtual MoveList LegalMoves(const Position& position) const = 0;
  // Takes any code, in a position that is not finished.
  virtual bool IsLegal(const Position& position, Move move) const = 0;
  virtual void Play(Position& position, Move move) const = 0;
  // Play(), and then Judge().
  virtual Winners PlayAndJudge(Position& position, Move move) const;
  // Plays `moves` until one is illegal or the position is finished. Returns how many it played.
  virtual size_t PlayLine(Position& position, std::span<const Move> moves) const;

  // Only a legal move is accepted; an error says why this one is not.
  absl::StatusOr<Move> ParseMove(const Position& position, std::string_view text,
                                 Notation notation = Notation::kAbaPro) const;
  virtual std::string FormatMove(Move move, Notation notation) const = 0;
  // How to draw a legal move. Empty for a pass, and in a game that does not say.
  virtual std::vector<MoveStep> StepsOf(const Position& /*before*/, Move /*move*/) const {
    return {};
  }

  // Of everything but the move counters.
  virtual uint64_t Hash(const Position& position) const = 0;
  // For the side to move.
  virtual View Look(const Position& position) const = 0;
  // A side's stones, or the marbles that it has ejected.
  virtual int Material(const Position& position, int side) const = 0;
  // The sides with the most material.
  Winners Leaders(const Position& position) const;
  // The best immediate capture. Ties are broken by the position's hash.
  virtual Move GreedyMove(const Position& position) const = 0;
  // Whether random play from `start` has left nobody clearly ahead, judged without a search.
  virtual bool LooksLevel(const Position& start, const Position& position) const = 0;

 protected:
  // Reads the optional clock and move number that end a position's text.
  static absl::Status ParseCounters(std::span<const std::string_view> fields, Position& position);

 private:
  virtual absl::StatusOr<Position> ParseFields(std::span<const std::string_view> fields) const = 0;
  // `text` is in lower case, and the position is not finished.
  virtual absl::StatusOr<Move> FindMove(const Position& position, std::string_view text,
                                        Notation notation) const = 0;

  GameInfo info_;
  const Grid& grid_;
};

Position Transform(const Symmetry& symmetry, Position position);

}  // namespace sumito
