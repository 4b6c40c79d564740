#include "coordinator/scheduling/workers/matching.h"

#include <algorithm>
#include <vector>

#include "core/text/strings.h"

namespace sumito {
namespace {

bool HasAbility(const v1::Hello& worker, int ability) {
  return std::ranges::count(worker.abilities(), ability) > 0;
}

bool HasAbilities(const v1::Hello& worker, const v1::Needs& needs) {
  return std::ranges::all_of(needs.abilities(),
                             [&](int ability) { return HasAbility(worker, ability); });
}

bool HasPlatform(const v1::Hello& worker, const v1::Needs& needs) {
  return needs.platform().empty() || needs.platform() == PlatformOf(worker);
}

bool HasMemory(const v1::Hello& worker, const v1::Needs& needs) {
  return worker.memory_mb() == 0 || needs.memory_mb() <= worker.memory_mb();
}

// Without a clock, too few threads only make a game slower.
bool HasThreads(const v1::Hello& worker, const v1::Needs& needs) {
  return !needs.timed() ||
         needs.threads() <= (HasAbility(worker, v1::SLOTS) ? worker.threads() : 1);
}

}  // namespace

uint32_t SlotsFor(const WorkerSession& worker, const LiveJob& job) {
  const v1::Hello& hello = worker.hello;
  const v1::Needs& needs = job.needs;
  if (worker.draining || job.ending || job.dispatch.refusals.contains(hello.instance()) ||
      !HasAbilities(hello, needs) || !HasPlatform(hello, needs) ||
      (needs.external() && !hello.allow_external())) {
    return 0;
  }
  if (job.has_long_task()) return std::min(hello.threads(), needs.threads());
  if (hello.fits_only() || !HasMemory(hello, needs) || !HasThreads(hello, needs)) return 0;
  if (!HasAbility(hello, v1::SLOTS)) return 1;
  const uint64_t for_memory =
      hello.memory_mb() == 0
          ? 0
          : (needs.memory_mb() * hello.threads() + hello.memory_mb() - 1) / hello.memory_mb();
  return std::clamp<uint64_t>(std::max<uint64_t>(needs.threads(), for_memory), 1, hello.threads());
}

uint32_t FitThreadsOf(const v1::Hello& worker, const v1::Needs& needs) {
  return std::min(std::max(worker.threads(), worker.fit_threads()), needs.threads());
}

// Workers that share a machine each state their part of its memory, but a fit may have it all.
bool HasMemoryForFit(const v1::Hello& worker, const v1::Needs& needs) {
  return worker.fit_threads() > 0 || HasMemory(worker, needs);
}

std::string DescribeMissingWorker(const Roster& roster, const v1::Needs& needs) {
  std::vector<std::string> lacks;
  const auto note = [&](auto has, std::string words) {
    if (std::ranges::none_of(roster.sessions(),
                             [&](const auto& entry) { return has(entry.second->hello, needs); }))
      lacks.push_back(std::move(words));
  };
  if (needs.external() && !roster.sessions().empty()) {
    note([](const v1::Hello& worker, const v1::Needs&) { return worker.allow_external(); },
         "--allow-external");
  }
  if (needs.timed() && needs.threads() > 1)
    note(HasThreads, fmt::format("{} threads, for option.Threads", needs.threads()));
  if (roster.sessions().empty())
    return lacks.empty() ? "a worker" : "a worker with " + lacks.front();
  if (std::ranges::count(needs.abilities(), v1::FITS) == 0)
    note(HasMemory, fmt::format("{} MB of memory, for option.Hash", needs.memory_mb()));
  note(HasPlatform, "the platform " + needs.platform());
  note(HasAbilities, "a newer Sumito");
  return lacks.empty() ? "a worker that can run it" : "a worker with " + Join(lacks, " and ");
}

}  // namespace sumito
