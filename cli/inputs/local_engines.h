// Engines for commands that play in their own process, with no coordinator.
#pragma once

#include <memory>
#include <string>

#include "cli/inputs/engine_argument.h"
#include "coordinator/catalog/uploads.h"
#include "coordinator/store/data_directory.h"
#include "worker/players/player_pool.h"

namespace sumito {

class LocalEngines {
 public:
  // The data directory is only read.
  static absl::StatusOr<std::unique_ptr<LocalEngines>> Open(const std::string& data_directory);
  // Removes any engine files that it unpacked.
  ~LocalEngines();

  EngineSources sources();
  absl::StatusOr<v1::Engine> Resolve(const std::string& argument, const Rules& rules);
  absl::StatusOr<v1::Engine> Resolve(const v1::EngineRequest& request, const Rules& rules);
  // If `rules` name no game, takes the one that the engine is registered for.
  void InferGame(const std::string& argument, v1::RuleSet& rules);
  // Must not outlive this. An engine with a source is built here, unless the store has its build.
  absl::StatusOr<std::unique_ptr<Player>> MakePlayer(v1::Engine engine, const Rules& rules);

  FileCache& files() { return files_; }
  SimdLevel level() const { return policy_.level; }

 private:
  LocalEngines(std::unique_ptr<Database> database, PlayerPolicy policy);

  absl::StatusOr<std::string> Fetch(const std::string& sha256) const;
  absl::StatusOr<v1::Build> BuildOf(const v1::Engine& engine);

  std::unique_ptr<Database> database_;
  PlayerPolicy policy_;
  Uploads uploads_;
  std::string folder_;
  FileCache files_;
};

}  // namespace sumito
