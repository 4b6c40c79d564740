#include "coordinator/jobs/tournament/tournament_job.h"

#include <algorithm>

#include "coordinator/jobs/checkpoint.h"
#include "coordinator/jobs/playing/pair_results.h"
#include "coordinator/jobs/results/statistics.h"
#include "coordinator/jobs/results/typed.h"
#include "coordinator/jobs/tournament/tournament.pb.h"

namespace sumito {

std::array<int, 2> FederationPoints(const v1::Outcome& game) {
  std::array<int, 2> ejected = {static_cast<int>(game.material(0)),
                                static_cast<int>(game.material(1))};
  std::array<bool, 2> won = {game.points(0) == kGamePoints, game.points(1) == kGamePoints};
  if (game.termination() == v1::TIME_FORFEIT) {
    const int other = won[0] ? 0 : 1;
    if (ejected[0] == ejected[1] && other < game.clock_left_size()) {
      // A "minute" is a tenth of the base time: 1 for more than two of them, up to 6 for more than
      // seven.
      const int bonus = std::clamp((static_cast<int>(game.clock_left(other)) - 1) / 100 - 1, 0, 6);
      ejected[other] += bonus;
      ejected[1 - other] -= bonus;
    }
    won = {ejected[0] > ejected[1], ejected[1] > ejected[0]};
  }
  return {won[0] ? ejected[0] : 0, won[1] ? ejected[1] : 0};
}

TournamentJob::TournamentJob(const v1::JobSpec& spec, const Variant& variant, Openings openings)
    : PairedJob(spec, variant, std::move(openings)),
      swiss_(spec.tournament().format() == v1::TournamentSpec::SWISS),
      pairs_(this->openings().Available(UnitsFor(spec.tournament().games(), variant))),
      cross_(spec.engines_size(), std::vector<Cell>(spec.engines_size())),
      met_(spec.engines_size(), std::vector<bool>(spec.engines_size())),
      results_(variant.sides()) {
  const auto engines = static_cast<uint32_t>(spec.engines_size());
  for (uint32_t engine = 0; engine < engines; ++engine) results_.Player(NameOf(engine));
  if (swiss_) {
    rounds_ = spec.tournament().rounds();
    StartSwissRound();
    return;
  }
  SwissRound& round = rounds_played_.emplace_back();
  for (uint32_t a = 0;
       a < (spec.tournament().format() == v1::TournamentSpec::GAUNTLET ? 1 : engines); ++a) {
    for (uint32_t b = a + 1; b < engines; ++b) round.pairings.emplace_back(a, b);
  }
}

void TournamentJob::PlanUnit(uint64_t unit, v1::Unit& out) const {
  const auto& pairings = rounds_played_.back().pairings;
  const auto [first, second] = pairings[unit % pairings.size()];
  PlanPair(unit / pairings.size(), first, second, out);
}

void TournamentJob::StartSwissRound() {
  std::vector<uint32_t> ranking;
  for (const Standing& standing : Standings()) ranking.push_back(standing.engine);
  const std::optional<SwissRound> round = PairSwissRound(ranking, met_);
  if (!round) {
    rounds_ = rounds_played_.size();
    return Warn(fmt::format(
        "the tournament ended after {} rounds, because another would repeat a pairing", rounds_));
  }
  for (const auto& [a, b] : round->pairings) met_[a][b] = met_[b][a] = true;
  if (const std::optional<uint32_t> bye = round->bye) {
    // A bye is worth winning every game of the round.
    met_[*bye][*bye] = true;
    cross_[*bye][*bye].points = static_cast<double>(
        pairs_ * variant().sides() * (spec().tournament().federation_scoring() ? 6 : 1));
  }
  rounds_played_.push_back(*round);
  openings().Available(rounds_played_.size() * pairs_);
}

void TournamentJob::FoldResult(const v1::UnitSummary& unit) {
  const uint32_t a = unit.games(0).engines(0);
  const uint32_t b = unit.games(0).engines(1);
  AddPair(unit, a, b, results_);
  for (int side = 0; side < unit.games_size(); ++side) {
    const v1::Outcome& game = unit.games(side);
    const double score = static_cast<double>(game.points(side)) / kGamePoints;
    const bool marbles = spec().tournament().federation_scoring();
    cross_[a][b].points += marbles ? FederationPoints(game)[side] : score;
    cross_[b][a].points += marbles ? FederationPoints(game)[1 - side] : 1 - score;
    cross_[b][a].games = ++cross_[a][b].games;
  }
}

double TournamentJob::PointsOf(uint32_t engine) const {
  double points = 0;
  for (const Cell& cell : cross_[engine]) points += cell.points;
  return points;
}

std::vector<TournamentJob::Standing> TournamentJob::Standings() const {
  std::vector<Standing> standings(cross_.size());
  for (uint32_t a = 0; a < cross_.size(); ++a) standings[a] = {a, PointsOf(a), 0, 0};
  for (Standing& standing : standings) {
    for (uint32_t b = 0; b < cross_.size(); ++b) {
      const Cell& cell = cross_[standing.engine][b];
      if (cell.games == 0) continue;
      standing.buchholz += standings[b].points;
      standing.sonneborn_berger +=
          standings[b].points * cell.points / static_cast<double>(cell.games);
    }
  }
  std::ranges::stable_sort(standings, std::greater<>(), [&](const Standing& s) {
    return std::tuple(s.points, swiss_ ? s.buchholz : 0, s.sonneborn_berger);
  });
  return standings;
}

void TournamentJob::TransferState(Checkpoint& checkpoint) {
  openings().Transfer(checkpoint);
  checkpoint(rounds_, rounds_played_, cross_, met_, results_);
}

void TournamentJob::ReportResult(const v1::GameTally& tally, v1::JobStatus& status) const {
  WarnIfOpeningsRunOut(UnitsFor(spec().tournament().games(), variant()), status);
  v1::RatingList rated;
  AddRatings(FitRatings(results_, {}).value_or(Ratings()), "", rated);
  const std::vector<Standing> standings = Standings();
  v1::TournamentResult result;
  *result.mutable_tally() = tally;
  result.set_format(std::array{"round-robin", "gauntlet", "swiss"}[spec().tournament().format()]);
  for (const Standing& standing : standings) {
    v1::TournamentResult::Standing& player = *result.add_players();
    v1::RatedPlayer& rating = *player.mutable_rating();
    const auto found =
        std::ranges::find(rated.players(), NameOf(standing.engine), &v1::RatedPlayer::name);
    if (found != rated.players().end()) rating = *found;
    rating.set_name(NameOf(standing.engine));
    rating.clear_los();
    rating.set_points(standing.points);
    player.set_buchholz(standing.buchholz);
    player.set_sonneborn_berger(standing.sonneborn_berger);
    player.set_byes(met_[standing.engine][standing.engine] ? 1 : 0);
    v1::TournamentResult::Row& row = *result.add_cross_table();
    for (const Standing& other : standings) {
      const Cell& cell = cross_[standing.engine][other.engine];
      v1::TournamentResult::Cell& shown = *row.add_cells();
      shown.set_games(cell.games);
      if (cell.games > 0) shown.set_points(cell.points);
    }
  }
  const bool ended = HasAllUnits() && !HasSlowWork();
  if (ended) *result.mutable_notes() = rated.notes();
  for (size_t i = 0; swiss_ && i < rounds_played_.size(); ++i) {
    v1::TournamentResult::Round& round = *result.add_rounds();
    for (const auto& [a, b] : rounds_played_[i].pairings) {
      v1::TournamentResult::Pairing& pairing = *round.add_pairings();
      pairing.add_engines(NameOf(a));
      pairing.add_engines(NameOf(b));
    }
    if (const std::optional<uint32_t> bye = rounds_played_[i].bye) round.set_bye(NameOf(*bye));
  }
  Wrap(result, *status.mutable_result());
  status.set_headline(fmt::format("{} {} with {} points", NameOf(standings[0].engine),
                                  ended ? "won" : "leads", standings[0].points));
}

}  // namespace sumito
