#include "worker/players/player_pool.h"

#include <algorithm>
#include <vector>

#include "worker/players/built_in_player.h"
#include "worker/uai/uai_player.h"

namespace sumito {

absl::StatusOr<Program> InstallProgram(const v1::ExternalEngine& engine, FileCache& files,
                                       const PlayerPolicy& policy) {
  if (!policy.allow_external)
    return Failure("this worker runs uploaded engines only with --allow-external");
  SUMITO_ASSIGN_OR_RETURN(const std::string folder, files.Install(engine));
  Program program = {folder, {folder + "/" + engine.files(0).path()}, policy.engine_memory_mb};
  program.arguments.insert(program.arguments.end(), engine.arguments().begin(),
                           engine.arguments().end());
  if (!engine.sandboxed()) return program;
  std::vector<std::string> paths;
  for (const v1::EngineFile& file : engine.files()) paths.push_back(file.path());
  return policy.sandbox->ForEngine(std::move(program), paths);
}

absl::StatusOr<std::unique_ptr<Player>> MakePlayer(const v1::Engine& engine, const Rules& rules,
                                                   FileCache& files, const PlayerPolicy& policy) {
  std::unique_ptr<Player> player;
  if (engine.has_external()) {
    Descriptor hold = files.Hold(engine.external());
    SUMITO_ASSIGN_OR_RETURN(Program program, InstallProgram(engine.external(), files, policy));
    player = std::make_unique<UaiPlayer>(engine.name(), engine.external(), std::move(program),
                                         std::move(hold));
  } else {
    SUMITO_ASSIGN_OR_RETURN(const SharedWeights weights,
                            files.GetWeights(engine.built_in().weights(), rules));
    player = std::make_unique<BuiltInPlayer>(engine.built_in(), weights, policy.level);
  }
  if (engine.book().empty()) return player;
  SUMITO_ASSIGN_OR_RETURN(auto book, files.GetBook(engine.book()));
  return WithBook(std::move(player), std::move(book));
}

absl::StatusOr<Player*> PlayerPool::Get(const v1::Engine& engine, const Rules& rules, int copy) {
  const auto held = std::ranges::find_if(players_, [&](const Entry& entry) {
    return entry.copy == copy && entry.rules == &rules && entry.identity == engine.identity() &&
           entry.sandboxed == engine.external().sandboxed();
  });
  if (held != players_.end()) {
    players_.splice(players_.begin(), players_, held);
  } else {
    SUMITO_ASSIGN_OR_RETURN(std::unique_ptr<Player> player,
                            MakePlayer(engine, rules, files_, policy_));
    if (players_.size() == kCapacity) players_.pop_back();
    players_.push_front(
        {engine.identity(), &rules, copy, engine.external().sandboxed(), std::move(player)});
  }
  return players_.front().player.get();
}

}  // namespace sumito
