#include "coordinator/jobs/train/generation_size.h"

#include <algorithm>
#include <cmath>

namespace sumito {
namespace {

// Early generations are quick, and later ones, which have less to find, get more games. With a
// budget each takes a share of the time spent so far. Without one each is a multiple of the last.
constexpr double kShareOfTimeSpent = 0.3;
constexpr double kShortestSeconds = 2;
constexpr double kLongestSeconds = 600;
constexpr double kGrowthWithoutBudget = 1.35;
constexpr uint64_t kFirstGames = 400;
constexpr double kMaxGenerationGames = 400'000;
// A run that starts with a network plays this many games for each second of a short budget.
constexpr double kFirstGamesPerSecond = 25;
// With fewer games than this for each thread, most threads would wait for the last few.
constexpr double kMinGamesPerThread = 6;
// Extra games that are left over are played next, while too few would leave threads idle.
constexpr double kExtraMargin = 1.3;
// A gate that gains less than this says that the games have little left to teach at their depth.
constexpr double kHealthyGain = 25;
constexpr uint32_t kRejectionsThatLevelOff = 2;

class Sizer {
 public:
  Sizer(const v1::JobSpec& spec, const TrainingHistory& history)
      : train_(spec.train()),
        history_(history),
        last_(history.last.value_or(TrainingHistory::Generation{.model = train_.fit().model()})),
        needs_(InfoOf(last_.model).training),
        first_nodes_(spec.conditions().limit().nodes()) {}

  std::optional<GenerationSize> Size() const {
    if (train_.generations() > 0 && history_.next > train_.generations()) return std::nullopt;
    std::optional<GenerationSize> size = train_.budget_seconds() > 0 ? ByTime() : BySchedule();
    if (size && history_.next == train_.generations()) size->extra_games = 0;
    return size;
  }

 private:
  // Deeper games are no help if there would be too few of them.
  uint64_t NodesFor(double games_at_last_depth) const {
    if (!history_.last) return first_nodes_;
    const uint64_t window_games =
        history_.network_may_follow ? InfoOf(v1::NNUE).training.window_games : needs_.window_games;
    const bool enough = window_games > 0
                            ? history_.games >= window_games
                            : games_at_last_depth > 2 * kFirstGames || train_.games() > 0;
    if (last_.gate_elo >= kHealthyGain || !enough || GamesToReachNetwork() > 0) return last_.nodes;
    return std::max(last_.nodes, std::min(train_.max_nodes(), last_.nodes * 4 / 3));
  }

  // Once patterns have levelled off, the run plays what a network needs and moves on.
  double GamesToReachNetwork() const {
    const uint64_t needed = InfoOf(v1::NNUE).training.min_games;
    if (!history_.network_may_follow || history_.rejected_in_a_row < kRejectionsThatLevelOff)
      return 0;
    return static_cast<double>(needed - std::min(needed, history_.games));
  }

  static double Ratio(uint64_t nodes, uint64_t deeper) {
    return deeper > 0 ? static_cast<double>(nodes) / static_cast<double>(deeper) : 1;
  }

  double Scheduled(uint32_t generation, uint64_t nodes) const {
    if (train_.games() > 0) return static_cast<double>(train_.games());
    const double games =
        kFirstGames * std::pow(kGrowthWithoutBudget, generation - 1.0) * Ratio(first_nodes_, nodes);
    // A run that began with a network gives it all that it needs each time.
    const double least = static_cast<double>(needs_.min_games) / (train_.fit().has_model() ? 1 : 4);
    return std::clamp(games, std::max(least, kFirstGames / 2.0), kMaxGenerationGames);
  }

  // Half of each generation's games are played ahead, while the one before is fitted and gated.
  GenerationSize BySchedule() const {
    const uint64_t nodes = NodesFor(Scheduled(history_.next, last_.nodes));
    double games = Scheduled(history_.next, nodes) - static_cast<double>(last_.extra_games);
    if (train_.games() == 0) games = std::max(games, GamesToReachNetwork());
    return {static_cast<uint64_t>(std::max(1.0, games)), nodes,
            static_cast<uint64_t>(Scheduled(history_.next + 1, nodes) / 2)};
  }

  double GamesToFillCluster() const {
    return kMinGamesPerThread * static_cast<double>(history_.threads);
  }

  std::optional<GenerationSize> ByTime() const {
    if (!history_.last) {
      const auto games =
          std::clamp<uint64_t>(std::llround(kFirstGamesPerSecond * train_.budget_seconds()),
                               kFirstGames, std::max(kFirstGames, needs_.min_games));
      if (train_.games() > 0) return GenerationSize{train_.games(), first_nodes_};
      const auto wide = static_cast<uint64_t>(GamesToFillCluster());
      return GenerationSize{std::max(games, wide), first_nodes_, wide > games ? wide : 0};
    }
    const double left = train_.budget_seconds() - history_.seconds;
    if (left < last_.seconds * (train_.games() > 0 ? 1 : 0.5)) return std::nullopt;
    // A network's generations never shrink: it would learn fewer games by heart.
    const double least = std::max(kShortestSeconds, needs_.window_games > 0 ? last_.seconds : 0);
    double seconds =
        std::min(kLongestSeconds, std::max(least, kShareOfTimeSpent * history_.seconds));
    const bool final = left < 1.7 * seconds;
    if (final) seconds = 0.95 * left;

    const double pace = static_cast<double>(last_.games) / last_.seconds;
    double games = std::max(kFirstGames / 2.0, pace * std::min(4 * last_.seconds, seconds));
    if (GamesToReachNetwork() / pace + InfoOf(v1::NNUE).training.min_seconds < left)
      games = std::max(games, GamesToReachNetwork());
    const uint64_t nodes = games >= 4 * GamesToFillCluster() ? NodesFor(games) : last_.nodes;
    games = train_.games() > 0 ? static_cast<double>(train_.games())
                               : std::max(games * Ratio(last_.nodes, nodes), GamesToFillCluster());
    // As many as the threads that the last fit and gate left idle could have played.
    const double idle = (0.8 * last_.fit_seconds + last_.gate_seconds) / last_.selfplay_seconds *
                            static_cast<double>(last_.games) -
                        static_cast<double>(last_.gate_games);
    const double extra = std::clamp(idle * kExtraMargin, 0.0, 1.5 * games);
    return GenerationSize{static_cast<uint64_t>(games), nodes,
                          final ? 0 : static_cast<uint64_t>(extra)};
  }

  const v1::TrainSpec& train_;
  const TrainingHistory& history_;
  const TrainingHistory::Generation last_;
  const TrainingNeeds& needs_;
  const uint64_t first_nodes_;
};

}  // namespace

std::optional<GenerationSize> SizeGeneration(const v1::JobSpec& spec,
                                             const TrainingHistory& history) {
  return Sizer(spec, history).Size();
}

}  // namespace sumito
