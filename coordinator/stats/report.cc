#include "coordinator/stats/report.h"

#include <algorithm>

namespace sumito {

std::string DumpJson(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json ParseJson(const std::string& text) {
  Json json = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  return json.is_object() ? json : Json::object();
}

void ReportElo(const UnitScores& scores, Json& report) {
  const EloEstimate estimate = EstimateElo(scores);
  report["penta"] = scores.ToPentanomial();
  report["elo"] = estimate.elo;
  report["elo95"] = estimate.elo95;
  report["los"] = estimate.los;
  report["nelo"] = estimate.nelo;
  report["nelo95"] = estimate.nelo95;
  report["elo_is_bound"] = scores.IsSweep();
}

void ReportSprt(const Sprt& sprt, double llr, Json& report) {
  report["llr"] = llr;
  report["verdict"] = VerdictName(sprt.Judge(llr));
  report["llr_lower"] = sprt.LowerBound();
  report["llr_upper"] = sprt.UpperBound();
  report["elo0"] = sprt.elo0;
  report["elo1"] = sprt.elo1;
  report["elo_model"] = sprt.logistic ? "logistic" : "normalized";
}

void ReportRatings(const Ratings& ratings, const std::string& pool, Json& report) {
  for (const char* key : {"players", "notes"}) {
    if (!report.contains(key)) report[key] = Json::array();
  }
  for (const Rating& rating : ratings.players) {
    Json player = {{"name", rating.name},
                   {"elo", rating.elo},
                   {"elo95", rating.elo95},
                   {"games", std::llround(rating.games)},
                   {"points", rating.points}};
    if (rating.los) player["los"] = *rating.los;
    if (rating.bound != Rating::Bound::kNone)
      player["bound"] = rating.bound == Rating::Bound::kAtLeast ? "lower" : "upper";
    if (ratings.groups > 1) player["group"] = rating.group + 1;
    if (!pool.empty()) player["pool"] = pool;
    report["players"].push_back(std::move(player));
  }
  const std::string where = pool.empty() ? "" : pool + ": ";
  if (ratings.groups > 1) {
    report["notes"].push_back(fmt::format(
        "{}the players form {} groups that never met; ratings compare only within a group", where,
        ratings.groups));
  }
  if (std::ranges::any_of(ratings.players,
                          [](const Rating& r) { return r.bound != Rating::Bound::kNone; })) {
    report["notes"].push_back(where +
                              "some players never lost or never scored against the rest; their "
                              "ratings are bounds, as if half a point had gone the other way");
  }
  if (ratings.advantage95 > 0) {
    report["advantages"].push_back(
        {{"pool", pool}, {"elo", ratings.advantage}, {"elo95", ratings.advantage95}});
    report.emplace("first_move_advantage", ratings.advantage);
  }
}

}  // namespace sumito
