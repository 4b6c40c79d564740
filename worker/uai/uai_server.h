// A built-in engine as a UAI engine for other programs.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <thread>

#include "absl/base/thread_annotations.h"
#include "core/process/mutex.h"
#include "worker/players/built_in_player.h"
#include "worker/uai/protocol.h"

namespace sumito {

// Searches on a thread of its own, so that `stop` and `isready` are answered meanwhile.
class UaiServer {
 public:
  struct LoadedEngine {
    v1::Engine engine;
    SharedWeights weights;
    std::shared_ptr<const v1::MoveBook> book;
  };
  // Gives the engine for a game, since UAI_Variant can change it.
  using Loader = std::function<absl::StatusOr<LoadedEngine>(const Rules&)>;
  using Output = std::function<void(std::string_view lines)>;

  UaiServer(const Variant& variant, Loader load, SimdLevel level, Output output)
      : variant_(variant), load_(std::move(load)), level_(level), output_(std::move(output)) {}
  ~UaiServer() { EndSearch(/*stop=*/true); }

  // Call first.
  absl::Status Load() { return LoadFor(*variant_.rules); }
  // Returns false after `quit`.
  bool Handle(std::string_view text);
  // At the end of the input: lets a search with a limit finish.
  void Finish() { EndSearch(/*stop=*/false); }

 private:
  absl::Status LoadFor(const Rules& rules);
  void Identify();
  absl::Status SetOption(const ProtocolLine& line);
  absl::Status SetPosition(const ProtocolLine& line);
  absl::Status Go(const ProtocolLine& line);
  SearchLimits ParseLimits(const ProtocolLine& line) const;
  absl::Status ChooseLines(const ProtocolLine& line);
  void Think(const SearchLimits& limits, uint32_t moves_to_go);
  // `rank` is from 1, or 0 where only the best move has a line.
  void ReportDepth(const SearchResult& result, std::span<const Move> line, size_t rank = 0);
  void EndSearch(bool stop);
  void Say(std::string_view lines);

  Variant variant_;
  Loader load_;
  SimdLevel level_;
  Mutex output_mutex_;
  Output output_ ABSL_GUARDED_BY(output_mutex_);
  v1::Engine engine_;
  std::unique_ptr<Player> player_;
  Settings overrides_;
  size_t multipv_ = 1;
  std::optional<LineRequest> wanted_;  // For a search of several lines, or of some moves.
  bool new_game_ = true;
  std::optional<GameState> state_;  // Empty after a bad position.
  std::string position_text_;       // What `state_` was made from.
  std::chrono::steady_clock::time_point search_start_;
  bool endless_ = false;
  std::atomic<bool> stop_ = false;
  std::thread search_;
};

}  // namespace sumito
