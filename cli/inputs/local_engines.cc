#include "cli/inputs/local_engines.h"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <vector>

#include "cli/output/table.h"
#include "coordinator/catalog/engine_catalog.h"
#include "coordinator/catalog/lineage.h"
#include "coordinator/jobs/engines.h"
#include "coordinator/store/build_table.h"
#include "core/process/machine.h"
#include "eval/engines/sources.h"
#include "worker/build/builder.h"

namespace sumito {
namespace {

std::string UnusedFolder() {
  std::error_code ignored;
  return std::filesystem::temp_directory_path(ignored) / ("sumito-" + SecretHex(12));
}

}  // namespace

LocalEngines::LocalEngines(std::unique_ptr<Database> database, PlayerPolicy policy)
    : database_(std::move(database)),
      policy_(std::move(policy)),
      folder_(UnusedFolder()),
      files_(folder_, std::bind_front(&LocalEngines::Fetch, this)) {}

LocalEngines::~LocalEngines() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

absl::StatusOr<std::unique_ptr<LocalEngines>> LocalEngines::Open(
    const std::string& data_directory) {
  SUMITO_ASSIGN_OR_RETURN(const SimdLevel level, ChooseSimdLevel());
  SUMITO_ASSIGN_OR_RETURN(std::unique_ptr<Database> database,
                          DataDirectory(data_directory).OpenForReading());
  SandboxOptions sandbox = SandboxOptions::FromEnvironment();
  sandbox.hidden = {data_directory};
  return std::unique_ptr<LocalEngines>(new LocalEngines(
      std::move(database),
      {.level = level, .allow_external = true, .sandbox = std::make_shared<Sandbox>(sandbox)}));
}

absl::StatusOr<std::string> LocalEngines::Fetch(const std::string& sha256) const {
  return uploads_.Read(*database_, sha256);
}

void LocalEngines::InferGame(const std::string& argument, v1::RuleSet& rules) {
  const auto named = FindEngineWithLineage(*database_, NameInEngineArgument(argument));
  if (named && rules.game().empty()) rules.set_game(GameOf(*named));
}

absl::StatusOr<v1::Build> LocalEngines::BuildOf(const v1::Engine& engine) {
  const v1::Source& source = engine.external().source();
  const std::vector<v1::Build> builds = BuildsOf(*database_, source);
  const auto stored = std::ranges::find(builds, MachineKind(), &v1::Build::machine);
  v1::Build build;
  if (stored != builds.end() && stored->error().empty()) {
    build = *stored;
  } else {
    Note("building " + engine.name());
    const Builder builder = {*policy_.sandbox, folder_ + "/builds",
                             std::bind_front(&LocalEngines::Fetch, this), sources().upload};
    SUMITO_ASSIGN_OR_RETURN(build, builder.Run(source, UsableCores(), /*abort=*/false));
  }
  build = WithBenchChecked(std::move(build), source, builds);
  if (!build.error().empty()) return BuildFailure(Quote(engine.name()), build);
  return build;
}

EngineSources LocalEngines::sources() {
  return {[this](std::string_view bytes) { return uploads_.Add(std::string(bytes)); },
          [this](const std::string& name) {
            return FindEngineWithLineage(*database_, name).has_value();
          }};
}

absl::StatusOr<v1::Engine> LocalEngines::Resolve(const std::string& argument, const Rules& rules) {
  SUMITO_ASSIGN_OR_RETURN(const v1::EngineRequest request,
                          ParseEngineArgument(argument, sources()));
  return Resolve(request, rules);
}

absl::StatusOr<v1::Engine> LocalEngines::Resolve(const v1::EngineRequest& request,
                                                 const Rules& rules) {
  return EngineCatalog(*database_, uploads_).Resolve(request, rules);
}

absl::StatusOr<std::unique_ptr<Player>> LocalEngines::MakePlayer(v1::Engine engine,
                                                                 const Rules& rules) {
  if (HasSource(engine)) {
    SUMITO_ASSIGN_OR_RETURN(const v1::Build build, BuildOf(engine));
    *engine.mutable_external()->mutable_files() = build.files();
  }
  return sumito::MakePlayer(engine, rules, files_, policy_);
}

}  // namespace sumito
