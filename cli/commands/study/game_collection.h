// Recorded games on their way to a job.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "cli/client/session.h"
#include "coordinator/jobs/trees/trees.pb.h"

namespace sumito {

// Its games are all under one set of rules: those that `options` name, or else the first game's.
// Any other is skipped with a note, as is one that cannot be read.
class GameCollection {
 public:
  // With `with_text`, each game keeps its record, and a skipped one is kept as text alone.
  GameCollection(GameOptions options, bool with_text)
      : options_(std::move(options)), with_text_(with_text) {}

  absl::Status AddFile(const std::string& path);
  absl::Status AddJob(Session& session, uint64_t id);

  uint64_t games() const { return games_; }
  uint64_t skipped() const { return skipped_; }
  uint64_t GamesFrom(const std::string& fen) const;
  // The rules, and the commonest start that is a layout or has most of the games. Games from a
  // book of openings have none.
  GameOptions UsualGame() const;
  // Each is small enough to be stored in one short write.
  std::vector<std::string> Files() const;

 private:
  absl::Status Read(PgnReader& reader);
  absl::Status Add(const GameText& text, const RecordDefaults& defaults);
  absl::Status CheckRules(const GameState& game);
  v1::ImportedGames::Game& NewGame(size_t bytes);

  GameOptions options_;
  bool with_text_;
  std::vector<v1::ImportedGames> files_;
  size_t last_file_bytes_ = 0;
  // How often each record has come in the source that is being read.
  absl::flat_hash_map<uint64_t, uint32_t> repeats_;
  std::map<std::string, uint64_t> starts_;
  uint64_t games_ = 0;
  uint64_t skipped_ = 0;
};

}  // namespace sumito
