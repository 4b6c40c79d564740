// Which of a job's units are stored, which are out, and which have been folded.
#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "coordinator/jobs/job.h"
#include "coordinator/jobs/range_set.h"

namespace sumito {

// The methods that do not say otherwise leave the logic alone, and may be called while another
// thread has it.
class UnitLedger {
 public:
  // Bounds the results that wait in memory behind one slow unit.
  static constexpr uint64_t kMaxUnitsAhead = 1 << 20;

  // `checkpoint_bytes` is the size of the checkpoint that the logic was restored from.
  explicit UnitLedger(std::unique_ptr<Job> logic, uint64_t checkpoint_bytes = 0);

  Job& logic() { return *logic_; }
  const Job& logic() const { return *logic_; }

  // These two are as of the last Fold().
  uint64_t folded() const { return folded_; }
  // It has all its units, or has failed: nothing more is folded.
  bool ended() const { return ended_; }
  // One past the last unit that is stored or out.
  uint64_t reached() const { return claimed_.end(); }
  const RangeSet& stored() const { return stored_; }

  // The first units that are neither stored nor out, and can be planned: at most `most`. It uses
  // the logic.
  Range Unclaimed(uint64_t most);
  void Claim(Range range) { claimed_.Add(range); }
  // Makes those that are not stored available again.
  void Release(Range range);

  // Takes results that are now on disk. Only the first may have been folded already.
  void Accept(uint64_t first_unit, v1::UnitSummaries summaries);
  // These two use the logic. Folds up to `most` of the results that are next in order, and stops
  // where the logic has slow work. Returns whether it could have folded more.
  bool Fold(uint64_t most);
  // Does the slow work too.
  void FoldAll();

  // Whether folding the units since the last checkpoint again would cost more than another one.
  bool IsCheckpointDue() const { return (folded_ - checkpoint_units_) * 400 > checkpoint_bytes_; }
  bool HasFoldedSinceCheckpoint() const { return folded_ > checkpoint_units_; }
  void NoteCheckpoint(uint64_t units, uint64_t bytes) {
    checkpoint_units_ = units;
    checkpoint_bytes_ = bytes;
  }

 private:
  std::unique_ptr<Job> logic_;
  uint64_t folded_;
  bool ended_ = false;
  RangeSet stored_;
  RangeSet claimed_;                             // Stored or out.
  std::map<uint64_t, v1::UnitSummaries> ahead_;  // Stored, but not all folded.
  uint64_t checkpoint_units_;
  uint64_t checkpoint_bytes_;
};

}  // namespace sumito
