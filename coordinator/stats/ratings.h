// Bradley-Terry ratings by maximum likelihood, with a draw as half a win.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/status/status.h"

namespace sumito {

inline constexpr size_t kMaxRatedPlayers = 5000;

// The games of one pool of players, summed by who met whom.
class ResultTable {
 public:
  struct Meeting {
    uint32_t first;  // Who moved first or, with more than two sides, played alone.
    uint32_t second;
    double games = 0;
    double points = 0;  // The first's.
    // Of the units that began with a game of this meeting: the sums of the first's scores in them.
    double units = 0;
    double unit_sum = 0;
    double unit_squares = 0;

    void Transfer(auto& archive) {
      archive(first, second, games, points, units, unit_sum, unit_squares);
    }
  };

  struct Game {
    uint32_t first;
    uint32_t second;
    double score;
  };

  explicit ResultTable(int sides = 2) : sides_(sides) {}

  // Adds the player if the name is new.
  uint32_t Player(std::string_view name);
  // `score` is the first's, from 0 to 1.
  void AddGame(uint32_t first, uint32_t second, double score);
  // The same for several, whose waits for memory then overlap.
  void AddGames(std::span<const Game> games);
  // Says that one game for each side, already added, came from one opening. `score` is the first's
  // total.
  void NoteUnit(uint32_t first, uint32_t second, double score);
  // Adds whole units by the sums of the first's scores in them. Who moved first is not kept.
  void AddMatch(uint32_t first, uint32_t second, double units, double sum, double squares);

  // Only the games of these two against each other.
  ResultTable Between(std::string_view a, std::string_view b) const;

  int sides() const { return sides_; }
  std::span<const std::string> names() const { return names_; }
  std::span<const Meeting> meetings() const { return meetings_; }

  void Transfer(auto& archive) { archive(names_, players_, meetings_, meeting_of_); }

 private:
  Meeting& MeetingOf(uint32_t first, uint32_t second);

  int sides_;
  std::vector<std::string> names_;
  absl::flat_hash_map<std::string, uint32_t> players_;
  std::vector<Meeting> meetings_;
  absl::flat_hash_map<uint64_t, uint32_t> meeting_of_;
};

struct RatingOptions {
  bool first_move_advantage = false;
  // Fixes this player at `anchor_elo`, and measures the margins from it. Otherwise the mean is 0.
  std::string anchor;
  double anchor_elo = 0;
  // Lets Ratings::Lead95() be used, for a number for every two players.
  bool keep_covariance = false;
};

struct Rating {
  enum class Bound : uint8_t { kNone, kAtLeast, kAtMost };

  std::string name;
  double elo = 0;
  double elo95 = 0;
  double games = 0;
  double points = 0;
  // The likelihood that it is stronger than the next in its group.
  std::optional<double> los;
  // A player or clique that won or lost everything against the rest has no finite rating. It is
  // placed as if half a point had gone the other way.
  Bound bound = Bound::kNone;
  // Players in different groups never met, even through others, and cannot be compared.
  int group = 0;
};

struct Ratings {
  std::vector<Rating> players;  // By group, strongest first.
  int groups = 0;
  double advantage = 0;
  double advantage95 = 0;
  std::vector<double> covariance;  // Of `players`, by rows.

  // The 95% margin of the difference between two players of one group, by their places in
  // `players`.
  double Lead95(size_t a, size_t b) const;
};

absl::StatusOr<Ratings> FitRatings(const ResultTable& table, const RatingOptions& options);

}  // namespace sumito
