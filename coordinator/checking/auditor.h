// Having other workers replay a sample of reproducible batches, and judging the answers.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "sumito/v1/play.pb.h"

namespace sumito {

// Two workers who agree settle an audit, and any who disagreed with them is faulty.
class Auditor {
 public:
  struct Vote {
    std::string worker;
    std::vector<uint64_t> fingerprints;
  };

  struct Audit {
    uint64_t job = 0;
    uint64_t job_key = 0;
    uint64_t first_unit = 0;
    std::vector<v1::Unit> units;
    std::vector<Vote> votes;  // The stored answer is the first.
    bool is_out = false;

    bool HasVoteBy(const std::string& worker) const;
  };

  // Past this many, batches go unaudited until the queue shortens.
  static constexpr size_t kMaxAudits = 20'000;

  void Open(Audit audit);

  // The id of an audit that this worker could take, or 0. It is out until Return() or Settle().
  uint64_t Take(const std::string& worker, absl::FunctionRef<bool(uint64_t job)> can_play);
  void Return(uint64_t id);
  // Null once settled or dropped.
  const Audit* Find(uint64_t id) const;
  bool has_waiting() const { return !waiting_.empty(); }

  // Adds a vote, and returns the workers that it shows to be faulty.
  std::vector<std::string> Settle(uint64_t id, Vote vote);

  void DropIf(absl::FunctionRef<bool(const Audit&)> unwanted);
  bool Any(absl::FunctionRef<bool(const Audit&)> matches) const;

 private:
  std::map<uint64_t, Audit> audits_;
  std::set<uint64_t> waiting_;
  uint64_t next_id_ = 1;
};

}  // namespace sumito
