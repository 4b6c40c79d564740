// An engine's score by colour, opening, game length, termination, worker and opponent.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "coordinator/report/explain/seen_game.h"
#include "sumito/v1/job.pb.h"

namespace sumito {

class ScoreTables {
 public:
  // `length_ends` are the plies at which each range of lengths but the last ends, in rising order.
  ScoreTables(const v1::JobSpec& spec, const Rules& rules, std::vector<uint32_t> length_ends);

  void AddUnit(std::span<const SeenGame> games, const std::string& worker);
  void Report(v1::Explanation& out, std::vector<Suspicion>& suspicions) const;

 private:
  using Row = v1::Explanation::Score;
  struct Group {
    GroupScore score;
    Row row;
  };
  // In the order of the numbers, and then of the names.
  using Key = std::pair<uint32_t, std::string>;
  using Groups = std::map<Key, Group>;
  using Rows = google::protobuf::RepeatedPtrField<Row>;

  static void AddGames(std::span<const SeenGame> games, auto key_of, Groups& groups);
  static void Fill(const Groups& groups, Rows& rows);
  Key FamilyOf(const SeenGame& game) const;
  Key LengthOf(const SeenGame& game) const;
  void TestAgainstRest(std::string_view table, std::string_view where, const Groups& groups,
                       Rows& rows, std::vector<Suspicion>& suspicions) const;
  void TestColours(v1::Explanation& out, std::vector<Suspicion>& suspicions) const;

  const Rules* rules_;
  std::vector<std::string> engines_;
  std::vector<std::pair<std::string, Position>> layouts_;
  std::vector<uint32_t> length_ends_;
  RunningMean units_;
  GroupScore all_;
  Groups colours_;
  Groups positions_;  // Until there are too many.
  Groups families_;
  Groups lengths_;
  Groups terminations_;
  Groups workers_;
  Groups opponents_;
};

}  // namespace sumito
