// One thread's players, kept between games so that searches and processes are reused.
#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <string>

#include "core/simd/level.h"
#include "worker/players/file_cache.h"
#include "worker/players/player.h"
#include "worker/sandbox/sandbox.h"

namespace sumito {

struct PlayerPolicy {
  SimdLevel level = SimdLevel::kScalar;
  bool allow_external = false;
  uint64_t engine_memory_mb = 0;  // 0 is no limit.
  std::shared_ptr<const Sandbox> sandbox = std::make_shared<Sandbox>(SandboxOptions());
};

// Puts the engine's files in place, and gives the way to start it: in the sandbox, if it must be.
absl::StatusOr<Program> InstallProgram(const v1::ExternalEngine& engine, FileCache& files,
                                       const PlayerPolicy& policy);

absl::StatusOr<std::unique_ptr<Player>> MakePlayer(const v1::Engine& engine, const Rules& rules,
                                                   FileCache& files, const PlayerPolicy& policy);

class PlayerPool {
 public:
  PlayerPool(FileCache& files, const PlayerPolicy& policy) : files_(files), policy_(policy) {}

  // `copy` tells apart the players of one engine in one game. The last kMaxSeats returned stay
  // valid.
  absl::StatusOr<Player*> Get(const v1::Engine& engine, const Rules& rules, int copy);

  void Clear() { players_.clear(); }
  const PlayerPolicy& policy() const { return policy_; }

 private:
  static constexpr size_t kCapacity = 12;

  struct Entry {
    std::string identity;
    const Rules* rules;
    int copy;
    bool sandboxed;
    std::unique_ptr<Player> player;
  };

  FileCache& files_;
  PlayerPolicy policy_;
  std::list<Entry> players_;  // The most recently used first.
};

}  // namespace sumito
