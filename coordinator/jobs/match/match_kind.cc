#include "coordinator/jobs/match/match.pb.h"
#include "coordinator/jobs/match/match_job.h"
#include "coordinator/jobs/results/statistics.h"
#include "coordinator/jobs/results/typed.h"
#include "eval/records/limits.h"

namespace sumito {
namespace {

absl::Status ResolveMatch(v1::JobSpec& spec, const Variant& /*variant*/, JobInputs& /*inputs*/) {
  return ResolveMatchSpec(*spec.mutable_match());
}

void UpgradeMatch(v1::JobSpec& spec, const Variant& /*variant*/) {
  if (!spec.match().has_sprt()) return;
  v1::SprtBounds& bounds = *spec.mutable_match()->mutable_sprt();
  if (bounds.alpha() == 0) bounds.set_alpha(0.05);
  if (bounds.beta() == 0) bounds.set_beta(0.05);
}

// The usual interval assumes that the number of games was fixed beforehand.
void PrintAnytimeRange(const v1::MatchResult& result, Document& out) {
  EloRange range;
  if (result.has_anytime_low()) range.low = result.anytime_low();
  if (result.has_anytime_high()) range.high = result.anytime_high();
  if (range.low || range.high) out.Line("Valid at any stopping time: {} Elo", FormatRange(range));
}

void PrintMatch(const v1::JobStatus& job, Document& out) {
  auto result = Unwrap<v1::MatchResult>(job.result());
  // This part is about the first test alone.
  if (result.has_then()) result.mutable_sprt()->set_verdict(v1::SprtResult::H1);
  out.Line("{} against {}: {} games, +{} -{} ={}", job.spec().engines(0).name(),
           job.spec().engines(1).name(), Grouped(result.tally().games()), Grouped(result.wins()),
           Grouped(result.losses()), Grouped(result.draws()));
  if (result.tally().games() > 0) {
    PrintElo(result.estimate(), out);
    if (result.has_sprt()) PrintSprt(result.sprt(), out);
    if (result.has_sprt() || job.state() != v1::DONE) PrintAnytimeRange(result, out);
  }
  if (result.identical()) {
    out.Line("The engines {}, so no strength was lost: H1",
             result.tally().games() == 0 ? "are identical" : "play identically");
  }
  PrintTally(result.tally(), out);
  if (!result.has_then()) return;
  out.Add(Document::StateLine());
  out.Line("Then at {}:", DescribeLimit(job.spec().match().then()));
  out.Add(result.then());
}

v1::Conclusion ConcludeMatch(const v1::JobStatus& job) {
  const auto result = Unwrap<v1::MatchResult>(job.result());
  if (result.has_narrow_enough() && !result.narrow_enough()) return v1::INCONCLUSIVE;
  return result.has_sprt() ? ConclusionOf(result.sprt()) : v1::POSITIVE;
}

constexpr JobKind MatchKind(std::string_view name, bool (*matches)(const v1::JobSpec&)) {
  return {.name = name,
          .matches = matches,
          .result_type = v1::MatchResult::descriptor,
          .min_engines = 2,
          .max_engines = 2,
          .rated = true,
          .resolve = ResolveMatch,
          .start = StartWithOpenings<MatchJob>,
          .print = PrintMatch,
          .conclude = ConcludeMatch,
          .upgrade_version1 = UpgradeMatch};
}

}  // namespace

extern const JobKind kMatchKind =
    MatchKind("match", [](const v1::JobSpec& spec) { return spec.has_match(); });
extern const JobKind kSprtKind =
    MatchKind("sprt", [](const v1::JobSpec& spec) { return spec.match().has_sprt(); });

}  // namespace sumito
