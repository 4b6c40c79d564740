#include "coordinator/catalog/jobs/product_names.h"

#include <algorithm>

#include "coordinator/catalog/engine_catalog.h"
#include "coordinator/jobs/job_kind.h"
#include "coordinator/store/catalog_tables.h"
#include "coordinator/store/tree_table.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

JobNames NamesOf(v1::JobStatus& job) {
  const JobKind& kind = KindOf(job.spec());
  return kind.name_products != nullptr ? kind.name_products(*job.mutable_spec(), job.id())
                                       : JobNames();
}

// The job that will register this name, as itself or as one of its numbered versions, or 0.
uint64_t JobThatWillRegister(Database& database, const std::string& name) {
  if (const uint64_t job = FindReservation(database, name, /*numbered=*/false); job != 0)
    return job;
  const size_t suffix = name.rfind("-g");
  const bool numbered = suffix != std::string::npos && suffix + 2 < name.size() &&
                        std::ranges::all_of(name.substr(suffix + 2), IsDigit);
  return numbered ? FindReservation(database, name.substr(0, suffix), /*numbered=*/true) : 0;
}

}  // namespace

absl::Status CheckNewEngineName(Database& database, const std::string& name) {
  SUMITO_RETURN_IF_ERROR(CheckName("an engine", name));
  if (name.find_first_of(",/") != std::string::npos) {
    return BadInput(
        "{} cannot name an engine: a comma starts its options, and a slash makes it a path",
        Quote(name));
  }
  if (IsBuiltInName(name) || FindEngine(database, name)) {
    return Error(absl::StatusCode::kAlreadyExists,
                 "the name {} is taken, and an engine never changes; choose another", Quote(name));
  }
  if (AllAliases(database).contains(name)) {
    return Error(absl::StatusCode::kAlreadyExists,
                 "the name {} is an alias; `sumito engine alias` moves it", Quote(name));
  }
  if (const uint64_t job = JobThatWillRegister(database, name); job != 0) {
    return Error(
        absl::StatusCode::kAlreadyExists,
        "the name {} is taken by job {}, which has not finished; choose another, or cancel "
        "that job",
        Quote(name), job);
  }
  return absl::OkStatus();
}

absl::Status ReserveNames(Database& database, v1::JobStatus& job) {
  const JobNames names = NamesOf(job);
  if (!names.tree.empty()) {
    SUMITO_RETURN_IF_ERROR(CheckName("a tree", names.tree));
    if (FindTree(database, names.tree) != 0)
      return BadInput("the name {} is taken; give --name", Quote(names.tree));
    NameTree(database, names.tree, job.id());
  }
  if (names.engine.empty()) return absl::OkStatus();
  SUMITO_RETURN_IF_ERROR(CheckNewEngineName(database, names.engine));
  if (names.numbered_versions) {
    const std::string version = FindNumberedName(database, names.engine + "-g");
    if (!version.empty()) return CheckNewEngineName(database, version);
  }
  SaveReservation(database, names.engine, job.id(), names.numbered_versions);
  return absl::OkStatus();
}

void NameTreeAgain(Database& database, v1::JobStatus& job) {
  const std::string name = NamesOf(job).tree;
  if (name.empty()) return;
  const uint64_t holder = FindTree(database, name);
  if (!database.TakeDamage() && holder == 0) NameTree(database, name, job.id());
}

void ReserveNamesAgain(Database& database, v1::JobStatus& job) {
  const JobNames names = NamesOf(job);
  if (!names.engine.empty())
    SaveReservation(database, names.engine, job.id(), names.numbered_versions);
}

}  // namespace sumito
