// Lines to and from an engine's process, with a deadline on everything.
#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "sumito/v1/play.pb.h"
#include "worker/uai/guarded_process.h"

namespace sumito {

class Conversation {
 public:
  static constexpr size_t kMaxLineBytes = 1 << 20;
  static constexpr size_t kMaxReplyBytes = 16 << 20;
  static constexpr size_t kMaxLogBytes = 256 << 10;

  Conversation(std::string name, std::unique_ptr<GuardedProcess> process)
      : name_(std::move(name)), process_(std::move(process)) {}

  // Either may be null.
  void Attach(const std::atomic<bool>* abort, std::string* log) {
    abort_ = abort;
    log_ = log;
  }

  // Sends whole lines, and gives the engine this long to answer them. The answer is `timed` if it
  // is on the engine's clock.
  void Ask(std::string_view lines, std::chrono::milliseconds patience, bool timed = false);

  // The next line, valid until the next call. Returns nothing after a fault, and ever after.
  std::optional<std::string_view> Hear();

  // NORMAL, ENGINE_HUNG, ENGINE_EXITED or ENGINE_FLOODED.
  v1::Termination fault() const { return fault_; }
  // What it did, as in "exited with status 1".
  const std::string& fault_text() const { return fault_text_; }
  // The end of what it wrote to either stream, as a clause for a message.
  std::string LastOutput();

 private:
  void Wait();
  // Returns false at the end of the stream.
  bool Drain(int descriptor, bool is_output);
  void Fail(v1::Termination fault, std::string text);
  void Log(char direction, std::string_view lines);

  std::string name_;
  std::unique_ptr<GuardedProcess> process_;
  const std::atomic<bool>* abort_ = nullptr;
  std::string* log_ = nullptr;
  std::chrono::steady_clock::time_point deadline_;
  std::chrono::milliseconds patience_{};
  std::string unsent_;
  std::string received_;  // What precedes `heard_` has been returned.
  size_t heard_ = 0;
  size_t reply_bytes_ = 0;
  std::string tail_;
  bool errors_open_ = true;
  v1::Termination fault_ = v1::NORMAL;
  std::string fault_text_;
};

}  // namespace sumito
