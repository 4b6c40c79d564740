#include "coordinator/report/explain/speeds.h"

#include <algorithm>
#include <cmath>

#include "coordinator/stats/elo.h"
#include "eval/records/limits.h"

namespace sumito {
namespace {

// No two machines are equally fast, so a worker is tested for being slower than this.
constexpr double kSlowSpeed = 0.75;
constexpr double kLeastUnitsForSpeed = 3;
// A move that is quicker than this was not searched, and its time is mostly rounding.
constexpr double kLeastMicrosecondsPerMove = 5;

// A worker's mean for one engine, and the variance of that mean.
struct WorkerMean {
  const std::string* worker;
  double units;
  double mean;
  double variance;
};

// The slowest first. One with few units is taken to vary at least as all do.
std::vector<WorkerMean> WorkerMeans(const std::map<std::string, RunningMean>& by_worker) {
  double spread = 0;
  double freedom = 0;
  for (const auto& [worker, speeds] : by_worker) {
    spread += speeds.spread();
    freedom += speeds.count() - 1;
  }
  std::vector<WorkerMean> means;
  for (const auto& [worker, speeds] : by_worker) {
    if (speeds.count() < kLeastUnitsForSpeed) continue;
    const double variance = std::max(spread / freedom, speeds.spread() / (speeds.count() - 1));
    means.push_back({&worker, speeds.count(), speeds.mean(), variance / speeds.count()});
  }
  std::ranges::stable_sort(means, {}, &WorkerMean::mean);
  return means;
}

}  // namespace

void Speeds::Totals::Add(const Effort& effort) {
  ++moves;
  microseconds += static_cast<double>(effort.microseconds);
  depths += effort.depth;
  moves_with_depth += effort.depth > 0 ? 1 : 0;
  if (effort.nodes == 0) return;
  nodes += static_cast<double>(effort.nodes);
  ++moves_with_nodes;
  microseconds_with_nodes += static_cast<double>(effort.microseconds);
}

Speeds::Speeds(const v1::JobSpec& spec) {
  for (const v1::Engine& engine : spec.engines())
    engines_.push_back({engine.name(), IsTimed(LimitFor(engine, spec.conditions()))});
}

void Speeds::AddUnit(std::span<const SeenGame> games, const std::string& worker) {
  std::map<uint32_t, Totals> in_unit;
  for (const SeenGame& game : games) {
    if (!game.record->has_efforts()) continue;
    ++games_by_worker_[worker];
    const v1::Outcome& outcome = game.outcome();
    for (int side = 0; side < outcome.engines_size(); ++side) {
      Engine& engine = engines_[outcome.engines(side)];
      Totals& own = in_unit[outcome.engines(side)];
      ++engine.games;
      if (engine.timed && side < outcome.clock_left_size())
        engine.clock_left.Add(outcome.clock_left(side) / 1000.0);
      for (size_t ply = 0; ply < game.movers.size(); ++ply) {
        if (game.movers[ply] != side) continue;
        const std::optional<Effort> effort = EffortAt(*game.record, ply);
        if (!effort) continue;
        own.Add(*effort);
        engine.totals.Add(*effort);
      }
    }
  }
  for (const auto& [index, own] : in_unit) {
    Engine& engine = engines_[index];
    if (own.microseconds <= kLeastMicrosecondsPerMove * own.moves) continue;
    // Without a count of nodes, a move is a fixed amount of work unless time limits it.
    if (engine.totals.nodes == 0 && !engine.timed) {
      engine.by_worker[worker].Add(std::log(own.moves / own.microseconds));
    } else if (own.microseconds_with_nodes > 0) {
      engine.by_worker[worker].Add(std::log(own.nodes / own.microseconds_with_nodes));
    }
  }
}

void Speeds::ReportEngines(v1::Explanation& out) const {
  for (const Engine& engine : engines_) {
    const Totals& totals = engine.totals;
    if (totals.moves == 0) continue;
    v1::Explanation::EngineEffort& row = *out.add_engines();
    row.set_name(engine.name);
    row.set_moves(std::llround(totals.moves));
    if (totals.depths > 0) row.set_depth(totals.depths / totals.moves_with_depth);
    if (totals.nodes > 0) row.set_nodes(totals.nodes / totals.moves_with_nodes);
    if (totals.microseconds_with_nodes > 0)
      row.set_nps(1e6 * totals.nodes / totals.microseconds_with_nodes);
    row.set_ms_per_move(totals.microseconds / totals.moves / 1e3);
    row.set_seconds_per_game(totals.microseconds / engine.games / 1e6);
    if (engine.clock_left.count() > 0) row.set_clock_left(engine.clock_left.mean());
  }
}

void Speeds::ReportWorkers(v1::Explanation& out, std::vector<Suspicion>& suspicions) const {
  // Sums over engines, weighted by units. The engines of a unit share its noise, so their errors
  // add up as they are.
  struct Comparison {
    double units = 0;
    double gap = 0;
    double error = 0;
  };
  std::map<std::string, Comparison> comparisons;
  for (const Engine& engine : engines_) {
    const std::vector<WorkerMean> means = WorkerMeans(engine.by_worker);
    for (size_t i = 0; i < means.size() && means.size() > 1; ++i) {
      const size_t middle = (means.size() - 2) / 2;
      const WorkerMean& usual = means[middle < i ? middle : middle + 1];
      Comparison& comparison = comparisons[*means[i].worker];
      comparison.units += means[i].units;
      comparison.gap += means[i].units * (means[i].mean - usual.mean);
      comparison.error += means[i].units * std::sqrt(means[i].variance + usual.variance);
    }
  }
  for (const auto& [worker, comparison] : comparisons) {
    const double gap = comparison.gap / comparison.units;
    const double error = comparison.error / comparison.units + 1e-9;
    v1::Explanation::Speed& row = *out.add_speed();
    row.set_name(worker);
    row.set_games(games_by_worker_.at(worker));
    row.set_speed(std::exp(gap));
    SetInterval({0, std::exp(gap - kZ95 * error), std::exp(gap + kZ95 * error)}, row);
    Suspect("speed", row, NormalCdf((gap - std::log(kSlowSpeed)) / error),
            fmt::format("The worker {} is slow: it runs at {:.2f} times the others' speed", worker,
                        row.speed()),
            suspicions);
  }
}

void Speeds::Report(v1::Explanation& out, std::vector<Suspicion>& suspicions) const {
  ReportEngines(out);
  ReportWorkers(out, suspicions);
  if (out.engines().empty())
    out.add_notes("these games were recorded without depth, nodes or time");
}

}  // namespace sumito
