#include "coordinator/catalog/jobs/unit_ledger.h"

#include <algorithm>

namespace sumito {

UnitLedger::UnitLedger(std::unique_ptr<Job> logic, uint64_t checkpoint_bytes)
    : logic_(std::move(logic)),
      folded_(logic_->folded()),
      checkpoint_units_(folded_),
      checkpoint_bytes_(checkpoint_bytes) {
  stored_.Add({0, folded_});
  claimed_ = stored_;
  Fold(0);
}

Range UnitLedger::Unclaimed(uint64_t most) {
  if (ended_) return {};
  const Range gap = claimed_.FirstGap({0, folded_ + kMaxUnitsAhead});
  return {gap.begin, logic_->Plannable(std::min(gap.end, gap.begin + most))};
}

void UnitLedger::Release(Range range) {
  for (Range gap = stored_.FirstGap(range); !gap.empty();
       gap = stored_.FirstGap({gap.end, range.end}))
    claimed_.Remove(gap);
}

void UnitLedger::Accept(uint64_t first_unit, v1::UnitSummaries summaries) {
  const Range range = {first_unit, first_unit + summaries.units_size()};
  if (range.end <= folded_) return;
  stored_.Add(range);
  claimed_.Add(range);
  ahead_[first_unit] = std::move(summaries);
}

bool UnitLedger::Fold(uint64_t most) {
  for (;; --most) {
    ended_ = !logic_->failure().ok() || (!logic_->HasSlowWork() && logic_->HasAllUnits());
    if (ended_ || logic_->HasSlowWork() || ahead_.empty() || ahead_.begin()->first > folded_)
      return false;
    if (most == 0) return true;
    const auto& [first_unit, summaries] = *ahead_.begin();
    logic_->Fold(summaries.units(static_cast<int>(folded_++ - first_unit)));
    if (folded_ == first_unit + summaries.units_size()) ahead_.erase(ahead_.begin());
  }
}

void UnitLedger::FoldAll() {
  for (Fold(RangeSet::kNoEnd); !ended_ && logic_->HasSlowWork(); Fold(RangeSet::kNoEnd))
    logic_->RunSlowWork();
}

}  // namespace sumito
