#include "coordinator/scheduling/workers/roster.h"

#include <cmath>

#include "coordinator/catalog/engine_catalog.h"
#include "core/search/options.h"
#include "eval/engines/bench.h"
#include "eval/records/records.h"

namespace sumito {
namespace {

constexpr uint32_t kMaxWorkerThreads = 4096;
constexpr size_t kMaxWorkers = 100'000;

}  // namespace

Roster::Roster(Environment& environment, const std::map<std::string, std::string>& quarantined)
    : environment_(environment) {
  for (const auto& [name, reason] : quarantined) SetQuarantine(name, reason);
}

absl::Status Roster::CheckHello(const v1::Hello& hello) const {
  const auto refuse = [](const std::string& reason) {
    return absl::FailedPreconditionError(reason + "; run the same Sumito on both");
  };
  if (hello.protocol() != v1::PROTOCOL_1)
    return refuse(fmt::format("the worker speaks protocol {}, and the coordinator {}",
                              hello.protocol(), static_cast<int>(v1::PROTOCOL_1)));
  if (hello.search_revision() != kSearchRevision)
    return refuse(fmt::format("the worker has search revision {}, and the coordinator {}",
                              hello.search_revision(), kSearchRevision));
  static const uint64_t kSignature = QuickSignature(SupportedSimdLevels().back());
  if (hello.signature() != kSignature) {
    return refuse(
        fmt::format("the worker's search signature is {:016x}, and the coordinator's {:016x}, so "
                    "they would play different games",
                    hello.signature(), kSignature));
  }
  if (hello.threads() == 0 || hello.threads() > kMaxWorkerThreads)
    return BadInput("a worker has from 1 to {} threads", kMaxWorkerThreads);
  if (sessions_.size() >= kMaxWorkers)
    return absl::ResourceExhaustedError("the coordinator has as many workers as it takes");
  SUMITO_RETURN_IF_ERROR(CheckName("a SIMD level", hello.simd()));
  SUMITO_RETURN_IF_ERROR(CheckName("a platform", PlatformOf(hello)));
  if (hello.machine().size() > 200 || hello.tools_size() > 100)
    return BadInput(
        "a worker's kind of machine has at most 200 bytes, and it lists at most 100 tools");
  return CheckName("a worker", hello.name());
}

absl::StatusOr<WorkerSession*> Roster::Admit(const std::shared_ptr<WorkerLink>& link,
                                             const v1::Hello& hello) {
  SUMITO_RETURN_IF_ERROR(CheckHello(hello));
  // With the token's name in front, no worker can pass for one that has another token.
  const std::string name =
      link->token_name().empty() ? hello.name() : link->token_name() + "/" + hello.name();
  WorkerRecord& record = records_[name];
  if (!record.status.quarantine().empty()) {
    return Error(absl::StatusCode::kPermissionDenied,
                 "the worker {} is quarantined: {}. `sumito workers --readmit` lets it back", name,
                 record.status.quarantine());
  }
  record.status.set_name(name);
  record.status.set_threads(hello.threads());
  record.status.set_simd(hello.simd());
  record.status.set_platform(std::string(PlatformOf(hello)));
  record.status.set_memory_mb(hello.memory_mb());
  if (record.connections++ == 0 && record.busy_seconds == 0)
    record.first_seen = record.last_seen = environment_.Now();
  slots_ += hello.fits_only() ? 0 : hello.threads();
  instances_.insert(hello.instance());
  WorkerSession& session = *(sessions_[link.get()] = std::make_unique<WorkerSession>(
                                 WorkerSession{.number = ++version_,
                                               .link = link,
                                               .hello = hello,
                                               .record = &record,
                                               .last_heard = environment_.Now()}));
  NoteLoad(session);
  return &session;
}

void Roster::Remove(const WorkerSession& session) {
  ++version_;
  --session.record->connections;
  slots_ -= session.hello.fits_only() ? 0 : session.threads();
  instances_.erase(instances_.find(session.hello.instance()));
  for (Workers* workers : {&idle_, &without_spare_batch_, &unflushed_})
    workers->erase(session.number);
  const WorkerLink* link = session.link.get();
  sessions_.erase(link);
}

void Roster::Drain(WorkerSession& session) {
  ++version_;
  session.draining = true;
  NoteLoad(session);
}

void Roster::NoteLoad(WorkerSession& session) {
  freed_ = true;
  idle_.erase(session.number);
  without_spare_batch_.erase(session.number);
  const uint32_t usable = session.threads() - session.long_task_slots;
  if (session.draining || session.hello.fits_only() || session.leased_slots >= 2 * usable) return;
  (session.leased_slots < usable ? idle_ : without_spare_batch_)[session.number] = &session;
}

size_t Roster::idle_slots() const {
  size_t slots = 0;
  for (const auto& [number, worker] : idle_)
    slots += worker->threads() - worker->long_task_slots - worker->leased_slots;
  return slots;
}

WorkerSession* Roster::Find(const WorkerLink* link) {
  const auto found = sessions_.find(link);
  return found == sessions_.end() ? nullptr : found->second.get();
}

v1::CoordinatorMessage& Roster::Outbox(WorkerSession& session) {
  unflushed_[session.number] = &session;
  return session.outbox;
}

void Roster::Flush() {
  for (const auto& [number, session] : std::exchange(unflushed_, {}))
    session->link->Send(std::exchange(session->outbox, {}));
}

void Roster::SetQuarantine(const std::string& name, const std::string& reason) {
  records_[name].status.set_name(name);
  records_[name].status.set_quarantine(reason);
}

bool Roster::IsQuarantined(const std::string& name) const {
  const auto found = records_.find(name);
  return found != records_.end() && !found->second.status.quarantine().empty();
}

size_t Roster::CountQuarantined() const {
  return std::ranges::count_if(
      records_, [](const auto& entry) { return !entry.second.status.quarantine().empty(); });
}

void Roster::CountResult(WorkerSession& session, const v1::BatchResult& result) {
  const double seconds = result.seconds() * std::max(1U, result.slots());
  if (!(seconds > 0 && seconds < 1e7)) return;
  uint64_t games = 0;
  uint64_t forfeits = 0;
  for (const v1::UnitResult& unit : result.units()) {
    games += unit.games_size();
    forfeits += std::ranges::count_if(
        unit.games(), [](const v1::GameRecord& game) { return IsForfeit(game.outcome()); });
  }
  WorkerRecord& record = *session.record;
  const double fade = std::exp2(-seconds / static_cast<double>(session.threads()) / 5);
  record.recent_games = record.recent_games * fade + static_cast<double>(games);
  record.recent_seconds = record.recent_seconds * fade + seconds;
  record.busy_seconds += seconds;
  record.last_seen = environment_.Now();
  record.status.set_games(record.status.games() + games);
  record.status.set_forfeits(record.status.forfeits() + forfeits);
}

v1::WorkerList Roster::List() const {
  std::map<const WorkerRecord*, uint32_t> leases;
  for (const auto& [link, session] : sessions_)
    leases[session->record] += static_cast<uint32_t>(session->leases.size());
  v1::WorkerList list;
  for (const auto& [name, record] : records_) {
    v1::WorkerStatus& status = *list.add_workers() = record.status;
    status.set_connected(record.connections > 0);
    status.set_leases(leases[&record]);
    if (record.recent_seconds == 0) continue;
    status.set_games_per_second(record.recent_games / record.recent_seconds * status.threads());
    status.set_busy(std::min(1.0, record.busy_seconds / status.threads() /
                                      SecondsBetween(record.first_seen, record.last_seen)));
  }
  return list;
}

void Roster::ForgetDeparted() {
  std::erase_if(records_, [now = environment_.Now()](const auto& entry) {
    const WorkerRecord& record = entry.second;
    return record.connections == 0 && record.status.quarantine().empty() &&
           now - record.last_seen > std::chrono::hours(1);
  });
}

}  // namespace sumito
