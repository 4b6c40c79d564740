#include "coordinator/catalog/trees/tree_list.h"

#include <string>

#include "coordinator/catalog/jobs/stored_jobs.h"
#include "coordinator/jobs/explore/analysts.h"
#include "coordinator/jobs/explore/explore.pb.h"
#include "coordinator/jobs/results/typed.h"
#include "coordinator/store/tree_table.h"

namespace sumito {

absl::StatusOr<v1::TreeList> ListStoredTrees(Database& database) {
  v1::TreeList list;
  for (const std::string& name : TreeNames(database)) {
    SUMITO_ASSIGN_OR_RETURN(const StoredJob job, LoadJob(database, FindTree(database, name)));
    const v1::JobSpec& spec = job.status.spec();
    const auto result = Unwrap<v1::ExploreResult>(job.status.result());
    v1::TreeList::Tree& tree = *list.add_trees();
    tree.set_name(name);
    tree.set_job(job.status.id());
    tree.set_game(spec.conditions().rules().game());
    tree.set_blocked(spec.conditions().rules().blocked());
    tree.set_max_plies(spec.conditions().rules().max_plies());
    tree.set_fen(spec.openings().start());
    for (int analyst = 0; job.status.units() > 0 && analyst < spec.engines_size(); ++analyst)
      tree.add_engines(DescribeAnalyst(spec, analyst));
    tree.set_positions(job.status.has_result() ? result.positions() : job.status.units());
    tree.set_games(result.imported().games());
    tree.set_value(result.value());
    if (result.has_solved()) tree.set_solved(result.solved());
    tree.set_unfinished(job.status.state() != v1::DONE);
  }
  return list;
}

}  // namespace sumito
