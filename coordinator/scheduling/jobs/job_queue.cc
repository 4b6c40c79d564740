#include "coordinator/scheduling/jobs/job_queue.h"

#include <algorithm>

namespace sumito {
namespace {

// A family that had no work for a while gets no more than this much priority for it.
constexpr double kMaxShareCredit = 0.5;

std::pair<bool, uint64_t> PlaceInFamily(const LiveJob& job) {
  return {job.stored.status.filler(), job.id()};
}

}  // namespace

// A newcomer starts level with the others, and so does not have the cluster to itself to catch up.
void JobQueue::Add(LiveJob& job) {
  const LiveJob& root = job.root();
  const auto [entry, added] = families_.try_emplace(root.id());
  Family& family = entry->second;
  if (family.ready.empty()) {
    family.priority = root.spec().priority();
    family.share_used = std::max(family.share_used,
                                 share_reached_[family.priority] - (added ? 0 : kMaxShareCredit));
    order_.insert(PlaceOf(root.id(), family));
  }
  family.ready[PlaceInFamily(job)] = &job;
}

void JobQueue::Remove(const LiveJob& job) {
  const auto family = families_.find(job.root().id());
  if (family != families_.end() && family->second.ready.erase(PlaceInFamily(job)) > 0 &&
      family->second.ready.empty()) {
    order_.erase(PlaceOf(family->first, family->second));
  }
}

void JobQueue::Forget(const LiveJob& job) {
  Remove(job);
  if (job.parent == nullptr) families_.erase(job.id());
}

void JobQueue::Charge(const LiveJob& job, double seconds) {
  const LiveJob& root = job.root();
  Family& family = families_[root.id()];
  const bool queued = order_.erase(PlaceOf(root.id(), family)) > 0;
  double& reached = share_reached_[family.priority];
  reached = std::max(reached, family.share_used);
  family.share_used += seconds / root.spec().share();
  if (queued) order_.insert(PlaceOf(root.id(), family));
}

LiveJob* JobQueue::FindFirst(absl::FunctionRef<bool(LiveJob&)> matches) const {
  for (const Place& place : order_) {
    for (const auto& [place_in_family, job] : families_.at(std::get<2>(place)).ready) {
      if (matches(*job)) return job;
    }
  }
  return nullptr;
}

}  // namespace sumito
