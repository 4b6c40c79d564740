#include "coordinator/scheduling/results/auditor.h"

#include <algorithm>

namespace sumito {
namespace {

constexpr ptrdiff_t kMaxWaitingAuditsInARow = 8;

}  // namespace

bool Auditor::OpenAudit::HasVoteBy(const std::string& worker) const {
  return std::ranges::count(audit.votes(), worker, &v1::Audit::Vote::worker) > 0;
}

// One worker alone is never audited, and must not fill the queue for those who come later.
bool Auditor::HasRoomForAuditOf(const std::string& worker) const {
  const auto by_same_worker = [&](Key key) {
    return audits_.at(key).audit.votes(0).worker() == worker;
  };
  return audits_.size() < kMaxAudits &&
         (std::ssize(waiting_) < kMaxWaitingAuditsInARow ||
          !std::all_of(std::prev(waiting_.end(), kMaxWaitingAuditsInARow), waiting_.end(),
                       by_same_worker));
}

void Auditor::Open(v1::Audit audit) {
  const Key key = {audit.job(), audit.first_unit()};
  audits_[key] = {std::move(audit)};
  Return(key);
}

void Auditor::Restore(v1::Audit audit) {
  if (audit.votes().empty()) return;
  const Key key = {audit.job(), audit.first_unit()};
  Open(std::move(audit));
  audits_[key].restored = true;
}

const v1::Audit* Auditor::Take(const std::string& worker,
                               absl::FunctionRef<bool(uint64_t job)> can_play) {
  const auto found = std::ranges::find_if(
      waiting_, [&](Key key) { return !audits_[key].HasVoteBy(worker) && can_play(key.first); });
  return found == waiting_.end() ? nullptr : &audits_[waiting_.extract(found).value()].audit;
}

void Auditor::Return(Key key) {
  if (!audits_.contains(key)) return;
  waiting_.insert(key);
  offered_ = true;
}

const Auditor::OpenAudit* Auditor::Find(Key key) const {
  const auto found = audits_.find(key);
  return found == audits_.end() ? nullptr : &found->second;
}

void Auditor::Close(Key key) {
  audits_.erase(key);
  waiting_.erase(key);
  unsaved_.insert(key);
}

std::vector<std::string> Auditor::Settle(Key key, v1::Audit::Vote vote) {
  v1::Audit& audit = audits_.at(key).audit;
  std::vector<std::string> faulty;
  for (const v1::Audit::Vote& other : audit.votes()) {
    if (!std::ranges::equal(other.fingerprints(), vote.fingerprints()))
      faulty.push_back(other.worker());
  }
  if (std::ssize(faulty) < audit.votes_size()) {
    Close(key);
    return faulty;
  }
  *audit.add_votes() = std::move(vote);
  unsaved_.insert(key);
  Return(key);
  return {};
}

void Auditor::ForgetJob(uint64_t job) {
  audits_.erase(audits_.lower_bound({job, 0}), audits_.lower_bound({job + 1, 0}));
  waiting_.erase(waiting_.lower_bound({job, 0}), waiting_.lower_bound({job + 1, 0}));
  unsaved_.erase(unsaved_.lower_bound({job, 0}), unsaved_.lower_bound({job + 1, 0}));
}

void Auditor::ForgetWorker(const std::string& worker) {
  std::vector<Key> keys;
  for (const auto& [key, open] : audits_) {
    if (open.HasVoteBy(worker)) keys.push_back(key);
  }
  for (const Key& key : keys) {
    auto& votes = *audits_[key].audit.mutable_votes();
    const auto own = std::ranges::find(votes, worker, &v1::Audit::Vote::worker);
    if (own == votes.begin()) {
      Close(key);
    } else {
      votes.erase(own);
      unsaved_.insert(key);
    }
  }
}

bool Auditor::AnyOf(uint64_t job, absl::FunctionRef<bool(const OpenAudit&)> matches) const {
  return std::any_of(audits_.lower_bound({job, 0}), audits_.lower_bound({job + 1, 0}),
                     [&](const auto& entry) { return matches(entry.second); });
}

}  // namespace sumito
