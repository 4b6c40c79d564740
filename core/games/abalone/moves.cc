#include "core/games/abalone/moves.h"

namespace sumito::abalone {
namespace {

constexpr Effect EffectOf(Point anchor, int direction, Kind kind) {
  const Point step = StepOf(direction);
  Effect effect;
  Point p = anchor;
  for (int i = 0; i < kGroupSize[kind]; ++i, p = p + AxisOf(direction, kind)) {
    if (!HexBoard::Contains(p) || !HexBoard::Contains(p + step)) return {};
    effect.group |= Bit(HexBoard::Cell(p));
    effect.group_after |= Bit(HexBoard::Cell(p + step));
  }
  for (int i = 0; i < kPushedSize[kind]; ++i, p = p + step) {
    if (!HexBoard::Contains(p)) return {};
    effect.pushed |= Bit(HexBoard::Cell(p));
    if (HexBoard::Contains(p + step)) effect.pushed_after |= Bit(HexBoard::Cell(p + step));
  }
  return effect;
}

// Ejections first, then pushes, then whatever brings the most marbles nearer to the centre.
constexpr int16_t MeritOf(const Effect& e) {
  const int inwards = CentreDistance(e.group) - CentreDistance(e.group_after);
  const int push = e.pushed == 0 ? 0 : 1200 + 150 * CentreDistance(e.pushed) / Count(e.pushed);
  return static_cast<int16_t>((e.Ejects() ? 8000 : 0) + push + 400 * inwards +
                              100 * Count(e.group));
}

}  // namespace

alignas(64) constexpr std::array<Effect, size_t{kMoveRows} * kCells> kEffects = [] {
  std::array<Effect, size_t{kMoveRows} * kCells> effects{};
  for (int row = 0; row < kRows; ++row) {
    ForEachPoint<HexBoard>([&](Point anchor) {
      const Move move = MakeMove(row, HexBoard::Cell(anchor));
      effects[move] = EffectOf(anchor, DirectionOf(move), KindOf(move));
    });
  }
  return effects;
}();

alignas(64) constexpr std::array<int16_t, size_t{kMoveRows} * kCells> kMerits = [] {
  std::array<int16_t, size_t{kMoveRows} * kCells> merits{};
  for (size_t move = 0; move < merits.size(); ++move) merits[move] = MeritOf(kEffects[move]);
  return merits;
}();

alignas(64) constexpr std::array<int16_t, size_t{kCells} * kCells> kMeritsByCell = [] {
  std::array<int16_t, size_t{kCells} * kCells> merits{};
  for (int row = 0; row < kRows; ++row) {
    for (int cell = 0; cell < kCells; ++cell)
      merits[kCells * cell + row] = kMerits[MakeMove(row, cell)];
  }
  return merits;
}();

bool HasMoveWhenHemmedIn(const Marbles& marbles) {
  MoveList moves;
  Generate(marbles, moves);
  return !moves.empty();
}

Bitboard Advance(Bitboard marbles, int direction) {
  static constexpr std::array<Bitboard, kDirections> kStaysOnBoard = [] {
    std::array<Bitboard, kDirections> stays{};
    Unroll<kDirections>([&](auto d) { stays[d] = kCanStep<HexBoard, StepOf(d)>; });
    return stays;
  }();
  const int offset = HexBoard::Offset(StepOf(direction));
  marbles &= kStaysOnBoard[direction];
  return (marbles << offset | marbles >> (HexBoard::kWrap - offset)) & kAllCells<HexBoard>;
}

}  // namespace sumito::abalone
