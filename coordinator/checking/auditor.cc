#include "coordinator/checking/auditor.h"

#include <algorithm>

namespace sumito {

bool Auditor::Audit::HasVoteBy(const std::string& worker) const {
  return std::ranges::count(votes, worker, &Vote::worker) > 0;
}

void Auditor::Open(Audit audit) {
  // One worker alone is never audited, and must not fill the queue for those who come later.
  const auto by_same_worker = [&](uint64_t id) {
    return audits_[id].votes[0].worker == audit.votes[0].worker;
  };
  const bool backed_up = waiting_.size() >= 8 &&
                         std::all_of(std::prev(waiting_.end(), 8), waiting_.end(), by_same_worker);
  if (audits_.size() >= kMaxAudits || backed_up) return;
  audits_[next_id_] = std::move(audit);
  waiting_.insert(next_id_++);
}

uint64_t Auditor::Take(const std::string& worker, absl::FunctionRef<bool(uint64_t job)> can_play) {
  const auto found = std::ranges::find_if(waiting_, [&](uint64_t id) {
    return !audits_[id].HasVoteBy(worker) && can_play(audits_[id].job);
  });
  if (found == waiting_.end()) return 0;
  const uint64_t id = waiting_.extract(found).value();
  audits_[id].is_out = true;
  return id;
}

void Auditor::Return(uint64_t id) {
  if (!audits_.contains(id)) return;
  audits_[id].is_out = false;
  waiting_.insert(id);
}

const Auditor::Audit* Auditor::Find(uint64_t id) const {
  const auto found = audits_.find(id);
  return found == audits_.end() ? nullptr : &found->second;
}

std::vector<std::string> Auditor::Settle(uint64_t id, Vote vote) {
  std::vector<Vote>& votes = audits_[id].votes;
  if (std::ranges::count(votes, vote.fingerprints, &Vote::fingerprints) == 0) {
    votes.push_back(std::move(vote));
    Return(id);
    return {};
  }
  std::vector<std::string> faulty;
  for (const Vote& other : votes) {
    if (other.fingerprints != vote.fingerprints) faulty.push_back(other.worker);
  }
  audits_.erase(id);
  waiting_.erase(id);
  return faulty;
}

void Auditor::DropIf(absl::FunctionRef<bool(const Audit&)> unwanted) {
  std::erase_if(audits_, [&](const auto& entry) { return unwanted(entry.second); });
  std::erase_if(waiting_, [&](uint64_t id) { return !audits_.contains(id); });
}

bool Auditor::Any(absl::FunctionRef<bool(const Audit&)> matches) const {
  return std::ranges::any_of(audits_, [&](const auto& entry) { return matches(entry.second); });
}

}  // namespace sumito
