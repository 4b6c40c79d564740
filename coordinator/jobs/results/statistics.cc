#include "coordinator/jobs/results/statistics.h"
#include <fmt/ranges.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "coordinator/stats/choosing/intervals.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

EloRange LikelihoodRangeOf(const v1::EloResult& estimate) {
  EloRange range;
  if (estimate.has_elo_low()) range.low = estimate.elo_low();
  if (estimate.has_elo_high()) range.high = estimate.elo_high();
  return range;
}

}  // namespace

void ResolveSprt(v1::SprtBounds& bounds) {
  if (bounds.alpha() == 0) bounds.set_alpha(0.05);
  if (bounds.beta() == 0) bounds.set_beta(0.05);
}

Sprt SprtOf(const v1::SprtBounds& bounds) {
  return {bounds.elo0(), bounds.elo1(), bounds.logistic(), bounds.alpha(), bounds.beta()};
}

v1::EloResult EloResultOf(const UnitScores& scores) {
  const EloEstimate estimate = EstimateElo(scores);
  v1::EloResult result;
  for (const uint64_t count : scores.ToPentanomial()) result.add_penta(count);
  result.set_elo(estimate.elo);
  result.set_elo95(estimate.elo95);
  result.set_los(estimate.los);
  result.set_nelo(estimate.nelo);
  result.set_nelo95(estimate.nelo95);
  result.set_elo_is_bound(IsEloClamped(scores));
  result.set_elo95_is_unsound(!IsMarginSound(scores));
  const auto [low, high] = LikelihoodRange(scores);
  if (low) result.set_elo_low(*low);
  if (high) result.set_elo_high(*high);
  return result;
}

v1::SprtResult SprtResultOf(const Sprt& sprt, double llr) {
  v1::SprtResult result;
  result.set_llr(llr);
  if (sprt.Judge(llr) == Sprt::Verdict::kH0) result.set_verdict(v1::SprtResult::H0);
  if (sprt.Judge(llr) == Sprt::Verdict::kH1) result.set_verdict(v1::SprtResult::H1);
  result.set_llr_lower(sprt.LowerBound());
  result.set_llr_upper(sprt.UpperBound());
  result.set_elo0(sprt.elo0);
  result.set_elo1(sprt.elo1);
  result.set_elo_model(sprt.logistic ? v1::SprtResult::logistic : v1::SprtResult::normalized);
  return result;
}

v1::Conclusion ConclusionOf(const v1::SprtResult& sprt) {
  if (sprt.verdict() == v1::SprtResult::inconclusive) return v1::INCONCLUSIVE;
  return sprt.verdict() == v1::SprtResult::H0 ? v1::NEGATIVE : v1::POSITIVE;
}

void AddRatings(const Ratings& ratings, const std::string& pool, v1::RatingList& list) {
  bool bounded = false;
  for (const Rating& rating : ratings.players) {
    v1::RatedPlayer& player = *list.add_players();
    player.set_name(ToUtf8(rating.name));
    player.set_elo(rating.elo);
    player.set_elo95(rating.elo95);
    player.set_games(std::llround(rating.games));
    player.set_points(rating.points);
    if (rating.los) player.set_los(*rating.los);
    if (rating.bound != Rating::Bound::kNone) {
      bounded = true;
      player.set_bound(rating.bound == Rating::Bound::kAtLeast ? v1::RatedPlayer::lower
                                                               : v1::RatedPlayer::upper);
    }
    if (ratings.groups > 1) player.set_group(rating.group + 1);
    if (!pool.empty()) player.set_pool(pool);
  }
  const std::string where = pool.empty() ? "" : pool + ": ";
  if (ratings.groups > 1) {
    list.add_notes(fmt::format(
        "{}the players form {} groups that never met; ratings compare only within a group", where,
        ratings.groups));
  }
  if (bounded) {
    list.add_notes(where +
                   "some players never lost or never scored against the rest; their "
                   "ratings are bounds, as if half a point had gone the other way");
  }
  if (ratings.advantage95 > 0) {
    v1::RatingList::Advantage& advantage = *list.add_advantages();
    advantage.set_pool(pool);
    advantage.set_elo(ratings.advantage);
    advantage.set_elo95(ratings.advantage95);
    if (!list.has_first_move_advantage()) list.set_first_move_advantage(ratings.advantage);
  }
}

absl::StatusOr<v1::RatingList> RatePools(const Pools& pools, const RatingOptions& options,
                                         std::map<std::string, Ratings>* fits) {
  std::multimap<double, const Pools::value_type*> by_size;
  bool anchored = options.anchor.empty();
  for (const auto& pool : pools) {
    double games = 0;
    for (const ResultTable::Meeting& meeting : pool.second.meetings()) games += meeting.games;
    if (games > 0) by_size.emplace(-games, &pool);
    anchored = anchored || std::ranges::count(pool.second.names(), options.anchor) > 0;
  }
  if (!anchored) return BadInput("the anchor {} has no rated games", Quote(options.anchor));
  v1::RatingList list;
  for (const auto& [size, pool] : by_size) {
    SUMITO_ASSIGN_OR_RETURN(Ratings ratings, FitRatings(pool->second, options));
    AddRatings(ratings, pool->first, list);
    if (fits != nullptr) (*fits)[pool->first] = std::move(ratings);
  }
  if (by_size.size() > 1) {
    list.add_notes(
        fmt::format("the games differ in rules or limits, so they are rated in {} pools; --pool "
                    "joins those of one game",
                    by_size.size()));
  }
  return list;
}

bool IsSweepElo(double elo, int sides) {
  return elo > EloOfScore(1, sides) - 0.01 || elo < EloOfScore(0, sides) + 0.01;
}

std::array<std::string, 2> EloCells(double elo, double elo95, uint64_t games, int sides) {
  if (!IsSweepElo(elo, sides)) return {fmt::format("{:+.1f}", elo), fmt::format("{:.1f}", elo95)};
  const double half_point = 0.5 / static_cast<double>(games);
  const double bound = EloOfScore(elo > 0 ? 1 - half_point : half_point, sides);
  return {fmt::format("{} {:+.1f}", elo > 0 ? "≥" : "≤", bound), ""};
}

std::string EloCell(const v1::RatedPlayer& player) {
  const char* bound = player.bound() == v1::RatedPlayer::lower ? "≥ " : "≤ ";
  return fmt::format("{}{:+.1f}", player.has_bound() ? bound : "", player.elo());
}

std::string FormatRange(const EloRange& range) {
  if (range.low && range.high) return fmt::format("{:+.1f} to {:+.1f}", *range.low, *range.high);
  if (range.low) return fmt::format("at least {:+.1f}", *range.low);
  return range.high ? fmt::format("at most {:+.1f}", *range.high) : "any";
}

std::string FormatElo(const v1::EloResult& estimate) {
  if (!estimate.elo95_is_unsound())
    return fmt::format("{:+.1f} ± {:.1f} Elo", estimate.elo(), estimate.elo95());
  return FormatRange(LikelihoodRangeOf(estimate)) +
         (estimate.elo_is_bound() ? " Elo, a bound" : " Elo");
}

void PrintElo(const v1::EloResult& estimate, Document& out) {
  if (estimate.elo_is_bound()) {
    out.Line("Elo    has only a bound: one engine took every point, or nearly");
  } else if (estimate.elo95_is_unsound()) {
    out.Line("Elo    {:+.1f}, from results too few or too alike for a margin", estimate.elo());
  } else {
    out.Line("Elo    {:+.1f} ± {:.1f}", estimate.elo(), estimate.elo95());
    out.Line("nElo   {:+.1f} ± {:.1f}", estimate.nelo(), estimate.nelo95());
  }
  if (estimate.elo95_is_unsound()) {
    out.Line("Range  {}, with 95% confidence", FormatRange(LikelihoodRangeOf(estimate)));
  } else {
    out.Line("LOS    {:.1f}%", 100 * estimate.los());
  }
  out.Line("Pairs  [{}] (LL, LD, DD or WL, WD, WW)", fmt::join(estimate.penta(), ","));
}

void PrintSprt(const v1::SprtResult& sprt, Document& out) {
  out.Line("LLR    {:.3f} ({:.2f}, {:.2f}) for {} Elo in [{}, {}]: {}", sprt.llr(),
           sprt.llr_lower(), sprt.llr_upper(), v1::SprtResult::Scale_Name(sprt.elo_model()),
           sprt.elo0(), sprt.elo1(), v1::SprtResult::Verdict_Name(sprt.verdict()));
}

void PrintRatings(const v1::RatingList& list, Document& out) {
  const auto heading = [&](int index) {
    const v1::RatedPlayer& p = list.players(index);
    return p.pool() + (p.has_group() ? fmt::format(" (group {})", p.group()) : "");
  };
  for (int first = 0, next = 0; first < list.players_size(); first = next) {
    if (first > 0) out.Line("");
    if (!heading(first).empty()) out.Line("{}", Trim(heading(first)));
    Table table({">#", "Engine", ">Elo", ">±", ">Games", ">Points", ">Beats next"});
    for (; next < list.players_size() && heading(next) == heading(first); ++next) {
      const v1::RatedPlayer& p = list.players(next);
      table.Add({std::to_string(next - first + 1), p.name(), EloCell(p),
                 fmt::format("{:.1f}", p.elo95()), Grouped(p.games()),
                 fmt::format("{:.1f}", p.points()),
                 p.has_los() ? fmt::format("{:.0f}%", 100 * p.los()) : ""});
    }
    out.Add(std::move(table));
  }
  for (const v1::RatingList::Advantage& a : list.advantages()) {
    out.Line("The first move is worth {:+.1f} ± {:.1f} Elo{}{}", a.elo(), a.elo95(),
             a.pool().empty() ? "" : " in ", a.pool());
  }
  PrintNotes(list.notes(), out);
}

void PrintNotes(const google::protobuf::RepeatedPtrField<std::string>& notes, Document& out) {
  for (const std::string& note : notes) out.Line("Note: {}", note);
}

void PrintTerms(const google::protobuf::RepeatedPtrField<v1::Term>& terms, Document& out) {
  Table table({"Term", ">Weight", ">Std. error"});
  for (const v1::Term& term : terms) {
    table.Add(
        {term.name(), fmt::format("{:.5g}", term.value()), fmt::format("{:.3g}", term.error())});
  }
  out.Add(std::move(table));
}

void PrintTally(const v1::GameTally& tally, Document& out) {
  for (const v1::GameTally::Forfeits& f : tally.forfeits())
    out.Line("Forfeits by {}: {} ({})", f.engine(), Grouped(f.games()), f.reason());
  out.set_digest(tally.digest());
}

}  // namespace sumito
