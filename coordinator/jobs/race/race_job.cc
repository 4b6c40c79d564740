// Finding the strongest of several engines, dropping each as soon as it is clearly behind.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "coordinator/jobs/checkpoint.h"
#include "coordinator/jobs/playing/paired_job.h"
#include "coordinator/jobs/race/race.pb.h"
#include "coordinator/jobs/results/statistics.h"
#include "coordinator/jobs/results/typed.h"
#include "coordinator/stats/choosing/race.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

class RaceJob final : public PairedJob {
 public:
  RaceJob(const v1::JobSpec& spec, const Variant& variant, Openings openings)
      : PairedJob(spec, variant, std::move(openings)),
        asked_(Unwrap<v1::RaceSpec>(spec.other())),
        max_units_(UnitsFor(asked_.games() > 0 ? asked_.games() : kMaxJobGames, variant)),
        race_({static_cast<uint32_t>(spec.engines_size()), variant.sides(), asked_.margin(),
               asked_.confidence(), spec.lag()}) {
    if (asked_.revision() != Race::kRevision)
      Fail(BadInput("this race paired its engines by another revision of the rule"));
  }

  uint64_t Plannable(uint64_t wanted) override {
    uint64_t end = Job::Plannable(wanted);
    if (end <= folded()) return end;
    const uint64_t rounds = openings().Available(race_.Plan(end - 1).round + 1);
    while (end > folded() && race_.Plan(end - 1).round >= rounds) --end;
    return end;
  }
  uint64_t ExpectedUnits() const override { return max_units_; }
  uint64_t Horizon() const override { return std::min(max_units_, folded() + spec().lag()); }
  bool MayStopEarly() const override { return true; }
  bool HasAllUnits() const override {
    return race_.decided() || folded() >= max_units_ || HasNoOpening();
  }

 private:
  bool HasNoOpening() const { return race_.Plan(folded()).round >= openings().limit(); }

  void PlanUnit(uint64_t unit, v1::Unit& out) const override {
    const Race::Pairing pairing = race_.Plan(unit);
    PlanPair(pairing.round, pairing.first, pairing.second, out);
  }

  void FoldResult(const v1::UnitSummary& unit) override {
    race_.Fold(static_cast<double>(PairPoints(unit)) / (kGamePoints * variant().sides()));
    Plannable(folded() + 1);  // Finds out whether that was the last opening.
    if (HasAllUnits()) race_.Judge();
  }

  void TransferState(Checkpoint& checkpoint) override {
    openings().Transfer(checkpoint);
    checkpoint(race_);
  }

  std::optional<double> ExpectedUnitsLeft() const override { return race_.ExpectedUnitsLeft(); }

  void AddPlayer(uint32_t engine, v1::RaceResult& result) const {
    const Race::Standing& standing = race_.standings()[engine];
    const auto sides = static_cast<uint64_t>(variant().sides());
    v1::RaceResult::Player& player = *result.add_players();
    player.set_name(NameOf(engine));
    player.set_elo(standing.elo - race_.standings()[race_.leader()].elo);
    player.set_elo95(kZ95 * standing.error);
    player.set_games(standing.units * sides);
    player.set_points(standing.score * static_cast<double>(sides));
    player.set_low(standing.least);
    player.set_high(standing.most);
    if (standing.dropped_at != 0) player.set_dropped_after(standing.dropped_at * sides);
    if (standing.dropped_at == 0 && engine != race_.leader()) result.add_equal(player.name());
  }

  void ReportResult(const v1::GameTally& tally, v1::JobStatus& status) const override {
    v1::RaceResult result;
    *result.mutable_tally() = tally;
    result.set_best(NameOf(race_.leader()));
    result.set_decided(race_.decided());
    result.set_margin(asked_.margin());
    result.set_confidence(asked_.confidence());
    std::vector<uint32_t> order(race_.standings().size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater<>(), [&](uint32_t engine) {
      return std::pair(engine == race_.leader(), race_.standings()[engine].elo);
    });
    for (const uint32_t engine : order) AddPlayer(engine, result);
    Wrap(result, *status.mutable_result());
    if (!race_.decided() && HasNoOpening()) WarnIfOpeningsRunOut(max_units_, status);
    status.set_headline(fmt::format("{} {}, with {} of {} left", result.best(),
                                    race_.decided() ? "won" : "leads", result.equal_size() + 1,
                                    order.size()));
  }

  v1::RaceSpec asked_;
  uint64_t max_units_;
  Race race_;
};

absl::Status ResolveRace(v1::JobSpec& spec, const Variant& variant, JobInputs& /*inputs*/) {
  auto race = Unwrap<v1::RaceSpec>(spec.other());
  race.set_revision(Race::kRevision);
  if (race.margin() == 0) race.set_margin(10);
  if (race.confidence() == 0) race.set_confidence(0.95);
  Wrap(race, *spec.mutable_other());
  if (!(race.margin() >= 0.1 && race.margin() <= 1000))
    return BadInput("--margin is from 0.1 to 1000 Elo");
  if (!(race.confidence() >= 0.5 && race.confidence() <= 0.999999))
    return BadInput("--confidence is from 0.5 to 0.999999, as in 0.95");
  const auto least = static_cast<uint64_t>(spec.engines_size()) * variant.sides();
  if (race.games() > 0 && race.games() < least) {
    return BadInput(
        "{} games are too few for {} engines: give --games {} at least, or leave it out",
        race.games(), spec.engines_size(), least);
  }
  // A small part of the units that a margin this narrow takes.
  const double lag = spec.engines_size() * 5000 / (race.margin() * race.margin());
  if (spec.lag() == 0) spec.set_lag(static_cast<uint32_t>(std::clamp(lag, 32.0, 8192.0)));
  return CheckGames(std::max<uint64_t>(1, race.games()));
}

void PrintRace(const v1::JobStatus& job, Document& out) {
  const auto result = Unwrap<v1::RaceResult>(job.result());
  Table table({"Engine", ">Elo", ">±", ">Games", ">Points", ">Dropped after"});
  for (const v1::RaceResult::Player& p : result.players()) {
    const bool leads = p.name() == result.best();
    table.Add({p.name(), leads ? "0" : fmt::format("{:+.1f}", p.elo()),
               leads ? "" : fmt::format("{:.1f}", p.elo95()), Grouped(p.games()),
               fmt::format("{:.1f}", p.points()),
               p.has_dropped_after() ? Grouped(p.dropped_after()) : ""});
  }
  out.Add(std::move(table));
  const double percent = 100 * result.confidence();
  if (!result.decided()) {
    out.Line("{} leads, but the race is not decided", result.best());
  } else if (result.equal().empty()) {
    out.Line("{} is the strongest, with {:g}% confidence", result.best(), percent);
  } else {
    out.Line("{} is within {:g} Elo of the strongest, with {:g}% confidence", result.best(),
             result.margin(), percent);
    // A race can end before one that is far behind has been dropped.
    std::vector<std::string> level;
    for (const v1::RaceResult::Player& p : result.players()) {
      if (std::ranges::count(result.equal(), p.name()) > 0 &&
          p.elo() + p.elo95() >= -result.margin())
        level.push_back(p.name());
    }
    if (!level.empty())
      out.Line("It is equal to {}, as far as these games can tell", fmt::join(level, ", "));
  }
  out.Line("A winner's lead is partly luck: measure it with a fresh match");
  PrintTally(result.tally(), out);
}

v1::Conclusion ConcludeRace(const v1::JobStatus& job) {
  return Unwrap<v1::RaceResult>(job.result()).decided() ? v1::POSITIVE : v1::INCONCLUSIVE;
}

}  // namespace

extern const JobKind kRaceKind = {
    .name = "race",
    .matches = [](const v1::JobSpec& spec) { return Holds<v1::RaceSpec>(spec.other()); },
    .result_type = v1::RaceResult::descriptor,
    .min_engines = 2,
    .max_engines = kMaxJobEngines,
    .resolve = ResolveRace,
    .start = StartWithOpenings<RaceJob>,
    .print = PrintRace,
    .is_adaptive = AlwaysAdaptive,
    .conclude = ConcludeRace};

}  // namespace sumito
