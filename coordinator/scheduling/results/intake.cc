#include "coordinator/scheduling/results/intake.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "coordinator/scheduling/workers/batch_size.h"
#include "coordinator/scheduling/workers/matching.h"
#include "coordinator/store/audit_table.h"
#include "coordinator/store/catalog_tables.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

// A job fails once this many workers cannot play it, even if others have not tried.
constexpr size_t kMaxRefusals = 3;
constexpr size_t kMaxCommitBytes = 2 << 20;
constexpr size_t kMaxCommitBatches = 256;

v1::Audit::Vote VoteOf(const std::string& worker, const v1::UnitSummaries& summaries) {
  v1::Audit::Vote vote;
  vote.set_worker(worker);
  for (const v1::UnitSummary& unit : summaries.units()) vote.add_fingerprints(unit.fingerprint());
  return vote;
}

// Leaves only the part that is about these units.
void CutAudit(Range kept, v1::Audit& audit) {
  const auto skipped = static_cast<int>(kept.begin - std::min(kept.begin, audit.first_unit()));
  const auto cut = [&](auto& list) {
    list.erase(list.begin(), list.begin() + std::min(skipped, list.size()));
    list.erase(list.begin() + std::min(static_cast<int>(kept.size()), list.size()), list.end());
  };
  cut(*audit.mutable_units());
  cut(*audit.mutable_votes(0)->mutable_fingerprints());
  audit.set_first_unit(audit.first_unit() + skipped);
}

// Any others keep their places.
v1::UnitSummaries TakeUnits(v1::UnitSummaries& from, int first, int count) {
  if (count == from.units_size()) return std::move(from);
  v1::UnitSummaries part;
  for (int i = first; i < first + count; ++i) part.add_units()->Swap(from.mutable_units(i));
  return part;
}

uint64_t UnitsIn(const v1::BatchResult& result) {
  return result.has_fit() ? 1 : result.units_size();
}

}  // namespace

// While a lease stands, its own record says what the result is for, whatever the worker claims.
void Intake::Receive(WorkerSession& worker, v1::BatchResult result) {
  const v1::Lease ticket = result.lease();
  const auto delivery = std::make_shared<Delivery>(
      Delivery{worker.link, worker.name(), worker.hello.instance(), worker.local, ticket.id()});
  std::optional<LeaseRecord> lease = leases_.End(worker, ticket.id());
  LiveJob* job = lease ? board_.Find(lease->job) : board_.Find(ticket.job());
  if (job == nullptr || (!lease && job->stored.key != ticket.job_key()))
    return Acknowledge(*delivery);
  delivery->holds_claim = lease.has_value();
  delivery->lease =
      lease ? *std::move(lease)
            : LeaseRecord{.job = job->ref(),
                          .range = {ticket.first_unit(), ticket.first_unit() + UnitsIn(result)},
                          .attempt = ticket.attempt()};
  roster_.CountResult(worker, result);
  if (delivery->holds_claim && !result.has_fit())
    NoteSpeed(worker, *job, UnitsIn(result), result.seconds());
  if (!result.error().empty() && delivery->holds_claim) NoteRefusal(worker, *job, result);
  if (delivery->holds_claim && delivery->lease.task->has_build()) {
    if (result.has_build())
      builds_.Receive(worker, delivery->lease.task->build(), std::move(*result.mutable_build()));
    return Acknowledge(*delivery);
  }
  if (!result.error().empty() || UnitsIn(result) == 0) return Acknowledge(*delivery);
  delivery->result = std::move(result);
  if (delivery->holds_claim) return Check(delivery, *job);
  if (!PlanAndCheck(delivery)) unplanned_.push_back(delivery);
}

// One worker may lack a library or memory; the job is at fault only if no other can play it either.
void Intake::NoteRefusal(WorkerSession& worker, LiveJob& job, const v1::BatchResult& result) {
  std::string error = result.error().substr(0, 2000);
  std::ranges::replace_if(error, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
  spdlog::info("the worker {} cannot run job {}: {}", worker.name(), job.id(), error);
  worker.record->status.set_faults(worker.record->status.faults() + 1);
  const absl::Status failure(
      result.bad_input() ? absl::StatusCode::kInvalidArgument : absl::StatusCode::kInternal,
      ToUtf8(error));
  job.dispatch.refusals[worker.hello.instance()] = failure;
  job.roster_seen = 0;
  const auto able = [&](const auto& entry) { return SlotsFor(*entry.second, job) > 0; };
  const auto proven = [&](const auto& entry) {
    return able(entry) &&
           job.dispatch.worker_seconds_per_unit.contains(entry.second->hello.instance());
  };
  if (std::ranges::none_of(roster_.sessions(), able) ||
      (job.dispatch.refusals.size() >= kMaxRefusals &&
       std::ranges::none_of(roster_.sessions(), proven))) {
    lifecycle_.Fail(job, failure);
  }
}

bool Intake::PlanAndCheck(const DeliveryPtr& delivery) {
  LiveJob* job = JobToStore(*delivery);
  if (job != nullptr && !job->has_logic()) return false;
  LeaseRecord& lease = delivery->lease;
  const Range gap = job != nullptr ? job->ledger->stored().FirstGap(lease.range) : Range();
  const Range wanted = {gap.begin, gap.empty() ? 0 : lease.range.end};
  // After units were voided, an honest worker's late result can lie beyond what is planned. And
  // nothing is planned far ahead on a worker's word, since that would make all the openings
  // between.
  if (wanted.empty() || wanted.size() > kMaxBatchUnits ||
      wanted.begin > job->ledger->reached() + 64 * uint64_t{kMaxBatchUnits} ||
      job->ledger->logic().Plannable(wanted.end) < wanted.end) {
    Acknowledge(*delivery);
    return true;
  }
  if (auto& units = *delivery->result.mutable_units(); !delivery->result.has_fit()) {
    const auto end = static_cast<int>(wanted.end - lease.range.begin);
    units.DeleteSubrange(end, units.size() - end);
    units.DeleteSubrange(0, static_cast<int>(wanted.begin - lease.range.begin));
  }
  auto task = std::make_shared<v1::Batch>();
  job->ledger->logic().Plan(wanted, *task);
  lease.range = wanted;
  lease.task = std::move(task);
  Check(delivery, *job);
  return true;
}

void Intake::Check(const DeliveryPtr& delivery, const LiveJob& job) {
  ++checking_;
  const auto check = [delivery, spec = job.shared_spec] {
    const LeaseRecord& lease = delivery->lease;
    BatchRow row = {lease.job.id, lease.range.begin, delivery->worker, lease.attempt};
    absl::StatusOr<CheckedTask> checked =
        VerifyTask(*spec, lease.range.begin, *lease.task, delivery->result);
    delivery->fault = checked.status();
    row.results.mutable_units()->Swap(delivery->result.mutable_units());
    if (!checked.ok()) return;
    row.summaries.Swap(&checked->summaries);
    if (!lease.is_audit) delivery->packed = PackBatch(row);
    delivery->checked = {std::move(row.summaries), std::move(checked->files)};
  };
  environment_.Offload(Lane::kCheckResults, check, [this, delivery] { OnChecked(delivery); });
}

void Intake::OnChecked(const DeliveryPtr& delivery) {
  --checking_;
  if (!delivery->fault.ok()) {
    accused_.emplace(delivery->worker, fmt::format("in job {}, {}", delivery->lease.job.id,
                                                   MessageOf(delivery->fault)));
  } else if (delivery->lease.is_audit) {
    CountVote(*delivery);
  } else if (LiveJob* job = JobToStore(*delivery)) {
    ChooseAudit(*job, *delivery);
    return checked_.push_back(delivery);
  }
  Acknowledge(*delivery);
}

void Intake::CountVote(const Delivery& delivery) {
  const LeaseRecord& lease = delivery.lease;
  const Auditor::Key key = {lease.job.id, lease.range.begin};
  const Auditor::OpenAudit* open = auditor_.Find(key);
  if (open == nullptr || board_.Find(lease.job) == nullptr || open->HasVoteBy(delivery.worker) ||
      roster_.IsQuarantined(delivery.worker) ||
      delivery.checked.summaries.units_size() != open->audit.units_size()) {
    return;
  }
  const std::string reason = fmt::format(
      "in job {}, two other workers agree on games from unit {} on that differ from its own",
      key.first, key.second);
  for (const std::string& faulty :
       auditor_.Settle(key, VoteOf(delivery.worker, delivery.checked.summaries)))
    accused_.emplace(faulty, reason);
}

void Intake::ChooseAudit(LiveJob& job, Delivery& delivery) {
  if (!job.reproducible || audit_share_ == 0) return;
  const bool on_probation =
      !delivery.local && !job.dispatch.audited_workers.contains(delivery.instance);
  const bool drawn =
      static_cast<double>(environment_.RandomNumber() >> 11) * 0x1p-53 < audit_share_;
  if (!(on_probation || drawn) || !auditor_.HasRoomForAuditOf(delivery.worker)) return;
  v1::Audit& audit = delivery.audit.emplace();
  audit.set_job(job.id());
  audit.set_job_key(job.stored.key);
  audit.set_first_unit(delivery.packed.first_unit);
  const auto& units = delivery.lease.task->units();
  audit.mutable_units()->Add(units.begin(),
                             units.begin() + delivery.checked.summaries.units_size());
  *audit.add_votes() = VoteOf(delivery.worker, delivery.checked.summaries);
}

LiveJob* Intake::JobToStore(const Delivery& delivery) const {
  LiveJob* job = board_.Find(delivery.lease.job);
  const bool trusted = !roster_.IsQuarantined(delivery.worker);
  return job != nullptr && job->takes_results() && trusted ? job : nullptr;
}

// `written` has the units that this transaction holds already.
void Intake::Write(Delivery& delivery, std::map<uint64_t, RangeSet>& written) {
  delivery.new_units.clear();
  const LiveJob* job = JobToStore(delivery);
  if (job == nullptr) return;
  const PackedBatch& batch = delivery.packed;
  for (uint64_t from = batch.first_unit; from < batch.end;) {
    const Range unstored = job->ledger->stored().FirstGap({from, batch.end});
    const Range wanted = written[job->id()].FirstGap(unstored);
    from = wanted.empty() ? std::max(unstored.begin, unstored.end) : wanted.end;
    if (wanted.empty()) continue;
    AppendPartOfBatch(database_, batch, wanted.begin, wanted.end);
    written[job->id()].Add(wanted);
    delivery.new_units.push_back(wanted);
  }
  if (delivery.new_units.empty()) return;
  for (const auto& [sha256, bytes] : delivery.checked.files) SaveFile(database_, sha256, bytes);
  if (delivery.audit) {
    // An audit is known by its first stored unit, which no other stored batch has.
    v1::Audit audit = *delivery.audit;
    CutAudit(delivery.new_units.front(), audit);
    SaveAudit(database_, audit);
  }
}

void Intake::QueueSkipped(BuildBoard::Skipped skipped) {
  BatchRow row = {skipped.job.id, skipped.first_unit, "", 1, std::move(skipped.summaries)};
  for (int unit = 0; unit < row.summaries.units_size(); ++unit) row.results.add_units();
  const auto delivery =
      std::make_shared<Delivery>(Delivery{.lease = {skipped.job, {row.first_unit, row.end()}},
                                          .holds_claim = true,
                                          .packed = PackBatch(row)});
  delivery->checked.summaries = std::move(row.summaries);
  checked_.push_back(delivery);
}

absl::Status Intake::Commit() {
  for (BuildBoard::Skipped& skipped : builds_.TakeSkipped()) QueueSkipped(std::move(skipped));
  std::erase_if(unplanned_, [&](const DeliveryPtr& delivery) { return PlanAndCheck(delivery); });
  if (checked_.empty() && auditor_.unsaved().empty()) return absl::OkStatus();
  size_t count = 0;
  SUMITO_RETURN_IF_ERROR(database_.Write([&] {
    for (const auto& [job, first_unit] : auditor_.unsaved()) {
      const Auditor::OpenAudit* open = auditor_.Find({job, first_unit});
      open != nullptr ? SaveAudit(database_, open->audit) : DeleteAudit(database_, job, first_unit);
    }
    std::map<uint64_t, RangeSet> written;
    for (size_t bytes = 0;
         count < std::min(checked_.size(), kMaxCommitBatches) && bytes < kMaxCommitBytes; ++count) {
      Write(*checked_[count], written);
      bytes += checked_[count]->packed.results.size() + checked_[count]->packed.summaries.size();
    }
    return absl::OkStatus();
  }));
  auditor_.unsaved().clear();
  for (size_t i = 0; i < count; ++i) OnStored(*checked_[i]);
  for (; count > 0; --count, checked_.pop_front()) Acknowledge(*checked_.front());
  return absl::OkStatus();
}

void Intake::OnStored(Delivery& delivery) {
  if (delivery.new_units.empty()) return;
  LiveJob& job = *board_.Find(delivery.lease.job);
  auto& summaries = delivery.checked.summaries;
  if (delivery.audit) {
    job.dispatch.audited_workers.insert(delivery.instance);
    CutAudit(delivery.new_units.front(), *delivery.audit);
    auditor_.Open(*std::move(delivery.audit));
  } else if (!job.reproducible && !job.has_long_task() && !delivery.worker.empty()) {
    if (!watches_.contains(job.id()))
      std::erase_if(watches_, [&](const auto& w) { return !board_.Find(w.second.first); });
    auto& [watched, watch] = watches_[job.id()];
    if (std::exchange(watched, job.ref()).load != job.load) watch = {};
    // Only where every unit has the same two engines can their scores be compared.
    const bool same_pair = !job.adaptive && job.spec().engines_size() == 2;
    if (const auto reason = watch.Add(delivery.worker, summaries, same_pair))
      accused_.emplace(delivery.worker, fmt::format("in job {}, {}", job.id(), *reason));
  }
  for (const Range range : delivery.new_units) {
    v1::UnitSummaries part =
        TakeUnits(summaries, static_cast<int>(range.begin - delivery.packed.first_unit),
                  static_cast<int>(range.size()));
    for (const v1::UnitSummary& unit : part.units()) games_stored_ += unit.games_size();
    ++batches_stored_;
    job.ledger->Accept(range.begin, std::move(part));
  }
  board_.Wake(job);
}

// Whatever of its lease was not stored goes out again.
void Intake::Acknowledge(const Delivery& delivery) {
  if (delivery.holds_claim) leases_.Release(delivery.lease);
  if (WorkerSession* worker = roster_.Find(delivery.link.lock().get()))
    roster_.Outbox(*worker).add_acknowledged(delivery.lease_id);
}

void Intake::ForgetWorker(const std::string& worker) {
  for (auto& [job, watch] : watches_) watch.second.Forget(worker);
  auditor_.ForgetWorker(worker);
}

}  // namespace sumito
