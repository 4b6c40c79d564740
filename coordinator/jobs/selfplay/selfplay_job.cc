// Games of one engine against itself, as training data.
#include <algorithm>
#include <cmath>

#include "coordinator/jobs/checkpoint.h"
#include "coordinator/jobs/playing/paired_job.h"
#include "coordinator/jobs/playing/quiet_lines.h"
#include "coordinator/jobs/results/statistics.h"
#include "coordinator/jobs/results/typed.h"
#include "coordinator/jobs/selfplay/selfplay.pb.h"
#include "core/rules/self_play_start.h"

namespace sumito {
namespace {

class SelfPlayJob final : public GameJob {
 public:
  SelfPlayJob(const v1::JobSpec& spec, const Variant& variant, Openings openings)
      : GameJob(spec, variant), openings_(std::move(openings)) {
    for (const std::string& fen : this->spec().selfplay().starts())
      layouts_.push_back({.fen = fen});
    const v1::UsualPlies& usual = spec.openings().usual_plies();
    game_.layouts = layouts_;
    game_.openings = {usual.pair(), usual.min_rounds(), usual.max_rounds(), usual.per_round(),
                      /*all_layouts=*/true};
  }

  uint64_t ExpectedUnits() const override { return spec().selfplay().games(); }

 private:
  struct Mean {
    double sum = 0;
    double squares = 0;

    void Add(double value) {
      sum += value;
      squares += value * value;
    }
    double Margin(double count) const {
      const double mean = sum / count;
      return kZ95 * std::sqrt(std::max(0.0, squares / count - mean * mean) / count);
    }
    void Transfer(auto& archive) { archive(sum, squares); }
  };

  void PlanUnit(uint64_t unit, v1::Unit& out) const override {
    Random random(Mix(spec().seed() + 2, unit));
    out.set_kind(v1::Unit::SELF_PLAY);
    out.add_engines(0);
    if (openings_.from_book()) {
      openings_.Assign(unit, out);
    } else if (const std::optional<QuietLines>& quiet = openings_.quiet_lines()) {
      // With more stones on the board, the random plies that follow rarely lose them all.
      const Position start =
          quiet->Play(openings_.start(), 4 + random.Below(8), QuietLines::kSound, random);
      out.set_start(variant().rules->FormatPosition(start));
    } else {
      out.set_start(layouts_.empty() ? spec().openings().start()
                                     : std::string(DrawSelfPlayLayout(game_, random).fen));
    }
    uint32_t plies = DrawSelfPlayPlies(game_, random);
    if (openings_.from_book()) plies = 2 + random.Below(3);
    out.set_random_plies(spec().openings().has_random_plies() ? spec().openings().random_plies()
                                                              : plies);
  }

  void FoldResult(const v1::UnitSummary& unit) override {
    const v1::Outcome& game = unit.games(0);
    positions_ += unit.positions();
    first_wins_ += game.points(0) == kGamePoints ? 1 : 0;
    draws_ += Count(WinnersOf(game, variant().sides())) > 1 ? 1 : 0;
    score_.Add(static_cast<double>(game.points(0)) / kGamePoints);
    plies_.Add(game.plies());
  }

  void TransferState(Checkpoint& checkpoint) override {
    checkpoint(positions_, first_wins_, draws_, score_, plies_);
  }

  void ReportResult(const v1::GameTally& tally, v1::JobStatus& status) const override {
    const auto count = static_cast<double>(std::max<uint64_t>(1, games()));
    v1::SelfPlayResult result;
    *result.mutable_tally() = tally;
    result.set_positions(positions_);
    result.set_first_player_wins(first_wins_);
    result.set_draws(draws_);
    result.set_first_player_score(score_.sum / count);
    result.set_first_player_score95(score_.Margin(count));
    result.set_plies(plies_.sum / count);
    result.set_plies95(plies_.Margin(count));
    Wrap(result, *status.mutable_result());
    status.set_headline(fmt::format("{} positions", positions_));
  }

  Openings openings_;
  std::vector<Layout> layouts_;
  GameInfo game_;  // Its layouts and openings, as the spec has them.
  uint64_t positions_ = 0;
  uint64_t first_wins_ = 0;
  uint64_t draws_ = 0;
  Mean score_;  // The first side's.
  Mean plies_;
};

// Unless a start is given, some games are played from all their layouts: in Abalone an engine that
// only counts marbles never meets the other side from the standard one.
void ResolveStarts(v1::JobSpec& spec, const Variant& variant, bool all_layouts) {
  spec.mutable_selfplay()->clear_starts();
  if (!all_layouts || !spec.openings().start().empty()) return ResolveStart(spec, variant);
  for (const Layout& layout : variant.rules->info().layouts)
    spec.mutable_selfplay()->add_starts(std::string(layout.fen));
}

absl::Status ResolveSelfPlay(v1::JobSpec& spec, const Variant& variant, JobInputs& /*inputs*/) {
  ResolveStarts(spec, variant, variant.rules->info().openings.all_layouts);
  return CheckGames(spec.selfplay().games());
}

void UpgradeSelfPlay(v1::JobSpec& spec, const Variant& variant) {
  ResolveStarts(spec, variant, variant.rules->name().starts_with("abalone"));
}

void PrintSelfPlay(const v1::JobStatus& job, Document& out) {
  const auto result = Unwrap<v1::SelfPlayResult>(job.result());
  out.Line("{} games: {} positions", Grouped(result.tally().games()), result.positions());
  PrintTally(result.tally(), out);
}

}  // namespace

extern const JobKind kSelfPlayKind = {
    .name = "selfplay",
    .matches = [](const v1::JobSpec& spec) { return spec.has_selfplay(); },
    .result_type = v1::SelfPlayResult::descriptor,
    .units = JobKind::Units::kGames,
    .resolve = ResolveSelfPlay,
    .start = StartWithOpenings<SelfPlayJob, /*kAlwaysCycle=*/true>,
    .print = PrintSelfPlay,
    .upgrade_version1 = UpgradeSelfPlay};

}  // namespace sumito
