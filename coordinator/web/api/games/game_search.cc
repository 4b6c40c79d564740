#include "coordinator/web/api/games/game_search.h"

#include <algorithm>
#include <chrono>
#include <limits>
#include <ranges>

#include "coordinator/store/batch_log.h"
#include "coordinator/web/api/games/game_filter.h"
#include "coordinator/web/api/games/games_api.h"

namespace sumito {
namespace {

constexpr std::chrono::milliseconds kSearchTime{200};
constexpr uint64_t kNoEnd = std::numeric_limits<uint64_t>::max();
// The log is read forwards, so going backwards takes this many games at a time.
constexpr uint64_t kBackwardStride = 8192;

// Just before a job's game, counted from 0.
struct GameCursor {
  uint64_t job = kNoEnd;
  uint64_t index = 0;

  static absl::StatusOr<GameCursor> Of(const Parameters& parameters, const std::string& name) {
    const std::string text = parameters.Text(name);
    if (text.empty()) return GameCursor();
    const std::vector<std::string_view> parts = Split(text, '-');
    const std::optional<uint64_t> job = ParseNumber<uint64_t>(parts.front());
    const std::optional<uint64_t> index = ParseNumber<uint64_t>(parts.back());
    if (parts.size() == 2 && job && index) return GameCursor{*job, *index};
    return BadInput("{} is {} but must be the `next` of an earlier page", name, Quote(text));
  }
};

class GameSearch {
 public:
  static absl::StatusOr<GameSearch> Of(Database& database, JobIndex& index,
                                       const Parameters& parameters) {
    IndexedJobs jobs = index.Read(database);
    SUMITO_ASSIGN_OR_RETURN(GameFilter filter, GameFilter::Of(database, jobs, parameters));
    std::erase_if(jobs, [&](const auto& job) { return !filter.MayWantSome(*job); });
    return GameSearch(database, std::move(jobs), std::move(filter));
  }

  std::vector<FoundGame> Forwards(GameCursor from, size_t limit) {
    std::vector<FoundGame> found;
    EachJobFrom(from, [&](const IndexedJob& job, uint64_t first) {
      Scan(job, first, kNoEnd, /*in_time=*/true, [&](uint64_t index, const BriefOutcome& game) {
        if (found.size() == limit) return StopAt(job.id, index);
        found.push_back({job.id, index, std::string(game.serialized)});
        return true;
      });
    });
    return found;
  }

  std::vector<FoundGame> Backwards(GameCursor before, size_t limit) {
    std::vector<FoundGame> found;
    for (const auto& job : jobs_) {
      if (job->id < before.job) continue;
      uint64_t end = std::min(job->id == before.job ? before.index : kNoEnd, StoredGames(*job));
      while (end > 0 && next_.is_null()) {
        const uint64_t first = end - std::min(end, kBackwardStride);
        std::vector<FoundGame> earlier;
        Scan(*job, first, end, /*in_time=*/false, [&](uint64_t index, const BriefOutcome& game) {
          earlier.push_back({job->id, index, std::string(game.serialized)});
          return true;
        });
        const auto taken = static_cast<ptrdiff_t>(std::min(earlier.size(), limit - found.size()));
        found.insert(found.begin(), earlier.end() - taken, earlier.end());
        end = found.size() == limit ? found.front().index : first;
        if (found.size() == limit || IsLate()) StopAt(job->id, end);
      }
      if (!next_.is_null()) break;
    }
    return found;
  }

  uint64_t Count(GameCursor from) {
    uint64_t count = 0;
    EachJobFrom(from, [&](const IndexedJob& job, uint64_t first) {
      if (filter_.WantsAll(job)) {
        count += std::max(StoredGames(job), first) - first;
      } else {
        Scan(job, first, kNoEnd, /*in_time=*/true,
             [&](uint64_t, const BriefOutcome&) { return ++count > 0; });
      }
    });
    return count;
  }

  Json Answer(const char* key, Json found) const {
    return {{key, std::move(found)}, {"next", next_}, {"unknown", filter_.unknown_names()}};
  }

 private:
  using Visitor = absl::FunctionRef<bool(uint64_t index, const BriefOutcome&)>;

  GameSearch(Database& database, IndexedJobs jobs, GameFilter filter)
      : database_(database), jobs_(std::move(jobs)), filter_(std::move(filter)) {}

  // A running job's stored count is only a checkpoint.
  uint64_t StoredGames(const IndexedJob& job) const {
    if (IsPruned(database_, job.id)) return 0;
    return job.games_in_unit *
           (job.state == v1::RUNNING ? FirstMissingUnit(database_, job.id, job.units) : job.units);
  }

  void EachJobFrom(GameCursor from,
                   absl::FunctionRef<void(const IndexedJob&, uint64_t first)> visit) {
    for (const auto& job : std::views::reverse(jobs_)) {
      if (job->id <= from.job && next_.is_null()) visit(*job, job->id == from.job ? from.index : 0);
    }
  }

  // Visits the wanted games from `first` up to `end`, until `visit` returns false.
  void Scan(const IndexedJob& job, uint64_t first, uint64_t end, bool in_time, Visitor visit) {
    end = std::min(end, StoredGames(job));
    if (first >= end) return;
    ScanOutcomes(
        database_, job.id, first / job.games_in_unit, job.units,
        [&](uint64_t unit, std::span<const BriefOutcome> games) {
          uint64_t index = unit * job.games_in_unit;
          // Every search looks at some games, so that it always gets further.
          if (in_time && ++looked_at_ % 256 == 0 && index < end && IsLate())
            return StopAt(job.id, index);
          for (const BriefOutcome& game : games) {
            if (index >= end || (index >= first && filter_.Wants(job, game) && !visit(index, game)))
              return false;
            ++index;
          }
          return true;
        });
  }

  bool IsLate() const { return std::chrono::steady_clock::now() > deadline_; }

  bool StopAt(uint64_t job, uint64_t index) {
    next_ = fmt::format("{}-{}", job, index);
    return false;
  }

  Database& database_;
  IndexedJobs jobs_;
  GameFilter filter_;
  std::chrono::steady_clock::time_point deadline_ = std::chrono::steady_clock::now() + kSearchTime;
  uint64_t looked_at_ = 0;
  Json next_;
};

}  // namespace

absl::StatusOr<Json> FindGames(Database& database, JobIndex& index, const Parameters& parameters) {
  SUMITO_ASSIGN_OR_RETURN(const uint32_t limit, parameters.Limit());
  const bool backwards = !parameters.Text("before").empty();
  SUMITO_ASSIGN_OR_RETURN(const GameCursor cursor,
                          GameCursor::Of(parameters, backwards ? "before" : "cursor"));
  SUMITO_ASSIGN_OR_RETURN(GameSearch search, GameSearch::Of(database, index, parameters));
  SUMITO_ASSIGN_OR_RETURN(Json games,
                          SummariseGames(database, backwards ? search.Backwards(cursor, limit)
                                                             : search.Forwards(cursor, limit)));
  return search.Answer("games", std::move(games));
}

absl::StatusOr<Json> CountGames(Database& database, JobIndex& index, const Parameters& parameters) {
  SUMITO_ASSIGN_OR_RETURN(const GameCursor cursor, GameCursor::Of(parameters, "cursor"));
  SUMITO_ASSIGN_OR_RETURN(GameSearch search, GameSearch::Of(database, index, parameters));
  const uint64_t count = search.Count(cursor);
  return search.Answer("count", count);
}

}  // namespace sumito
