#include "coordinator/scheduling/intake.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "coordinator/checking/verification.h"
#include "coordinator/jobs/job_kinds.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

// A job fails once this many workers cannot play it, even if others have not tried.
constexpr size_t kMaxRefusals = 3;

std::vector<uint64_t> FingerprintsOf(const v1::UnitSummaries& summaries) {
  std::vector<uint64_t> fingerprints;
  for (const v1::UnitSummary& unit : summaries.units()) fingerprints.push_back(unit.fingerprint());
  return fingerprints;
}

}  // namespace

void Intake::Receive(WorkerSession& worker, v1::BatchResult result) {
  const v1::Lease ticket = result.lease();
  const std::optional<LeaseRecord> lease = dispatcher_.EndLease(worker, ticket.id());
  LiveJob* job = board_.Find(ticket.job());
  Delivery delivery = {worker.link, ticket.id(), ticket.job(), {}};
  absl::Status verdict;
  uint64_t kept = 0;
  if (job != nullptr && job->ledger != nullptr && job->stored.key == ticket.job_key()) {
    uint64_t games = 0;
    uint64_t forfeits = 0;
    for (const v1::UnitResult& unit : result.units()) {
      games += unit.games_size();
      forfeits += std::ranges::count_if(
          unit.games(), [](const v1::GameRecord& game) { return IsForfeit(game.outcome()); });
    }
    if (result.seconds() > 0 && result.seconds() < 1e7)
      Roster::CountBatch(worker, games, forfeits, result.seconds());
    if (lease) dispatcher_.NoteSpeed(worker, *job, result.units_size(), result.seconds());
    if (!result.error().empty()) {
      NoteRefusal(worker, *job, result);
    } else if (lease && lease->audit != 0) {
      verdict = Vote(worker, *job, lease->audit, result);
    } else {
      verdict = Check(worker, *job, result, delivery);
      kept = verdict.ok() && !delivery.rows.empty() && lease && lease->job == job->id() &&
                     lease->range.begin == ticket.first_unit()
                 ? result.units_size()
                 : 0;
    }
  }
  if (lease)
    dispatcher_.Release({.job = lease->job,
                         .range = {lease->range.begin + kept, lease->range.end},
                         .audit = lease->audit});
  if (!verdict.ok())
    accused_.emplace(worker.name(), fmt::format("in job {}, {}", ticket.job(), MessageOf(verdict)));
  // A repeat of units that are queued but not yet stored is acknowledged with them.
  queue_.push_back(std::move(delivery));
}

absl::Status Intake::Check(WorkerSession& worker, LiveJob& job, v1::BatchResult& result,
                           Delivery& delivery) {
  UnitJob& logic = job.ledger->logic();
  const uint64_t first = result.lease().first_unit();
  if (job.ledger->ended() || result.units().empty()) return absl::OkStatus();
  const Range range = {first, first + result.units_size()};
  if (range.size() > kMaxBatchUnits || first > logic.folded() + 2 * UnitLedger::kMaxUnitsAhead ||
      logic.Plannable(range.end) < range.end) {
    // After units were voided, an honest worker's late result can lie beyond what is planned.
    return absl::OkStatus();
  }
  RangeSet& queued = queued_units_[job.id()];
  for (uint64_t from = range.begin; from < range.end;) {
    const Range unstored = job.ledger->stored().FirstGap({from, range.end});
    const Range wanted = queued.FirstGap(unstored);
    from = wanted.empty() ? std::max(unstored.begin, unstored.end) : wanted.end;
    if (wanted.empty()) continue;
    BatchRow row = {.job = job.id(),
                    .first_unit = wanted.begin,
                    .worker = worker.name(),
                    .attempt = result.lease().attempt()};
    std::vector<v1::Unit> units(wanted.size());
    for (uint64_t unit = wanted.begin; unit < wanted.end; ++unit) {
      v1::Unit& planned = units[unit - wanted.begin];
      logic.Plan(unit, planned);
      v1::UnitResult& reported = *row.results.add_units() =
          std::move(*result.mutable_units(static_cast<int>(unit - first)));
      absl::StatusOr<v1::UnitSummary> summary =
          VerifyUnit(job.spec(), logic.variant(), planned, reported);
      if (!summary.ok()) return Within(fmt::format("unit {}", unit), summary.status());
      *row.summaries.add_units() = *std::move(summary);
    }
    queued.Add(wanted);
    job.ledger->Claim(wanted);
    Scrutinize(worker, job, row, std::move(units));
    delivery.rows.push_back(std::move(row));
  }
  return absl::OkStatus();
}

void Intake::Scrutinize(WorkerSession& worker, LiveJob& job, const BatchRow& row,
                        std::vector<v1::Unit> units) {
  if (!IsReproducible(job.spec())) {
    if (const auto reason =
            watches_[job.id()].Add(worker.name(), row.summaries, job.spec().has_match())) {
      accused_.emplace(worker.name(), fmt::format("in job {}, {}", job.id(), *reason));
    }
    return;
  }
  const bool on_probation =
      worker.audited_jobs.insert(job.id()).second && !worker.local && audit_share_ > 0;
  if (on_probation || random_.Uniform() < audit_share_) {
    auditor_.Open({job.id(),
                   job.stored.key,
                   row.first_unit,
                   std::move(units),
                   {{worker.name(), FingerprintsOf(row.summaries)}}});
  }
}

absl::Status Intake::Vote(WorkerSession& worker, LiveJob& job, uint64_t audit_id,
                          v1::BatchResult& result) {
  const Auditor::Audit* audit = auditor_.Find(audit_id);
  if (audit == nullptr || audit->HasVoteBy(worker.name()) ||
      std::cmp_not_equal(result.units_size(), audit->units.size()))
    return absl::OkStatus();
  v1::UnitSummaries summaries;
  for (int i = 0; i < result.units_size(); ++i) {
    SUMITO_ASSIGN_OR_RETURN(*summaries.add_units(),
                            VerifyUnit(job.spec(), job.ledger->logic().variant(), audit->units[i],
                                       *result.mutable_units(i)));
  }
  const std::string reason = fmt::format(
      "in job {}, two other workers agree on games from unit {} on that differ from its own",
      job.id(), audit->first_unit);
  for (const std::string& faulty :
       auditor_.Settle(audit_id, {worker.name(), FingerprintsOf(summaries)}))
    accused_.emplace(faulty, reason);
  return absl::OkStatus();
}

// One worker may lack a library or memory; the job is at fault only if no other can play it either.
void Intake::NoteRefusal(WorkerSession& worker, LiveJob& job, const v1::BatchResult& result) {
  std::string error = result.error().substr(0, 2000);
  std::ranges::replace_if(error, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
  spdlog::info("the worker {} cannot play job {}: {}", worker.name(), job.id(), error);
  worker.record->status.set_faults(worker.record->status.faults() + 1);
  const absl::Status failure(
      result.bad_input() ? absl::StatusCode::kInvalidArgument : absl::StatusCode::kInternal,
      ToUtf8(error));
  job.refusals[worker.hello.instance()] = failure;
  const auto able = [&](const auto& entry) { return Dispatcher::CanPlay(*entry.second, job); };
  const auto proven = [&](const auto& entry) {
    return able(entry) && entry.second->seconds_per_unit.contains(job.id());
  };
  if (std::ranges::none_of(roster_.sessions(), able) ||
      (job.refusals.size() >= kMaxRefusals && std::ranges::none_of(roster_.sessions(), proven))) {
    job.failure = failure;
  }
}

absl::Status Intake::Commit(bool checkpoint) {
  const bool has_rows =
      std::ranges::any_of(queue_, [](const Delivery& delivery) { return !delivery.rows.empty(); });
  if (has_rows || checkpoint) {
    SUMITO_RETURN_IF_ERROR(database_.Write([&] {
      for (const Delivery& delivery : queue_) {
        for (const BatchRow& row : delivery.rows) AppendBatch(database_, row);
      }
      if (checkpoint) board_.Checkpoint();
      return absl::OkStatus();
    }));
  }
  for (Delivery& delivery : queue_) {
    for (BatchRow& row : delivery.rows) {
      ++batches_stored_;
      for (const v1::UnitSummary& unit : row.summaries.units()) games_stored_ += unit.games_size();
      board_.Find(row.job)->ledger->Accept(row.first_unit, std::move(row.summaries));
    }
    if (WorkerSession* worker = roster_.Find(delivery.link.lock().get()))
      roster_.Outbox(*worker).add_acknowledged(delivery.lease);
  }
  queue_.clear();
  queued_units_.clear();
  return absl::OkStatus();
}

void Intake::Forget(const std::string& worker) {
  for (Delivery& delivery : queue_) {
    std::erase_if(delivery.rows, [&](const BatchRow& row) {
      if (row.worker != worker) return false;
      queued_units_[row.job].Remove({row.first_unit, row.end()});
      board_.Find(row.job)->ledger->Release({row.first_unit, row.end()});
      return true;
    });
  }
  for (auto& [job, watch] : watches_) watch.Forget(worker);
  auditor_.DropIf([&](const Auditor::Audit& audit) { return audit.votes[0].worker == worker; });
}

void Intake::Forget(const LiveJob& job) {
  for (Delivery& delivery : queue_) {
    if (delivery.job == job.id()) delivery.rows.clear();
  }
  queued_units_.erase(job.id());
  watches_.erase(job.id());
}

}  // namespace sumito
