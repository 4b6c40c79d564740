#include "cli/inputs/local_engines.h"

#include <filesystem>

#include "coordinator/catalog/engine_catalog.h"
#include "coordinator/store/catalog_tables.h"
#include "eval/storage/digest.h"

namespace sumito {
namespace {

std::string UnusedFolder() {
  std::error_code ignored;
  return std::filesystem::temp_directory_path(ignored) / ("sumito-" + SecretHex(12));
}

}  // namespace

LocalEngines::LocalEngines(std::unique_ptr<Database> database, SimdLevel level)
    : database_(std::move(database)),
      level_(level),
      folder_(UnusedFolder()),
      files_(folder_,
             [this](const std::string& sha256) { return uploads_.Read(*database_, sha256); }) {}

LocalEngines::~LocalEngines() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

absl::StatusOr<std::unique_ptr<LocalEngines>> LocalEngines::Open(
    const std::string& data_directory) {
  SUMITO_ASSIGN_OR_RETURN(const SimdLevel level, ChooseSimdLevel());
  SUMITO_ASSIGN_OR_RETURN(std::unique_ptr<Database> database,
                          DataDirectory(data_directory).OpenForReading());
  return std::unique_ptr<LocalEngines>(new LocalEngines(std::move(database), level));
}

EngineSources LocalEngines::sources() {
  return {[this](std::string_view bytes) { return uploads_.Add(std::string(bytes)); },
          [this](const std::string& name) { return FindEngine(*database_, name).has_value(); }};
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

absl::StatusOr<std::unique_ptr<Player>> LocalEngines::MakePlayer(const v1::Engine& engine,
                                                                 const Rules& rules) {
  return sumito::MakePlayer(engine, rules, files_, {.level = level_, .allow_external = true});
}

}  // namespace sumito
