#include "coordinator/jobs/checkpoint.h"
#include "coordinator/jobs/playing/game_job.h"
#include "coordinator/jobs/results/statistics.h"
#include "coordinator/jobs/results/typed.h"
#include "tests/simulation/longest/longest.pb.h"

namespace sumito {
namespace {

class LongestJob final : public GameJob {
 public:
  LongestJob(const v1::JobSpec& spec, const Variant& variant)
      : GameJob(spec, variant), wanted_(Unwrap<v1::LongestSpec>(spec.other()).games()) {}

  uint64_t ExpectedUnits() const override { return wanted_; }

 private:
  void PlanUnit(uint64_t /*unit*/, v1::Unit& out) const override {
    out.set_kind(v1::Unit::SELF_PLAY);
    out.add_engines(0);
    out.set_random_plies(4);
  }

  void FoldResult(const v1::UnitSummary& unit) override {
    if (unit.games(0).plies() <= plies_) return;
    plies_ = unit.games(0).plies();
    number_ = folded();
  }

  void TransferState(Checkpoint& checkpoint) override { checkpoint(plies_, number_); }

  void ReportResult(const v1::GameTally& tally, v1::JobStatus& status) const override {
    v1::LongestResult result;
    *result.mutable_tally() = tally;
    result.set_plies(plies_);
    result.set_number(number_);
    Wrap(result, *status.mutable_result());
    status.set_headline(fmt::format("{} plies", plies_));
  }

  uint64_t wanted_;
  uint32_t plies_ = 0;
  uint64_t number_ = 0;
};

absl::Status ResolveLongest(v1::JobSpec& spec, const Variant& /*variant*/, JobInputs& /*inputs*/) {
  auto asked = Unwrap<v1::LongestSpec>(spec.other());
  if (asked.games() == 0) asked.set_games(50);
  Wrap(asked, *spec.mutable_other());
  return CheckGames(asked.games());
}

void PrintLongest(const v1::JobStatus& job, Document& out) {
  const auto result = Unwrap<v1::LongestResult>(job.result());
  out.Line("Game {} lasted {} plies", result.number(), result.plies());
  PrintTally(result.tally(), out);
}

}  // namespace

extern const JobKind kLongestKind = {
    .name = "longest",
    .matches = [](const v1::JobSpec& spec) { return Holds<v1::LongestSpec>(spec.other()); },
    .result_type = v1::LongestResult::descriptor,
    .units = JobKind::Units::kGames,
    .resolve = ResolveLongest,
    .start = StartPlain<LongestJob>,
    .print = PrintLongest};

}  // namespace sumito
