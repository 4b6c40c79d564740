#include "coordinator/report/explain/score_tables.h"

#include <algorithm>
#include <cmath>

#include "absl/container/inlined_vector.h"

namespace sumito {
namespace {

constexpr size_t kMaxOpeningRows = 64;
// A book's lines are grouped by this many first moves.
constexpr size_t kFamilyPlies = 2;

std::string ColourName(int side, int sides) {
  if (sides == 2) return side == 0 ? "Black" : "White";
  return fmt::format("side {:c}", 'A' + side);
}

int PiecesIn(const Position& position) {
  int pieces = 0;
  for (const Bitboard cells : position.pieces) pieces += Count(cells);
  return pieces;
}

// Blocked cells never change, so they count for more than all the pieces.
int DistanceBetween(const Position& a, const Position& b) {
  int distance = 1000 * Count(a.blocked ^ b.blocked);
  for (int seat = 0; seat < kMaxSeats; ++seat) distance += Count(a.pieces[seat] ^ b.pieces[seat]);
  return distance;
}

}  // namespace

ScoreTables::ScoreTables(const v1::JobSpec& spec, const Rules& rules,
                         std::vector<uint32_t> length_ends)
    : rules_(&rules), length_ends_(std::move(length_ends)) {
  for (const v1::Engine& engine : spec.engines()) engines_.push_back(engine.name());
  for (const Layout& layout : rules.info().layouts) {
    if (const absl::StatusOr<Position> start = rules.ParsePosition(layout.fen); start.ok())
      layouts_.emplace_back(layout.name, *start);
  }
}

// The first moves of the book's line, or else the nearest layout and how far play has come.
ScoreTables::Key ScoreTables::FamilyOf(const SeenGame& game) const {
  const std::string& line = game.record->line().moves();
  std::string name;
  for (size_t ply = 0; ply < std::min(kFamilyPlies, line.size() / sizeof(Move)); ++ply)
    name += (ply > 0 ? " " : "") + rules_->FormatMove(ValueAt<Move>(line, ply), Notation::kAbaPro);
  if (!name.empty()) return {0, name};
  const Position& start = game.positions[0];
  const auto& [layout, nearest] = *std::ranges::min_element(
      layouts_, {}, [&](const auto& each) { return DistanceBetween(each.second, start); });
  const int pieces = PiecesIn(start);
  if (pieces == PiecesIn(nearest)) return {0, layout};
  return {pieces, fmt::format("{}, {} pieces", layout, pieces)};
}

ScoreTables::Key ScoreTables::LengthOf(const SeenGame& game) const {
  const auto end = std::ranges::lower_bound(length_ends_, game.outcome().plies());
  return {end - length_ends_.begin(), ""};
}

void ScoreTables::AddGames(std::span<const SeenGame> games, auto key_of, Groups& groups) {
  struct Part {
    Group* group;
    double games;
    double points;
  };
  absl::InlinedVector<Part, kMaxSeats> parts;
  double unit_points = 0;
  for (const SeenGame& game : games) {
    Group* group = &groups[key_of(game)];
    auto* part = std::ranges::find(parts, group, &Part::group);
    if (part == parts.end()) part = &parts.emplace_back(Part{group, 0, 0});
    ++part->games;
    part->points += game.score();
    unit_points += game.score();
    if (game.score() == 0) NoteExample(game.number, group->row);
  }
  for (const Part& part : parts) part.group->score.Add(part.games, part.points, unit_points);
}

void ScoreTables::AddUnit(std::span<const SeenGame> games, const std::string& worker) {
  const auto add_whole = [&](const Key& key, Groups& groups) {
    AddGames(games, [&](const SeenGame&) -> const Key& { return key; }, groups);
  };
  const int sides = rules_->info().sides;
  double points = 0;
  for (const SeenGame& game : games) points += game.score();
  units_.Add(points);
  all_.Add(sides, points, points);
  AddGames(
      games, [&](const SeenGame& game) { return Key(game.side, ColourName(game.side, sides)); },
      colours_);
  AddGames(games, [&](const SeenGame& game) { return LengthOf(game); }, lengths_);
  AddGames(
      games,
      [](const SeenGame& game) {
        return Key(game.outcome().termination(), TerminationName(game.outcome().termination()));
      },
      terminations_);
  const SeenGame& first = games[0];
  if (positions_.size() <= kMaxOpeningRows) add_whole({0, first.record->start()}, positions_);
  const Key family = FamilyOf(first);
  const bool has_room = families_.size() < kMaxOpeningRows || families_.contains(family);
  add_whole(has_room ? family : Key(~0U, "others"), families_);
  add_whole({0, worker}, workers_);
  const uint32_t opponent = first.outcome().engines((first.side + 1) % sides);
  add_whole({opponent, engines_[opponent]}, opponents_);
}

void ScoreTables::Fill(const Groups& groups, Rows& rows) {
  for (const auto& [key, group] : groups) {
    Row& row = *rows.Add() = group.row;
    row.set_name(key.second);
    row.set_games(std::llround(group.score.games()));
    row.set_score(group.score.Score().value);
    SetInterval(group.score.Score(), row);
  }
}

void ScoreTables::TestAgainstRest(std::string_view table, std::string_view where,
                                  const Groups& groups, Rows& rows,
                                  std::vector<Suspicion>& suspicions) const {
  const int sides = rules_->info().sides;
  const double points = units_.mean() * units_.count();
  struct Tested {
    Row* row;
    double chance;
    double elsewhere;
  };
  std::vector<Tested> tested;
  for (int i = 0; const auto& [key, group] : groups) {
    Row& row = rows[i++];
    const double games = group.score.games();
    const double rest = all_.games() - games;
    const double elsewhere = (points - row.score() * games) / std::max(1.0, rest);
    // Most of the games are what the others are measured by.
    if (games < rest || (games == rest && row.score() <= elsewhere))
      tested.push_back({&row, group.score.ChanceAgainstRest(units_, sides), elsewhere});
  }
  if (tested.empty()) return;
  // One bad row makes all the others look good, so only those on the side of the clearest count.
  const auto is_lower = [](const Tested& each) { return each.row->score() < each.elsewhere; };
  const bool lower = is_lower(std::ranges::min(tested, {}, &Tested::chance));
  for (const Tested& each : tested) {
    Suspect(table, *each.row, is_lower(each) == lower ? each.chance : 1,
            fmt::format("It scores {:.1f}% {} {}, and {:.1f}% otherwise", 100 * each.row->score(),
                        where, each.row->name(), 100 * each.elsewhere),
            suspicions);
  }
}

// Results cannot tell a weakness in one colour from an even weakness on openings that favour the
// other. So a colour is marked only where the engines differ, and the difference all but vanishes
// in the other colours.
void ScoreTables::TestColours(v1::Explanation& out, std::vector<Suspicion>& suspicions) const {
  const int sides = rules_->info().sides;
  const double gap = out.score() - out.level();
  for (int side = 0; const auto& [key, group] : colours_) {
    Row& row = *out.mutable_colour(side);
    row.set_side(side++);
    const double elsewhere = (sides * out.score() - row.score()) / (sides - 1);
    const double chance =
        std::max(units_.ChanceOf(1), group.score.ChanceAgainstRest(units_, sides));
    const bool explains = std::abs(elsewhere - out.level()) < 0.75 * std::abs(gap);
    Suspect(
        "colour", row, explains ? chance : 1,
        fmt::format("It is {} as {}: it scores {:.1f}% there, and {:.1f}% otherwise",
                    gap < 0 ? "weak" : "strong", row.name(), 100 * row.score(), 100 * elsewhere),
        suspicions);
  }
}

void ScoreTables::Report(v1::Explanation& out, std::vector<Suspicion>& suspicions) const {
  out.set_games(std::llround(all_.games()));
  out.set_score(all_.Score().value);
  SetInterval(all_.Score(), out);
  Fill(colours_, *out.mutable_colour());
  TestColours(out, suspicions);

  Fill(lengths_, *out.mutable_length());
  for (int i = 0; const auto& [key, group] : lengths_) {
    Row& row = *out.mutable_length(i++);
    row.set_min_plies(key.first > 0 ? length_ends_[key.first - 1] + 1 : 0);
    if (key.first < length_ends_.size()) row.set_max_plies(length_ends_[key.first]);
    row.set_name(row.has_max_plies()
                     ? fmt::format("{} to {} plies", row.min_plies(), row.max_plies())
                     : fmt::format("{} plies or more", row.min_plies()));
  }
  TestAgainstRest("length", "in games of", lengths_, *out.mutable_length(), suspicions);

  const auto report = [&](std::string_view table, std::string_view where, const Groups& groups,
                          Rows& rows) {
    Fill(groups, rows);
    TestAgainstRest(table, where, groups, rows, suspicions);
  };
  const bool repeated = positions_.size() <= kMaxOpeningRows &&
                        2 * static_cast<double>(positions_.size()) <= units_.count();
  report("opening", "from", repeated ? positions_ : families_, *out.mutable_opening());
  report("termination", "where the termination is", terminations_, *out.mutable_termination());
  report("worker", "on the worker", workers_, *out.mutable_worker());
  report("opponent", "against", opponents_, *out.mutable_opponent());
}

}  // namespace sumito
