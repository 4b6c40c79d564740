#include "coordinator/web/api/boards/trees_api.h"
#include <fmt/ranges.h>

#include "coordinator/catalog/jobs/stored_jobs.h"
#include "coordinator/catalog/trees/stored_tree.h"
#include "coordinator/catalog/trees/tree_list.h"
#include "coordinator/store/tree_table.h"
#include "coordinator/web/api/boards/drawing.h"
#include "coordinator/web/api/boards/game_result.h"
#include "coordinator/web/api/jobs/form_parts.h"
#include "coordinator/web/api/listing.h"
#include "eval/engines/built_in.h"
#include "eval/records/limits.h"

namespace sumito {
namespace {

// One that resolves to the same engine, although it may have no name and its files no paths.
v1::EngineRequest RequestFor(const v1::Engine& engine) {
  v1::EngineRequest request;
  if (engine.has_external()) {
    *request.mutable_external() = engine.external();
    *request.mutable_lineage() = engine.lineage();
  } else if (engine.built_in().weights().empty()) {
    request.set_name("material");
  } else {
    request.set_weights(engine.built_in().weights());
  }
  *request.mutable_overrides() = engine.built_in().options();
  if (IsSet(engine.limit())) {
    const std::string limit = DescribeLimit(engine.limit());
    AddSetting(*request.mutable_overrides(), Split(limit, '=').front(), Split(limit, '=').back());
  }
  AddSetting(*request.mutable_overrides(), "name", engine.name());
  return request;
}

}  // namespace

absl::StatusOr<Json> ListTrees(Database& database, const Parameters& parameters) {
  SUMITO_ASSIGN_OR_RETURN(const v1::TreeList list, ListStoredTrees(database));
  SUMITO_ASSIGN_OR_RETURN(const PageRange page, PageRange::Of(parameters, list.trees_size()));
  Json trees = Json::array();
  for (size_t i = page.first; i < page.end; ++i) {
    const v1::TreeList::Tree& tree = list.trees(static_cast<int>(page.total - 1 - i));
    SUMITO_ASSIGN_OR_RETURN(const StoredJob job, LoadJob(database, tree.job()));
    trees.emplace_back(ToJson(tree))
        .update({{"engine", job.status.spec().engines(0).name()}, {"root", tree.fen()}});
  }
  return page.With("trees", std::move(trees));
}

absl::StatusOr<Json> ShowTreePosition(Database& database, const Parameters& parameters) {
  SUMITO_ASSIGN_OR_RETURN(const StoredTree tree,
                          StoredTree::Open(database, parameters.Text("name")));
  const std::string line = parameters.Text("moves");
  v1::TreeRequest request;
  for (const std::string_view move : Words(line)) request.add_moves(std::string(move));
  SUMITO_ASSIGN_OR_RETURN(const v1::TreePosition found, tree.Show(request));
  SUMITO_ASSIGN_OR_RETURN(Position position, tree.variant().Parse(found.fen()));
  Json shown = ToJson(found);
  const Rules& rules = *tree.variant().rules;
  shown["root"] = rules.FormatPosition(tree.root());
  shown["blocked"] =
      rules.info().has_blocked_rule ? BlockedRuleName(tree.variant().blocked_rule) : "";
  shown["board"] = DrawBoard(rules);
  shown["position"] = DrawPosition(rules, position);
  position.clock = 0;  // A tree knows no clock.
  shown["ended"] = DescribeResult(tree.variant().Start(position));
  for (int i = 0; i < found.moves_size(); ++i) {
    SUMITO_ASSIGN_OR_RETURN(const Move move, rules.ParseMove(position, found.moves(i).move()));
    shown["moves"][i]["steps"] = DrawMove(rules, position, move);
  }
  return shown;
}

absl::StatusOr<v1::SubmitRequest> ReadDeepening(Database& database, const Parameters& form) {
  const std::string name = form.Text("name");
  SUMITO_RETURN_IF_ERROR(StoredTree::Open(database, name).status());
  SUMITO_ASSIGN_OR_RETURN(const StoredJob job, LoadJob(database, FindTree(database, name)));
  SUMITO_ASSIGN_OR_RETURN(const uint64_t positions, form.Number<uint64_t>("positions", 1000));
  const v1::JobSpec& tree = job.status.spec();
  v1::SubmitRequest request;
  std::string engine(Trim(form.Text("engine")));
  // A tree that holds only imported games has no engine of its own yet.
  if (engine.empty() && job.status.units() == 0) engine = "default";
  SUMITO_ASSIGN_OR_RETURN(*request.add_engines(),
                          engine.empty() ? RequestFor(tree.engines(0)) : ReadEngineText(engine));
  request.set_request_id(form.Text("request_id"));
  v1::JobSpec& spec = *request.mutable_spec();
  *spec.mutable_conditions() = tree.conditions();
  spec.mutable_openings()->set_start(tree.openings().start());
  spec.set_seed(tree.seed());
  spec.mutable_explore()->set_name(name);
  spec.mutable_explore()->set_line(form.Text("line"));
  spec.mutable_explore()->set_positions(positions);
  const std::string limit = DescribeLimit(tree.conditions().limit());
  spec.set_command(fmt::format("sumito explore {} --{} --name {} --line {} --positions {}",
                               ShellWord(engine.empty() ? tree.engines(0).name() : engine),
                               fmt::join(Split(limit, '='), " "), ShellWord(name),
                               ShellWord(form.Text("line")), positions));
  return request;
}

}  // namespace sumito
