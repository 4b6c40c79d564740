// The rules written cell by cell, slowly and plainly, to check the bitboards against.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "core/rules/rules.h"

namespace sumito {

class PlainRules {
 public:
  explicit PlainRules(const Rules& rules)
      : rules_(rules), grid_(rules.grid()), seats_(rules.info().seats) {}

  // One position for each legal move.
  std::vector<Position> Children(const Position& position) const {
    if (Judge(position) != 0) return {};
    std::vector<Position> children = Moves(position);
    if (children.empty()) children.push_back(Next(position, /*resets_clock=*/false));
    return children;
  }

  Winners Judge(const Position& p) const {
    return rules_.info().ejects ? JudgeAbalone(p) : JudgeCloning(p);
  }

 private:
  static constexpr int kEmpty = -1;
  static constexpr int kNoCell = -2;

  int At(const Position& p, Point point) const {
    const std::optional<int> cell = grid_.CellAt(point);
    if (!cell || (p.blocked & Bit(*cell)) != 0) return kNoCell;
    for (int seat = 0; seat < seats_; ++seat) {
      if ((p.pieces[seat] & Bit(*cell)) != 0) return seat;
    }
    return kEmpty;
  }

  void Put(Position& p, Point point, int seat) const {
    const std::optional<int> cell = grid_.CellAt(point);
    if (!cell) return;
    for (Bitboard& pieces : p.pieces) pieces &= ~Bit(*cell);
    if (seat >= 0) p.pieces[seat] |= Bit(*cell);
  }

  Position Next(Position p, bool resets_clock) const {
    p.clock = resets_clock ? 0 : p.clock + 1;
    p.seat = (p.seat + 1) % seats_;
    p.move_number += p.seat == 0 ? 1 : 0;
    return p;
  }

  int Distance(Point a, Point b) const {
    const int rows = a.row - b.row;
    const int columns = a.column - b.column;
    return std::max(
        {std::abs(rows), std::abs(columns), grid_.hexagonal() ? std::abs(rows - columns) : 0});
  }

  std::vector<Point> Points() const {
    std::vector<Point> points;
    for (const int cell : Cells(grid_.cells())) points.push_back(grid_.PointOf(cell));
    return points;
  }

  std::vector<Position> Moves(const Position& p) const {
    return rules_.info().ejects ? AbaloneMoves(p) : CloningMoves(p);
  }

  std::vector<Position> CloningMoves(const Position& p) const {
    std::vector<Position> children;
    const std::vector<Point> points = Points();
    for (const Point target : points) {
      if (At(p, target) != kEmpty) continue;
      Position landed = p;
      Put(landed, target, p.seat);
      for (const Point near : points) {
        if (Distance(near, target) == 1 && At(p, near) >= 0) Put(landed, near, p.seat);
      }
      if (std::ranges::any_of(
              points, [&](Point s) { return Distance(s, target) == 1 && At(p, s) == p.seat; }))
        children.push_back(Next(landed, true));
      for (const Point source : points) {
        const bool straight = source.row == target.row || source.column == target.column;
        if (Distance(source, target) != 2 || At(p, source) != p.seat ||
            (rules_.name() == "dominate" && !straight))
          continue;
        Put(children.emplace_back(Next(landed, false)), source, kEmpty);
      }
    }
    return children;
  }

  Winners JudgeCloning(const Position& p) const {
    Position turned = p;
    turned.seat ^= 1;
    std::array<int, 2> stones = {Count(p.pieces[0]), Count(p.pieces[1])};
    const bool stuck = CloningMoves(p).empty();
    const bool ended = stones[0] == 0 || stones[1] == 0 || (stuck && CloningMoves(turned).empty());
    if (!ended && (!stuck || p.blocked_rule == BlockedRule::kPass)) return p.clock >= 100 ? 3 : 0;
    if (!ended && p.blocked_rule == BlockedRule::kFill)
      stones[turned.seat] = Count(grid_.cells() & ~p.blocked) - stones[p.seat];
    return (stones[0] >= stones[1] ? 1 : 0) | (stones[1] >= stones[0] ? 2 : 0);
  }

  bool IsFriend(const Position& p, Point point) const {
    return At(p, point) >= 0 && rules_.SideOf(At(p, point)) == rules_.SideOf(p.seat);
  }

  Position Shift(const Position& p, const std::vector<Point>& marbles, Point step) const {
    Position moved = p;
    for (const Point marble : marbles) Put(moved, marble, kEmpty);
    for (const Point marble : marbles) Put(moved, marble + step, At(p, marble));
    const bool ejects = At(p, marbles.back() + step) == kNoCell;
    moved.ejected[p.seat] += ejects ? 1 : 0;
    return Next(moved, ejects);
  }

  std::vector<Position> AbaloneMoves(const Position& p) const {
    std::vector<Position> children;
    for (const Point first : Points()) {
      for (const Point step : HexBoard::kNeighbours) {
        AddMoveAlongLine(p, first, step, children);
        for (const Point axis : {Point{0, 1}, Point{1, 0}, Point{1, 1}}) {
          std::vector<Point> group;
          for (Point m = first; axis != step && axis != step * -1 && group.size() < 3 &&
                                IsFriend(p, m) && At(p, m + step) == kEmpty;
               m = m + axis) {
            group.push_back(m);
            if (group.size() > 1 &&
                std::ranges::any_of(group, [&](Point g) { return At(p, g) == p.seat; }))
              children.push_back(Shift(p, group, step));
          }
        }
      }
    }
    return children;
  }

  void AddMoveAlongLine(const Position& p, Point rear, Point step,
                        std::vector<Position>& children) const {
    if (At(p, rear) != p.seat) return;
    std::vector<Point> line;
    Point ahead = rear;
    for (; IsFriend(p, ahead); ahead = ahead + step) line.push_back(ahead);
    const size_t own = line.size();
    for (; At(p, ahead) >= 0 && !IsFriend(p, ahead); ahead = ahead + step) line.push_back(ahead);
    const size_t pushed = line.size() - own;
    if (own <= 3 && pushed < own &&
        (At(p, ahead) == kEmpty || (At(p, ahead) == kNoCell && pushed > 0)))
      children.push_back(Shift(p, line, step));
  }

  Winners JudgeAbalone(const Position& p) const {
    std::array<int, kMaxSeats> ejected{};
    for (int seat = 0; seat < seats_; ++seat) {
      ejected[rules_.SideOf(seat)] += p.ejected[seat];
      if (ejected[rules_.SideOf(seat)] >= 6) return 1 << rules_.SideOf(seat);
    }
    return seats_ == 2 && AbaloneMoves(p).empty() ? 1 << (p.seat ^ 1) : 0;
  }

  const Rules& rules_;
  const Grid& grid_;
  int seats_;
};

}  // namespace sumito
