// Finds the strongest of several players, in as few games as it can.
//
// Those still in the race play a round robin, and are rated by Bradley-Terry from all games so far.
// Each difference of ratings has a confidence sequence, with the error rate split among the rivals
// of the best player. A player drops out when another is surely stronger, and the race ends when
// nobody left can be more than the margin above the leader.
#pragma once

#include <cstdint>
#include <vector>

namespace sumito {

class Race {
 public:
  // Rises whenever the same results would lead to other games.
  static constexpr uint32_t kRevision = 1;

  struct Settings {
    uint32_t players = 2;
    int sides = 2;
    double margin = 10;
    double confidence = 0.95;
    uint64_t lag = 1;
  };

  // The pairings of one round share its opening.
  struct Pairing {
    uint32_t first;
    uint32_t second;
    uint64_t round;
  };

  struct Standing {
    double elo = 0;
    double error = 0;  // The standard error of its difference from the leader.
    // It is at most this much above the leader, and at least `least`, at any stopping time.
    double most = 0;
    double least = 0;
    uint64_t units = 0;
    double score = 0;         // The sum over those.
    uint64_t dropped_at = 0;  // Units into the race, or 0 while it is in.

    void Transfer(auto& archive) { archive(elo, error, most, least, units, score, dropped_at); }
  };

  explicit Race(const Settings& settings);

  // For a unit from folded() to before folded() + lag.
  Pairing Plan(uint64_t unit) const;
  // Takes the first player's score in unit folded(), from 0 to 1.
  void Fold(double score);
  // Rates everybody now. Folding does so by itself from time to time.
  void Judge();

  uint64_t folded() const { return folded_; }
  bool decided() const { return decided_; }
  uint32_t leader() const { return leader_; }
  const std::vector<Standing>& standings() const { return standings_; }
  // If the ratings are right.
  double ExpectedUnitsLeft() const;

  void Transfer(auto& archive) {
    archive(folded_, next_look_, decided_, leader_, standings_, meetings_, stages_);
  }

 private:
  // The units of one player against copies of another.
  struct Meetings {
    double count = 0;
    double sum = 0;
    double squares = 0;

    void Transfer(auto& archive) { archive(count, sum, squares); }
  };
  struct Stage {
    uint64_t first_unit = 0;
    uint64_t first_round = 0;
    std::vector<uint32_t> players;

    void Transfer(auto& archive) { archive(first_unit, first_round, players); }
  };
  class Covariance;

  Covariance Rate();
  // Half the width of the confidence sequence for a difference that has this variance.
  double Radius(double variance) const;
  void Drop(const Covariance& covariance);

  Settings settings_;
  uint64_t folded_ = 0;
  uint64_t next_look_;
  bool decided_ = false;
  uint32_t leader_ = 0;
  std::vector<Standing> standings_;
  std::vector<Meetings> meetings_;  // By first player and second.
  std::vector<Stage> stages_;
};

}  // namespace sumito
