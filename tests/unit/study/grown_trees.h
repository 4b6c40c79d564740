// Trees for tests, grown with the synthetic analyser.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "coordinator/jobs/engines.h"
#include "coordinator/jobs/explore/explore.pb.h"
#include "coordinator/jobs/explore/explore_job.h"
#include "coordinator/jobs/job_kind.h"
#include "coordinator/jobs/results/typed.h"
#include "coordinator/jobs/trees/tree_page.h"
#include "core/search/options.h"
#include "tests/benchmarks/synthetic_analyser.h"
#include "tests/unit/coordinator/no_inputs.h"
#include "tests/unit/support.h"

namespace sumito {

// Resolved. `choose` sets what differs from the defaults.
inline v1::JobSpec TreeSpec(std::string_view game, const std::string& fen, const auto& choose) {
  v1::JobSpec spec;
  spec.mutable_conditions()->mutable_rules()->set_game(std::string(game));
  spec.mutable_openings()->set_start(fen);
  spec.add_engines()->mutable_built_in()->set_game(std::string(game));
  choose(spec, *spec.mutable_explore());
  NoInputs inputs;
  EXPECT_EQ(ResolveSpec(spec, inputs), absl::OkStatus());
  return spec;
}

inline std::unique_ptr<ExploreJob> NewTree(const v1::JobSpec& spec,
                                           std::unique_ptr<Scratch> scratch = nullptr) {
  const Variant variant = *Variant::Of(spec.conditions().rules());
  return std::make_unique<ExploreJob>(spec, variant, *variant.Parse(spec.openings().start()),
                                      std::move(scratch));
}

inline std::vector<TreeNode> NodesOf(Job& job) {
  std::vector<TreeNode> nodes;
  job.WriteTree([&](uint64_t /*last_key*/, std::string_view bytes) {
    const TreePageReader page = TreePageReader::Of(bytes).value();
    for (size_t i = 0; i < page.node_count(); ++i) nodes.push_back(page.node(i));
  });
  return nodes;
}

inline v1::ExploreResult ResultOfTree(const Job& job) {
  v1::JobStatus status;
  job.Describe(status);
  return Unwrap<v1::ExploreResult>(status.result());
}

}  // namespace sumito
