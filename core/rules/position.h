// The value types that every game shares.
#pragma once

#include <array>
#include <cstdint>

#include "core/board/bitboard.h"

namespace sumito {

inline constexpr int kMaxSeats = 6;

// What happens in a cloning game when only the side to move is stuck.
enum class BlockedRule : uint8_t { kPass, kStop, kFill };

// A seat is a colour that takes turns; a side is a team. Seat s is on side s modulo the number of
// sides. With two players they are the same, and seat 0 is Black.
struct Position {
  std::array<Bitboard, kMaxSeats> pieces{};
  Bitboard blocked = 0;
  std::array<uint8_t, kMaxSeats> ejected{};  // By each seat.
  uint8_t seat = 0;                          // To move.
  BlockedRule blocked_rule = BlockedRule::kPass;
  uint32_t clock = 0;  // Plies since the last clone or ejection.
  uint32_t move_number = 1;

  bool operator==(const Position&) const = default;
};

// The seat whose piece is on `cell`, or -1.
constexpr int SeatOn(const Position& position, int cell) {
  for (int seat = 0; seat < kMaxSeats; ++seat) {
    if ((position.pieces[seat] & Bit(cell)) != 0) return seat;
  }
  return -1;
}

// A move is a cell and a row, whose meaning the game gives. Stored games hold these codes.
using Move = uint16_t;

constexpr Move MakeMove(int row, int cell) { return static_cast<Move>(row << 6 | cell); }
constexpr int MoveRow(Move move) { return move >> 6; }
constexpr int MoveCell(Move move) { return move & 63; }

inline constexpr int kMoveRows = 66;
inline constexpr Move kPass = MakeMove(65, 0);
inline constexpr Move kNoMove = MakeMove(65, 1);

// More than any position has, counting all opponents' moves together.
inline constexpr int kMaxMoves = 1024;

class MoveList {
 public:
  // Written out so that `MoveList moves{}` does not clear the array.
  MoveList() {}  // NOLINT(modernize-use-equals-default)

  void Add(Move move) { moves_[size_++] = move; }
  void AddRow(int row, Bitboard cells) {
    for (const int cell : Cells(cells)) Add(MakeMove(row, cell));
  }

  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Move operator[](size_t i) const { return moves_[i]; }
  const Move* begin() const { return moves_.data(); }
  const Move* end() const { return moves_.data() + size_; }

 private:
  std::array<Move, kMaxMoves> moves_;
  int size_ = 0;
};

// A position as one side sees it, which is all that an evaluation may know.
struct View {
  Bitboard own = 0;
  Bitboard other = 0;  // Every opponent's.
  Bitboard blocked = 0;
  uint8_t own_ejected = 0;
  uint8_t other_ejected = 0;  // By the leading opponent.

  bool operator==(const View&) const = default;
};

// The state of a game for the side to move.
enum class Verdict : uint8_t { kOngoing, kWin, kLoss, kDraw };

constexpr Verdict VerdictOfLead(int lead) {
  if (lead == 0) return Verdict::kDraw;
  return lead > 0 ? Verdict::kWin : Verdict::kLoss;
}

// Bit s is set if side s won or shares the win. A draw sets every side's bit; 0 is "not over".
using Winners = uint8_t;

constexpr Winners AllSides(int sides) { return static_cast<Winners>((1 << sides) - 1); }

// One game is worth this much in all, so that every tie splits it evenly.
inline constexpr int kGamePoints = 60;

constexpr int PointsOf(Winners winners, int side) {
  return (winners >> side & 1) != 0 ? kGamePoints / Count(winners) : 0;
}

}  // namespace sumito
