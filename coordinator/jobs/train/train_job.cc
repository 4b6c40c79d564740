#include "coordinator/jobs/train/train_job.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "coordinator/jobs/engines.h"
#include "coordinator/jobs/fit/fit.pb.h"
#include "coordinator/jobs/match/match.pb.h"
#include "coordinator/jobs/results/statistics.h"
#include "coordinator/jobs/results/typed.h"

namespace sumito {
namespace {

constexpr uint32_t kEarlyGenerations = 3;
constexpr uint64_t kGamesForPolicy = 3000;
constexpr uint64_t kFewestGateGames = 120;

// Of the search's scores in a fit's targets. Results are too noisy to count for much in a few
// games, but in a cloning game a network that is taught little else stops gaining.
double ScoreWeight(const Rules& rules, v1::Model model, uint64_t games) {
  constexpr double kEnoughGames = 150'000;
  if (model != v1::NNUE || rules.info().can_repeat) return 0.9;
  return std::lerp(0.9, 0.55, std::min(1.0, static_cast<double>(games) / kEnoughGames));
}

}  // namespace

TrainJob::TrainJob(const v1::JobSpec& spec, const Variant& variant)
    : Job(spec), variant_(variant), promoted_({spec.engines(0)}) {}

std::string TrainJob::StepName(uint32_t generation, std::string_view step) {
  return fmt::format("g{}-{}", generation, step);
}

uint64_t TrainJob::GamesOf(uint32_t generation, std::string_view step) const {
  const v1::JobStatus* found = StepOf(generation, step);
  return found != nullptr ? found->spec().selfplay().games() : 0;
}

bool TrainJob::IsEarly() const {
  return generation_ <= kEarlyGenerations && promoted_[0].built_in().weights().empty();
}

void TrainJob::OnStepDone() {
  ladder_.reset();
  while (const v1::JobStatus* gate = FinishedStep(StepName(generation_, "gate")))
    EndGeneration(*gate);
}

void TrainJob::EndGeneration(const v1::JobStatus& gate) {
  const v1::JobStatus& selfplay = *StepOf(generation_, "selfplay");
  const auto fitted = Unwrap<v1::FitResult>(StepOf(generation_, "fit")->result());
  const v1::Engine& candidate = gate.spec().engines(0);
  v1::TrainResult::Generation& record = generations_.emplace_back();
  record.set_generation(generation_);
  record.set_name(candidate.name());
  record.set_games(selfplay.games() +
                   (train().budget_seconds() > 0 ? 0 : GamesOf(generation_ - 1, "extra")));
  record.set_nodes(selfplay.spec().conditions().limit().nodes());
  record.set_positions(fitted.positions());
  record.set_loss(fitted.loss());
  if (fitted.has_validation_loss()) record.set_validation_loss(fitted.validation_loss());
  record.set_gate_elo(Unwrap<v1::MatchResult>(gate.result()).estimate().elo());
  record.set_promoted(record.gate_elo() > 1e-6);
  record.set_seconds(gate.parent_seconds() + gate.seconds());
  rejected_in_a_row_ = record.promoted() ? 0 : rejected_in_a_row_ + 1;
  games_played_ += selfplay.games() + GamesOf(generation_, "extra");
  if (record.promoted()) {
    // The gate chose this version, which flatters it, so it is rated from fresh games against the
    // versions one, two and four places back. A gate seldom plays all the games that it may.
    const uint64_t most = gate.spec().match().games();
    const uint64_t games = train().gate_games() > 0 ? most : std::max(kFewestGateGames, most / 4);
    for (const size_t back : {1, 2, 4}) {
      if (back > promoted_.size()) continue;
      rating_matches_.push_back({StepName(generation_, fmt::format("rating-{}", back)),
                                 promoted_.size(), promoted_.size() - back,
                                 games / (back == 1 ? 2 : 4)});
    }
    promoted_.push_back(candidate);
  }
  ++generation_;
}

StepPlan TrainJob::PlanSteps(double seconds) {
  StepPlan plan;
  for (size_t& next = versions_registered_; next < promoted_.size(); ++next)
    AddEngine(promoted_[next], promoted_[next - 1].name(), plan);

  bool goes_on = true;
  const v1::JobStatus* selfplay = StepOf(generation_, "selfplay");
  const v1::JobStatus* played_ahead = StepOf(generation_ - 1, "extra");
  const v1::JobStatus* fit = StepOf(generation_, "fit");
  if (selfplay == nullptr) {
    goes_on = PlanSelfPlay(seconds, plan);
  } else if (fit == nullptr) {
    if (selfplay->state() == v1::DONE &&
        (played_ahead == nullptr || played_ahead->state() == v1::DONE))
      PlanFit(seconds, plan);
  } else if (fit->state() == v1::DONE && StepOf(generation_, "gate") == nullptr) {
    PlanGate(*fit, plan);
  }
  for (; ratings_planned_ < rating_matches_.size(); ++ratings_planned_) {
    const RatingMatch& match = rating_matches_[ratings_planned_];
    if (FindStep(match.step) == nullptr)
      AddMatch(match.step, promoted_[match.version], promoted_[match.earlier], match.games, plan);
  }

  done_ = plan.done = !goes_on && plan.steps.empty() && unfinished_steps() == 0;
  if (done_) {
    v1::Engine named = best();
    named.set_name(train().name());
    AddEngine(named, best().name(), plan);
  }
  return plan;
}

v1::JobSpec& TrainJob::AddSeededStep(std::string name, StepPlan& plan) const {
  // A run that goes on from another's weights must not replay its openings.
  const uint64_t seed = Fingerprint(name, Fingerprint(promoted_[0].identity(), spec().seed()));
  v1::JobSpec& step = AddStep(std::move(name), plan).spec;
  step.set_seed(seed);
  return step;
}

TrainingHistory TrainJob::History(double seconds) const {
  TrainingHistory history = {.next = generation_,
                             .games = games_played_,
                             .rejected_in_a_row = rejected_in_a_row_,
                             .seconds = seconds,
                             .threads = cluster_threads()};
  if (generations_.empty()) return history;
  const v1::JobStatus& selfplay = *StepOf(generation_ - 1, "selfplay");
  const v1::JobStatus& fit = *StepOf(generation_ - 1, "fit");
  const v1::JobStatus& gate = *StepOf(generation_ - 1, "gate");
  history.last = {.games = selfplay.games(),
                  .nodes = generations_.back().nodes(),
                  .extra_games = GamesOf(generation_ - 1, "extra"),
                  .model = fit.spec().fit().settings().model(),
                  .gate_elo = generations_.back().gate_elo(),
                  .seconds = std::max(1e-3, seconds - selfplay.parent_seconds()),
                  .selfplay_seconds = std::max(1e-3, selfplay.seconds()),
                  .fit_seconds = fit.seconds(),
                  .gate_seconds = gate.seconds(),
                  .gate_games = gate.games()};
  history.network_may_follow = !train().fit().has_model() && history.last->model == v1::PATTERNS &&
                               variant_.rules->info().training.ends_with_network;
  return history;
}

bool TrainJob::PlanSelfPlay(double seconds, StepPlan& plan) const {
  const std::optional<GenerationSize> size = SizeGeneration(spec(), History(seconds));
  if (!size) return false;
  const auto add = [&](std::string_view name, uint64_t games) {
    v1::JobSpec& step = AddSeededStep(StepName(generation_, name), plan);
    *step.add_engines() = best();
    if (size->nodes > 0) step.mutable_conditions()->mutable_limit()->set_nodes(size->nodes);
    step.mutable_selfplay()->set_games(games);
  };
  add("selfplay", size->games);
  if (size->extra_games == 0) return true;
  add("extra", size->extra_games);
  plan.steps.back().filler = true;
  return true;
}

// Starts from the best weights. After a failed gate the window holds more of that version's games.
void TrainJob::PlanFit(double seconds, StepPlan& plan) const {
  v1::JobSpec& step = AddSeededStep(StepName(generation_, "fit"), plan);
  *step.add_engines() = best();
  v1::FitSettings& settings = *step.mutable_fit()->mutable_settings() = train().fit();
  if (!settings.has_model()) {
    TrainingStage stage = {.early = IsEarly(),
                           .games = games_played_ + GamesOf(generation_, "selfplay")};
    if (const v1::JobStatus* last = StepOf(generation_ - 1, "fit"))
      stage.last_fitted = last->spec().fit().settings().model();
    if (train().budget_seconds() > 0) stage.seconds_left = train().budget_seconds() - seconds;
    settings.set_model(ChooseTrainingModel(*variant_.rules, stage));
  }
  // A policy starts from the whole window, once that is enough to beat the built-in order. After
  // that it needs only the games that are new.
  if (settings.policy() && UsesPolicy(best())) {
    settings.set_policy_games(std::max(
        kGamesForPolicy, GamesOf(generation_, "selfplay") + GamesOf(generation_ - 1, "extra")));
  } else if (settings.policy()) {
    settings.set_policy(!IsEarly() &&
                        games_played_ + GamesOf(generation_, "selfplay") >= kGamesForPolicy);
  }
  const uint64_t least =
      InfoOf(settings.model()).training.window_games > 0 ? train().network_window_games() : 0;
  uint64_t games = 0;
  for (uint32_t back = 0; back < generation_ && (back < train().window() || games < least);
       ++back) {
    for (const v1::JobStatus* data :
         {StepOf(generation_ - back, "selfplay"), StepOf(generation_ - back - 1, "extra")}) {
      if (data == nullptr) continue;
      step.mutable_fit()->add_data()->set_job(data->id());
      games += data->games();
    }
  }
  // Named terms fitted to results alone soon stop improving, and then the search's scores teach
  // more.
  if (!settings.has_score_weight() && !IsEarly())
    settings.set_score_weight(ScoreWeight(*variant_.rules, settings.model(), games));
}

void TrainJob::PlanGate(const v1::JobStatus& fit, StepPlan& plan) const {
  v1::Engine candidate = fit.product();
  candidate.set_name(fmt::format("{}-g{}", train().name(), generation_));
  const uint64_t played = GamesOf(generation_, "selfplay") + GamesOf(generation_ - 1, "extra");
  const uint64_t games = train().gate_games() > 0
                             ? train().gate_games()
                             : std::clamp<uint64_t>(played / 6, kFewestGateGames, 4000);
  v1::MatchSpec& gate =
      *AddMatch(StepName(generation_, "gate"), candidate, best(), games, plan).mutable_match();
  gate.set_unrated(true);
  gate.mutable_sprt()->set_elo0(-20);
  gate.mutable_sprt()->set_elo1(40);
}

v1::JobSpec& TrainJob::AddMatch(std::string name, const v1::Engine& first, const v1::Engine& second,
                                uint64_t games, StepPlan& plan) const {
  v1::JobSpec& step = AddSeededStep(std::move(name), plan);
  *step.add_engines() = first;
  *step.add_engines() = second;
  step.mutable_openings()->clear_random_plies();
  step.mutable_match()->set_games(std::max<uint64_t>(1, games / variant_.sides()) *
                                  variant_.sides());
  return step;
}

const v1::RatingList& TrainJob::Ladder() const {
  if (ladder_) return *ladder_;
  ResultTable table(variant_.sides());
  table.Player(promoted_[0].name());
  for (const RatingMatch& match : rating_matches_) {
    const v1::JobStatus* step = FinishedStep(match.step);
    if (step == nullptr) continue;
    const auto result = Unwrap<v1::MatchResult>(step->result());
    const uint32_t earlier = table.Player(promoted_[match.earlier].name());
    table.AddMatch(table.Player(promoted_[match.version].name()), earlier,
                   static_cast<double>(step->units()), result.points(), result.unit_squares());
  }
  AddRatings(FitRatings(table, {.anchor = promoted_[0].name()}).value_or(Ratings()), "",
             ladder_.emplace());
  return *ladder_;
}

void TrainJob::Report(v1::JobStatus& status) const {
  v1::TrainResult result;
  result.set_best(best().name());
  result.set_games(games_of_steps());
  *result.mutable_ladder() = Ladder();
  std::map<std::string, const v1::RatedPlayer*> rated;
  for (const v1::RatedPlayer& player : result.ladder().players()) rated[player.name()] = &player;
  for (const v1::TrainResult::Generation& generation : generations_) {
    v1::TrainResult::Generation& point = *result.add_generations() = generation;
    if (const auto player = rated.find(point.name()); player != rated.end()) {
      point.set_elo(player->second->elo());
      point.set_elo95(player->second->elo95());
    }
  }
  Wrap(result, *status.mutable_result());
  *status.mutable_product() = best();

  const double by_count =
      train().generations() > 0 ? (generation_ - 1.0) / train().generations() : 0;
  const double by_time =
      train().budget_seconds() > 0 ? status.seconds() / train().budget_seconds() : 0;
  status.set_progress(done_ ? 1 : std::min(0.99, std::max(by_count, by_time)));
  std::string headline;
  for (const std::string_view step : {"selfplay", "fit", "gate"}) {
    if (StepOf(generation_, step) != nullptr)
      headline = fmt::format("generation {}: {}, ", generation_, step);
  }
  headline += "best " + best().name();
  // It is not rated until its rating games are in.
  if (const auto player = rated.find(best().name()); player != rated.end())
    headline += fmt::format(" ({:+.0f} Elo)", player->second->elo());
  status.set_headline(headline);
  if (done_ && promoted_.size() == 1) {
    status.add_warnings(fmt::format(
        "no generation gained, so the best is still the starting engine, {}; give it more games",
        best().name()));
  }
}

}  // namespace sumito
