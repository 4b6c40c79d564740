#include "core/games/abalone/abalone.h"

#include <algorithm>
#include <array>
#include <type_traits>

#include "core/games/abalone/layouts.h"
#include "core/games/abalone/team_abalone.h"
#include "core/games/abalone/text.h"
#include "core/random/random.h"

namespace sumito {
namespace {

template <int Seats>
class AbaloneRules final : public AbaloneText {
 public:
  AbaloneRules(std::string_view name, std::string_view summary)
      : AbaloneText({.name = name,
                     .summary = summary,
                     .seats = Seats,
                     .sides = Table::kSides,
                     .ejects = G::kEjects,
                     .layouts = Layouts(),
                     .can_repeat = G::kCanRepeat,
                     .has_notations = true,
                     .has_federation_scoring = Seats == 2,
                     .material_name = "ejected",
                     .material_to_win = abalone::kEjectionsToWin,
                     .search_defaults = SearchDefaults::kAbalone,
                     // From the standard layout, an engine that only counts marbles never meets
                     // the other side.
                     .openings = {.match_plies = 4 * Seats,
                                  .min_self_play_rounds = 2,
                                  .max_self_play_rounds = 11,
                                  .plies_per_round = Seats,
                                  .all_layouts = true},
                     .training = {.starts_with_terms = true, .ends_with_network = Seats == 2}}) {}

  Winners Judge(const Position& position) const override {
    const Table table = Table::Of(position);
    if (const int winner = table.Winner(); winner >= 0) return 1 << winner;
    const bool stuck = Seats == 2 && !abalone::HasMove(table.ForSeat(position.seat));
    return stuck ? 1 << (position.seat ^ 1) : 0;
  }

  MoveList LegalMoves(const Position& position) const override {
    MoveList moves;
    if (Judge(position) != 0) return moves;
    abalone::Generate(Table::Of(position).ForSeat(position.seat), moves);
    if (moves.empty()) moves.Add(kPass);
    return moves;
  }

  bool IsLegal(const Position& position, Move move) const override {
    const abalone::Marbles marbles = Table::Of(position).ForSeat(position.seat);
    return move == kPass ? !abalone::HasMove(marbles) : abalone::IsLegal(marbles, move);
  }

  void Play(Position& position, Move move) const override {
    Table table = Table::Of(position);
    position.clock = table.Play(move) ? 0 : position.clock + 1;
    std::ranges::copy(table.pieces, position.pieces.begin());
    std::ranges::copy(table.ejected, position.ejected.begin());
    position.seat = (position.seat + 1) % Seats;
    if (position.seat == 0) ++position.move_number;
  }

  std::vector<MoveStep> StepsOf(const Position& before, Move move) const override {
    std::vector<MoveStep> steps;
    if (move == kPass) return steps;
    const abalone::Effect& effect = abalone::kEffects[move];
    for (const int cell : Cells(effect.group | effect.pushed)) {
      const Point from = grid().PointOf(cell);
      const Point to = from + abalone::StepOf(abalone::DirectionOf(move));
      const std::string_view kind = (effect.pushed & Bit(cell)) != 0 ? "push" : "move";
      steps.push_back({HexBoard::Contains(to) ? kind : "eject", SeatOn(before, cell), from, to});
    }
    return steps;
  }

  uint64_t Hash(const Position& position) const override { return G::Hash(G::Root(position)); }
  View Look(const Position& position) const override { return G::Look(G::Root(position)); }

  int Material(const Position& position, int side) const override {
    return Table::Of(position).EjectedBy(side);
  }

  // An ejection, or else the push of the most marbles, or else any move.
  Move GreedyMove(const Position& position) const override {
    const uint64_t hash = Hash(position);
    const auto rank = [&](Move move) {
      const abalone::Effect& effect = abalone::kEffects[move];
      const uint64_t gain = (effect.Ejects() ? 4 : 0) + Count(effect.pushed);
      return gain << 60 | Mix(hash + move) >> 4;
    };
    return std::ranges::max(LegalMoves(position), {}, rank);
  }

  // Nothing has been or can be ejected, and all sides have come about as near to the centre.
  bool LooksLevel(const Position& start, const Position& position) const override {
    if (position.ejected != start.ejected) return false;
    std::array<int, Table::kSides> progress{};
    for (int side = 0; side < Table::kSides; ++side) {
      progress[side] = abalone::CentreDistance(Table::Of(start).OfSide(side)) -
                       abalone::CentreDistance(Table::Of(position).OfSide(side));
    }
    return std::ranges::max(progress) - std::ranges::min(progress) <= 2 * (Seats - 1) &&
           !abalone::kEffects[GreedyMove(position)].Ejects();
  }

 private:
  using G = std::conditional_t<Seats == 2, Abalone, TeamAbalone<std::max(Seats, 3)>>;
  using Table = SeatedMarbles<Seats>;

  static std::span<const Layout> Layouts() {
    if (Seats == 2) return kAbaloneLayouts;
    return std::span(kTeamAbaloneLayouts).subspan(Seats - 3, 1);
  }
};

}  // namespace

const Rules& Abalone::GetRules() {
  static const AbaloneRules<2> kRules("abalone", "Abalone for two");
  return kRules;
}

template <>
const Rules& TeamAbalone<3>::GetRules() {
  static const AbaloneRules<3> kRules("abalone3", "Abalone for three, each alone");
  return kRules;
}

template <>
const Rules& TeamAbalone<4>::GetRules() {
  static const AbaloneRules<4> kRules("abalone4", "Abalone for two teams of two");
  return kRules;
}

template <>
const Rules& TeamAbalone<5>::GetRules() {
  static const AbaloneRules<5> kRules("abalone5", "Abalone for five, each alone");
  return kRules;
}

template <>
const Rules& TeamAbalone<6>::GetRules() {
  static const AbaloneRules<6> kRules("abalone6", "Abalone for three teams of two");
  return kRules;
}

}  // namespace sumito
