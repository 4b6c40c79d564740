#include <bit>
#include <utility>

#include "coordinator/jobs/results/statistics.h"
#include "coordinator/jobs/results/typed.h"
#include "coordinator/jobs/tournament/tournament.pb.h"
#include "coordinator/jobs/tournament/tournament_job.h"

namespace sumito {
namespace {

bool IsSwiss(const v1::JobSpec& spec) {
  return spec.tournament().format() == v1::TournamentSpec::SWISS;
}

// Enough to find a winner, which is what version 1 played too.
void ResolveRounds(v1::JobSpec& spec, const Variant& /*variant*/) {
  v1::TournamentSpec& tournament = *spec.mutable_tournament();
  if (IsSwiss(spec) && tournament.rounds() == 0)
    tournament.set_rounds(std::bit_width(static_cast<uint32_t>(spec.engines_size() - 1)));
}

absl::Status ResolveTournament(v1::JobSpec& spec, const Variant& variant, JobInputs& /*inputs*/) {
  const v1::TournamentSpec& tournament = spec.tournament();
  if (!v1::TournamentSpec::Format_IsValid(tournament.format()))
    return BadInput("unknown tournament format");
  if (tournament.federation_scoring() && !variant.rules->info().has_federation_scoring)
    return BadInput("--scoring federation is for two-player Abalone");
  if (tournament.rounds() > 0 && !IsSwiss(spec)) return BadInput("--rounds is for --format swiss");
  const int max_rounds = spec.engines_size() - 1 + spec.engines_size() % 2;
  if (std::cmp_greater(tournament.rounds(), max_rounds)) {
    return BadInput("{} engines can play at most {} rounds without meeting again",
                    spec.engines_size(), max_rounds);
  }
  if (tournament.games() > 2'000'000)
    return BadInput("--games is at most 2000000 for each pairing");
  ResolveRounds(spec, variant);
  return CheckGames(tournament.games());
}

void PrintTournament(const v1::JobStatus& job, Document& out) {
  const auto result = Unwrap<v1::TournamentResult>(job.result());
  const bool swiss = IsSwiss(job.spec());
  Table table({">#", "Engine", ">Points", ">Games", ">Elo", ">±", swiss ? ">Buchholz" : ">S-B"});
  for (int i = 0; i < std::min(result.players_size(), result.cross_table_size()); ++i) {
    table.headings.push_back(fmt::format(">{}", i + 1));
    const v1::TournamentResult::Standing& standing = result.players(i);
    const v1::RatedPlayer& p = standing.rating();
    table.Add({std::to_string(i + 1), p.name(), fmt::format("{:.1f}", p.points()),
               Grouped(p.games()), EloCell(p), fmt::format("{:.1f}", p.elo95()),
               fmt::format("{:.1f}", swiss ? standing.buchholz() : standing.sonneborn_berger())});
    for (const v1::TournamentResult::Cell& cell : result.cross_table(i).cells())
      table.rows.back().push_back(cell.games() == 0 ? "." : fmt::format("{:.1f}", cell.points()));
  }
  out.Add(std::move(table));
  PrintNotes(result.notes(), out);
  PrintTally(result.tally(), out);
}

}  // namespace

extern const JobKind kTournamentKind = {
    .name = "tournament",
    .matches = [](const v1::JobSpec& spec) { return spec.has_tournament(); },
    .result_type = v1::TournamentResult::descriptor,
    .min_engines = 2,
    .max_engines = kMaxJobEngines,
    .rated = true,
    .resolve = ResolveTournament,
    .start = StartWithOpenings<TournamentJob>,
    .print = PrintTournament,
    .is_adaptive = IsSwiss,
    .upgrade_version1 = ResolveRounds};

}  // namespace sumito
