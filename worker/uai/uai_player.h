// Someone's engine, spoken to over UAI.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/files/descriptor.h"
#include "worker/players/player.h"
#include "worker/uai/conversation.h"
#include "worker/uai/protocol.h"

namespace sumito {

// Keeps one process from game to game. It starts another after a fault, and when the options
// change, because some engines take options only before the first `isready`.
class UaiPlayer final : public Player {
 public:
  // `program` starts the engine, and `hold` keeps its files in the cache.
  UaiPlayer(std::string name, v1::ExternalEngine engine, Program program, Descriptor hold);

  absl::StatusOr<Reply> NewGame(const GameSetup& setup) override;
  Reply Choose(const Turn& turn) override;
  bool RanksMoves() const override { return FindOption(declared_, "MultiPV") != nullptr; }

  // What it said of itself when it last started.
  const std::string& id_name() const { return id_name_; }
  std::span<const DeclaredOption> declared() const { return declared_; }

 private:
  // These return the fault that stopped them, if any.
  absl::StatusOr<Reply> Start(const GameSetup& setup);
  Reply Exchange(std::string_view request, std::string_view answer);
  Reply StartGame();
  absl::StatusOr<std::string> OptionLines(const GameSetup& setup) const;
  // Ends the process.
  Reply Forfeit(v1::Termination fault, std::string_view what);

  std::string name_;
  v1::ExternalEngine engine_;
  Program program_;
  Descriptor hold_;
  std::unique_ptr<Conversation> conversation_;
  std::string configuration_;  // What the running process was set up for.
  Dialect dialect_ = Dialect::kUai;
  bool has_worked_ = false;
  std::chrono::milliseconds timeout_{};
  std::string id_name_;
  std::vector<DeclaredOption> declared_;
};

}  // namespace sumito
