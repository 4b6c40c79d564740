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
  // Must not outlive this.
  absl::StatusOr<std::unique_ptr<Player>> MakePlayer(const v1::Engine& engine, const Rules& rules);

  FileCache& files() { return files_; }
  SimdLevel level() const { return level_; }

 private:
  LocalEngines(std::unique_ptr<Database> database, SimdLevel level);

  std::unique_ptr<Database> database_;
  SimdLevel level_;
  Uploads uploads_;
  std::string folder_;
  FileCache files_;
};

}  // namespace sumito
