#include "coordinator/jobs/tuning/training.h"

#include <algorithm>
#include <map>

#include "coordinator/jobs/engines.h"
#include "coordinator/stats/report.h"
#include "core/random/random.h"
#include "eval/records/records.h"

namespace sumito {
namespace {

// Each generation takes this share of the time spent so far, so early ones are quick and later
// ones, which have less to find, get more games.
constexpr double kGrowth = 0.3;
constexpr double kShortestSeconds = 2;
constexpr double kLongestSeconds = 600;
constexpr uint64_t kFirstGames = 400;
constexpr uint32_t kEarlyGenerations = 3;
// A gate that gains less than this says that the games have little left to teach at their depth.
constexpr double kHealthyGain = 25;
// Pattern tables level off after about this many games, which are enough for a network to pass
// them. Its first fit is slow, so it needs some of the budget left.
constexpr uint64_t kGamesForNetwork = 30'000;
constexpr double kSecondsForNetwork = 120;
// A run that starts with a network plays that many games first, or this many for each second of a
// short budget.
constexpr double kFirstGamesPerSecond = 25;
constexpr uint32_t kWindow = 4;
// A network learns fewer games than this by heart. Its window reaches back until it holds them, and
// until the run has them, more games teach it more than deeper ones.
constexpr uint64_t kNetworkWindowGames = 200'000;

class Trainer {
 public:
  Trainer(std::span<const v1::JobStatus> children, v1::JobStatus& status)
      : status_(status),
        spec_(status.spec()),
        train_(spec_.train()),
        sides_(Variant::Of(spec_.conditions().rules())->sides()),
        ladder_(sides_) {
    for (const v1::JobStatus& child : children) {
      children_[child.step()] = &child;
      games_ += child.state() == v1::DONE ? child.games() : 0;
    }
    promoted_.push_back(spec_.engines(0));
    ladder_.Player(best().name());
  }

  TrainingPlan Run() {
    for (generation_ = 1; RunGeneration(); ++generation_) {
    }
    if (plan_.done) Register(train_.name(), best(), best().name());
    Describe();
    return std::move(plan_);
  }

 private:
  const v1::Engine& best() const { return promoted_.back(); }

  const v1::JobStatus* Find(uint32_t generation, std::string_view step) const {
    const auto child = children_.find(fmt::format("g{}-{}", generation, step));
    return child == children_.end() ? nullptr : child->second;
  }

  // Returns this generation's step once it is done. Starts it, as `fill` describes it, if it is
  // new.
  template <typename Fill>
  const v1::JobStatus* Need(std::string_view step, Fill fill) {
    const v1::JobStatus* child = Find(generation_, step);
    if (child != nullptr && child->state() == v1::DONE) return child;
    activity_ = fmt::format("generation {}: {}", generation_, step.substr(0, step.find('-')));
    if (child != nullptr) return nullptr;
    auto& [name, spec] = plan_.steps.emplace_back();
    name = fmt::format("g{}-{}", generation_, step);
    *spec.mutable_conditions() = spec_.conditions();
    *spec.mutable_openings() = spec_.openings();
    // A run that goes on from another's weights must not replay its openings.
    spec.set_seed(Fingerprint(name, Fingerprint(spec_.engines(0).identity(), spec_.seed())));
    spec.set_priority(spec_.priority());
    spec.set_share(spec_.share());
    fill(spec);
    return nullptr;
  }

  // Returns whether the generation is complete.
  bool RunGeneration() {
    const bool begun = Find(generation_, "selfplay") != nullptr;
    plan_.done = !begun && SecondsForNext() == 0;
    if (plan_.done) return false;
    const v1::JobStatus* selfplay =
        Need("selfplay", [&](v1::JobSpec& spec) { FillSelfPlay(spec); });
    if (selfplay == nullptr) return false;
    const v1::JobStatus* fit = Need("fit", [&](v1::JobSpec& spec) { FillFit(spec); });
    // More self-play keeps the workers busy during the fit. The next fit learns from it.
    const bool fills = Find(generation_, "extra") != nullptr ||
                       (Find(generation_, "fit") == nullptr && ExtraGames(*selfplay) > 0);
    const bool filled = !fills || Need("extra", [&](v1::JobSpec& spec) {
                                    const uint64_t seed = spec.seed();
                                    spec = selfplay->spec();
                                    spec.set_seed(seed);
                                    spec.mutable_selfplay()->set_games(ExtraGames(*selfplay));
                                  }) != nullptr;
    if (fit == nullptr) return false;
    const std::string name = fmt::format("{}-g{}", train_.name(), generation_);
    v1::Engine candidate = fit->product();
    candidate.set_name(name);
    const uint64_t gate_games = train_.gate_games() > 0
                                    ? train_.gate_games()
                                    : std::clamp<uint64_t>(selfplay->games() / 6, 120, 4000);
    const v1::JobStatus* gate = Need("gate", [&](v1::JobSpec& spec) {
      FillMatch(spec, candidate, best(), gate_games);
      spec.mutable_match()->set_unrated(true);
      spec.mutable_match()->mutable_sprt()->set_elo0(-20);
      spec.mutable_match()->mutable_sprt()->set_elo1(40);
    });
    if (gate == nullptr) return false;
    const Json gated = ParseJson(gate->report_json());
    const Json fitted = ParseJson(fit->report_json());
    last_gain_ = gated.value("elo", 0.0);
    const bool passed = last_gain_ > 1e-6;
    curve_.push_back({{"generation", generation_},
                      {"name", name},
                      {"games", selfplay->games()},
                      {"nodes", selfplay->spec().conditions().limit().nodes()},
                      {"positions", fitted.value("positions", Json())},
                      {"loss", fitted.value("loss", Json())},
                      {"validation_loss", fitted.value("validation_loss", Json())},
                      {"gate_elo", last_gain_},
                      {"promoted", passed},
                      {"seconds", gate->parent_seconds() + gate->seconds()}});
    return (!passed || Promote(candidate, gate_games)) && filled;
  }

  // The gate chose this version, which flatters it, so it is rated from fresh games against the
  // versions one, two and four places back. Returns whether those are done.
  bool Promote(const v1::Engine& version, uint64_t gate_games) {
    Register(version.name(), version, best().name());
    bool rated = true;
    for (const size_t back : {1, 2, 4}) {
      if (back > promoted_.size()) continue;
      const v1::Engine& earlier = promoted_[promoted_.size() - back];
      const v1::JobStatus* match = Need(fmt::format("rating-{}", back), [&](v1::JobSpec& spec) {
        FillMatch(spec, version, earlier, gate_games / (back == 1 ? 2 : 4));
      });
      rated = rated && match != nullptr;
      if (match == nullptr) continue;
      const Json report = ParseJson(match->report_json());
      ladder_.AddMatch(ladder_.Player(version.name()), ladder_.Player(earlier.name()),
                       static_cast<double>(match->units()), report.value("points", 0.0),
                       report.value("unit_squares", 0.0));
    }
    promoted_.push_back(version);
    return rated;
  }

  void Register(const std::string& name, const v1::Engine& engine, const std::string& parent) {
    v1::NamedEngine& named = plan_.versions.emplace_back();
    *named.mutable_engine() = engine;
    named.mutable_engine()->set_name(name);
    named.set_job(status_.id());
    named.set_parent(parent);
  }

  double LastGenerationSeconds() const {
    const v1::JobStatus* last = Find(generation_ - 1, "selfplay");
    return last == nullptr ? 0 : std::max(1e-3, status_.seconds() - last->parent_seconds());
  }

  // How long the next generation should take, or 0 if there should be none.
  double SecondsForNext() const {
    if (train_.generations() > 0 && generation_ > train_.generations()) return 0;
    // A network's generations never shrink: it would learn fewer games by heart.
    const double least = std::max(kShortestSeconds, FittedNetwork() ? LastGenerationSeconds() : 0);
    const double seconds = std::min(kLongestSeconds, std::max(least, kGrowth * status_.seconds()));
    if (train_.budget_seconds() == 0 || generation_ == 1) return seconds;
    const double left = train_.budget_seconds() - status_.seconds();
    if (left < LastGenerationSeconds() * (train_.games() > 0 ? 1 : 0.5)) return 0;
    return left < 1.7 * seconds ? 0.95 * left : seconds;
  }

  uint64_t FirstGames() const {
    if (train_.fit().model() != v1::NNUE) return kFirstGames;
    if (train_.budget_seconds() == 0) return kGamesForNetwork;
    return std::clamp<uint64_t>(std::llround(kFirstGamesPerSecond * train_.budget_seconds()),
                                kFirstGames, kGamesForNetwork);
  }

  void FillSelfPlay(v1::JobSpec& spec) const {
    *spec.add_engines() = best();
    uint64_t games = FirstGames();
    if (const v1::JobStatus* last = Find(generation_ - 1, "selfplay")) {
      const uint64_t before = last->spec().conditions().limit().nodes();
      const uint64_t most =
          train_.max_nodes() > 0 ? train_.max_nodes() : 10 * spec_.conditions().limit().nodes();
      const double scale = std::min(4.0, SecondsForNext() / LastGenerationSeconds());
      games = std::max<uint64_t>(kFirstGames / 2,
                                 std::llround(scale * static_cast<double>(last->games())));
      // Deeper games are no help if there would be too few of them.
      const bool enough = FittedNetwork() ? games_ >= kNetworkWindowGames
                                          : games > 2 * kFirstGames || train_.games() > 0;
      const bool deepen = last_gain_ < kHealthyGain && enough;
      if (before > 0) {
        const uint64_t nodes = deepen ? std::max(before, std::min(most, before * 4 / 3)) : before;
        spec.mutable_conditions()->mutable_limit()->set_nodes(nodes);
        games = games * before / nodes;
      }
    }
    spec.mutable_selfplay()->set_games(train_.games() > 0 ? train_.games() : games);
  }

  // As many as would be played in about the time that the last fit took.
  uint64_t ExtraGames(const v1::JobStatus& selfplay) const {
    const v1::JobStatus* last_fit = Find(generation_ - 1, "fit");
    const double left = train_.budget_seconds() - status_.seconds();
    const bool final = generation_ == train_.generations() ||
                       (train_.budget_seconds() > 0 && left < selfplay.seconds());
    if (last_fit == nullptr || final) return 0;
    return std::llround(std::min(1.0, 0.6 * last_fit->seconds() / selfplay.seconds()) *
                        static_cast<double>(selfplay.games()));
  }

  // Abalone's first games are too aimless for patterns to learn from, but a few named terms can.
  v1::Model ChooseModel(bool early) const {
    const Rules& rules = *Variant::Of(spec_.conditions().rules())->rules;
    if (rules.info().ejects && early) return v1::FEATURES;
    if (rules.grid().hexagonal()) return v1::PATTERNS;
    const bool has_time = train_.budget_seconds() == 0 ||
                          train_.budget_seconds() - status_.seconds() >= kSecondsForNetwork;
    return FittedNetwork() || (games_ >= kGamesForNetwork && has_time) ? v1::NNUE : v1::PATTERNS;
  }

  bool FittedNetwork() const {
    const v1::JobStatus* last = Find(generation_ - 1, "fit");
    return last != nullptr && last->spec().fit().settings().model() == v1::NNUE;
  }

  // Starts from the best weights. After a failed gate the window holds more of that version's
  // games.
  void FillFit(v1::JobSpec& spec) const {
    *spec.add_engines() = best();
    v1::FitSettings& settings = *spec.mutable_fit()->mutable_settings() = train_.fit();
    const bool early =
        generation_ <= kEarlyGenerations && promoted_[0].built_in().weights().empty();
    if (!settings.has_model()) settings.set_model(ChooseModel(early));
    // Named terms fitted to results alone soon stop improving, and then the search's scores teach
    // more.
    if (!settings.has_score_weight() && !early) settings.set_score_weight(0.9);
    const uint32_t window = train_.window() > 0 ? train_.window() : kWindow;
    const uint64_t least =
        train_.window() == 0 && settings.model() == v1::NNUE ? kNetworkWindowGames : 0;
    uint64_t games = 0;
    for (uint32_t back = 0; back < generation_ && (back < window || games < least); ++back) {
      for (const std::string_view step : {"selfplay", "extra"}) {
        const v1::JobStatus* data = Find(generation_ - back, step);
        if (data == nullptr) continue;
        spec.mutable_fit()->add_data()->set_job(data->id());
        games += data->games();
      }
    }
  }

  void FillMatch(v1::JobSpec& spec, const v1::Engine& first, const v1::Engine& second,
                 uint64_t games) const {
    *spec.add_engines() = first;
    *spec.add_engines() = second;
    spec.mutable_openings()->clear_random_plies();
    spec.mutable_match()->set_games(std::max<uint64_t>(1, games / sides_) * sides_);
  }

  void Describe() {
    Json report = {{"best", best().name()}, {"games", games_}};
    ReportRatings(FitRatings(ladder_, {.anchor = promoted_[0].name()}).value_or(Ratings()), "",
                  report);
    std::string rated;  // Empty until its rating games are in.
    for (const Json& player : report["players"]) {
      if (player["name"] == best().name())
        rated = fmt::format(" ({:+.0f} Elo)", player["elo"].get<double>());
      for (Json& point : curve_) {
        if (point["name"] == player["name"])
          point.update({{"elo", player["elo"]}, {"elo95", player["elo95"]}});
      }
    }
    report["generations"] = curve_;
    const double by_count =
        train_.generations() > 0 ? (generation_ - 1.0) / train_.generations() : 0;
    const double by_time =
        train_.budget_seconds() > 0 ? status_.seconds() / train_.budget_seconds() : 0;
    status_.set_progress(plan_.done ? 1 : std::min(0.99, std::max(by_count, by_time)));
    status_.set_games(games_);
    status_.set_headline(fmt::format("{}{}best {}{}", activity_, activity_.empty() ? "" : ", ",
                                     best().name(), rated));
    status_.set_report_json(DumpJson(report));
    *status_.mutable_product() = best();
  }

  v1::JobStatus& status_;
  const v1::JobSpec& spec_;
  const v1::TrainSpec& train_;
  int sides_;
  std::map<std::string, const v1::JobStatus*> children_;
  uint64_t games_ = 0;
  uint32_t generation_ = 1;
  double last_gain_ = 0;
  std::vector<v1::Engine> promoted_;  // With the starting engine first.
  ResultTable ladder_;
  Json curve_ = Json::array();
  std::string activity_;
  TrainingPlan plan_;
};

}  // namespace

TrainingPlan PlanTraining(std::span<const v1::JobStatus> children, v1::JobStatus& status) {
  return Trainer(children, status).Run();
}

}  // namespace sumito
