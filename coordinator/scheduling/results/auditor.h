// Having other workers replay a sample of reproducible batches, and judging the answers.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "sumito/v1/store.pb.h"

namespace sumito {

// Two workers who agree settle an audit, and any who disagreed with them is faulty.
class Auditor {
 public:
  using Key = std::pair<uint64_t, uint64_t>;  // The job, and the first unit.

  struct OpenAudit {
    v1::Audit audit;
    bool restored = false;  // From the store.

    bool is_disputed() const { return audit.votes_size() > 1; }
    bool HasVoteBy(const std::string& worker) const;
  };

  // Past this many, batches go unaudited until the queue shortens.
  static constexpr size_t kMaxAudits = 20'000;

  bool HasRoomForAuditOf(const std::string& worker) const;
  // For one that has been stored.
  void Open(v1::Audit audit);
  void Restore(v1::Audit audit);

  // An audit that this worker could take, or null. It is out until Return() or Settle().
  const v1::Audit* Take(const std::string& worker, absl::FunctionRef<bool(uint64_t job)> can_play);
  void Return(Key key);
  // Null once settled or dropped.
  const OpenAudit* Find(Key key) const;
  bool has_waiting() const { return !waiting_.empty(); }
  // Whether one has begun to wait since this was last asked.
  bool TakeOffered() { return std::exchange(offered_, false); }

  // Adds a vote, and returns the workers that it shows to be faulty.
  std::vector<std::string> Settle(Key key, v1::Audit::Vote vote);

  // Those that have had a vote, or have closed, since the store last heard of them.
  std::set<Key>& unsaved() { return unsaved_; }

  // Its audits stay in the store.
  void ForgetJob(uint64_t job);
  // Closes the audits of its answers, and takes its votes out of the others.
  void ForgetWorker(const std::string& worker);
  bool AnyOf(uint64_t job, absl::FunctionRef<bool(const OpenAudit&)> matches) const;

 private:
  void Close(Key key);

  std::map<Key, OpenAudit> audits_;
  std::set<Key> waiting_;
  std::set<Key> unsaved_;
  bool offered_ = false;
};

}  // namespace sumito
