// The numbered openings of a job.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "coordinator/jobs/job_kind.h"
#include "coordinator/jobs/playing/key_table.h"
#include "coordinator/jobs/playing/quiet_lines.h"
#include "core/random/random.h"

namespace sumito {

// Chooses how openings are made, unless that is set. `pairs` says whether the job plays pairs.
void ResolveOpeningMethod(const GameInfo& game, bool pairs, v1::Openings& openings);

// From a book, shuffled by the seed; or made by play, roughly level and distinct even under the
// board's symmetries. Sharp ones are short random lines from layouts in which the sides soon meet,
// where the game has such layouts. In the cloning games they are quiet lines.
class Openings {
 public:
  // The book has one opening to a line, as FormatBook() writes it. With `cycle`, openings repeat
  // once they run out. All of a book is checked, however few of its openings are kept.
  static absl::StatusOr<Openings> Create(const v1::JobSpec& spec, const Variant& variant,
                                         JobInputs& inputs, bool cycle,
                                         size_t most_kept = SIZE_MAX);

  // How many openings there are, or `wanted` if that is fewer.
  uint64_t Available(uint64_t wanted);
  // Position text, for an index that is available.
  std::string At(uint64_t index) const;
  // Sets the unit's start to that, and its line to the moves that the book gave for it.
  void Assign(uint64_t index, v1::Unit& unit) const;

  // The most that there can be, as far as is known yet.
  uint64_t limit() const { return complete_ && !cycle_ ? size() : ~uint64_t{0}; }
  bool from_book() const { return !book_.empty(); }
  uint64_t book_size() const { return book_.size(); }
  const Position& start() const { return start_; }
  // For sharp openings in a cloning game.
  const std::optional<QuietLines>& quiet_lines() const { return quiet_; }

  // Those made so far.
  void Transfer(Checkpoint& checkpoint);

 private:
  Openings(const v1::JobSpec& spec, const Variant& variant, const Position& start, bool cycle);

  absl::Status ReadBook(std::string_view book, BlockedRule blocked_rule, size_t most_kept);
  uint64_t size() const { return from_book() ? book_.size() : attempts_.size(); }
  Position Make(uint64_t index, uint32_t attempt) const;
  Position PlayRandomMoves(Position position, uint32_t plies, Random& random) const;
  const Position& StartOf(uint64_t index) const;
  bool IsLevelEnough(const Position& position, uint32_t attempt) const;
  void MakeAnother();

  const Rules* rules_;
  Position start_;
  std::vector<Position> layouts_;  // If there are any, they take the place of start_.
  std::optional<QuietLines> quiet_;
  uint64_t seed_;
  uint32_t usual_plies_;
  std::optional<uint32_t> fixed_plies_;
  bool cycle_;
  bool complete_ = false;
  std::vector<Position> book_;
  absl::flat_hash_map<std::string, v1::OpeningLine> lines_;  // By position text.
  // For each opening made, the attempt that gave it, from which it can be made again.
  std::vector<uint16_t> attempts_;
  KeyTable<absl::flat_hash_set<uint64_t>> seen_;
};

// Whether the spec's start and book give any openings.
absl::Status CheckOpenings(const v1::JobSpec& spec, const Variant& variant, JobInputs& inputs);

}  // namespace sumito
