#include "coordinator/jobs/explore/analysts.h"

#include "coordinator/jobs/engines.h"
#include "coordinator/jobs/job_kind.h"
#include "eval/records/limits.h"

namespace sumito {
namespace {

bool DifferOnlyInLimit(v1::Engine a, v1::Engine b) {
  a.clear_limit();
  b.clear_limit();
  return Identified(a).identity() == Identified(b).identity();
}

const v1::Limit& LimitOfAnalyst(const v1::JobSpec& tree, int analyst) {
  return LimitFor(tree.engines(analyst), tree.conditions());
}

// Limits of different kinds cannot be compared.
bool IsLargerLimit(const v1::Limit& a, const v1::Limit& b) {
  const auto larger = [](uint64_t x, uint64_t y) { return y > 0 && x > y; };
  return larger(a.nodes(), b.nodes()) || larger(a.depth(), b.depth()) ||
         larger(a.movetime_ms(), b.movetime_ms()) || larger(a.base_ms(), b.base_ms());
}

}  // namespace

absl::StatusOr<uint32_t> FindOrAddAnalyst(v1::JobSpec& tree, const v1::JobSpec& asked) {
  v1::Engine engine = asked.engines(0);
  *engine.mutable_limit() = LimitOfAnalyst(asked, 0);
  for (int known = 0; known < tree.engines_size(); ++known) {
    if (DifferOnlyInLimit(tree.engines(known), engine) &&
        DescribeLimit(LimitOfAnalyst(tree, known)) == DescribeLimit(engine.limit())) {
      return known;
    }
  }
  if (tree.engines_size() == kMaxJobEngines)
    return BadInput("a tree has at most {} different engines and limits", kMaxJobEngines);
  *tree.add_engines() = Identified(engine);
  return tree.engines_size() - 1;
}

// A plain run's analyst is the first.
std::bitset<256> OutdatedAnalysts(const v1::JobSpec& tree, const v1::ExploreSpec& run) {
  static_assert(kMaxJobEngines <= 256);
  std::bitset<256> outdated;
  const int own = static_cast<int>(run.analyst());
  for (int other = 0; other < own; ++other) {
    outdated[other] = !DifferOnlyInLimit(tree.engines(other), tree.engines(own)) ||
                      !IsLargerLimit(LimitOfAnalyst(tree, other), LimitOfAnalyst(tree, own));
  }
  return outdated;
}

std::string DescribeAnalyst(const v1::JobSpec& tree, uint32_t analyst) {
  if (std::cmp_greater_equal(analyst, tree.engines_size())) return "";
  const std::string& name = tree.engines(static_cast<int>(analyst)).name();
  const std::string limit = "," + DescribeLimit(LimitOfAnalyst(tree, static_cast<int>(analyst)));
  return name.find(limit) == std::string::npos ? name + limit : name;
}

}  // namespace sumito
