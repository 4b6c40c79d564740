#include "worker/uai/conversation.h"

#include <poll.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <thread>

#include "core/process/child_process.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

constexpr size_t kTailBytes = 400;

}  // namespace

void Conversation::Ask(std::string_view lines, std::chrono::milliseconds patience, bool timed) {
  Log('<', lines);
  patience_ = patience;
  deadline_ = std::chrono::steady_clock::now() + patience;
  reply_bytes_ = 0;
  unsent_ += lines;
  unsent_.erase(0, std::max<ssize_t>(0, write(process_->input(), unsent_.data(), unsent_.size())));
  received_.erase(0, std::exchange(heard_, 0));
  // A log needs both streams in their order.
  if (log_ != nullptr || !received_.empty()) return;
  // On a shared core a quick engine has often answered already, or does once it is given the core,
  // and then this thread need not sleep. But a thread that yields may wait behind other work after
  // the answer has come, which a clock would charge to the engine.
  Drain(process_->output(), /*is_output=*/true);
  if (timed || !received_.empty()) return;
  std::this_thread::yield();
  Drain(process_->output(), /*is_output=*/true);
}

std::optional<std::string_view> Conversation::Hear() {
  while (fault_ == v1::NORMAL) {
    if (const size_t end = received_.find('\n', heard_); end != std::string::npos) {
      const std::string_view line = Trim(std::string_view(received_).substr(heard_, end - heard_));
      heard_ = end + 1;
      Log('>', line);
      return line;
    }
    received_.erase(0, std::exchange(heard_, 0));
    if (received_.size() > kMaxLineBytes || reply_bytes_ > kMaxReplyBytes) {
      Fail(v1::ENGINE_FLOODED, "flooded its output");
    } else {
      Wait();
    }
  }
  return std::nullopt;
}

void Conversation::Wait() {
  const auto left =
      std::chrono::ceil<std::chrono::milliseconds>(deadline_ - std::chrono::steady_clock::now());
  if (left.count() <= 0 || (abort_ != nullptr && *abort_)) {
    return Fail(v1::ENGINE_HUNG, fmt::format("gave no answer within {} ms", patience_.count()));
  }
  std::array<pollfd, 3> waits = {{{process_->output(), POLLIN, 0},
                                  {errors_open_ ? process_->errors() : -1, POLLIN, 0},
                                  {unsent_.empty() ? -1 : process_->input(), POLLOUT, 0}}};
  poll(waits.data(), waits.size(), static_cast<int>(std::min<int64_t>(left.count(), 100)));
  if (waits[2].revents != 0) {
    const ssize_t sent = write(process_->input(), unsent_.data(), unsent_.size());
    unsent_.erase(0, sent < 0 && errno != EAGAIN ? unsent_.size() : std::max<ssize_t>(0, sent));
  }
  if (waits[1].revents != 0) errors_open_ = Drain(process_->errors(), /*is_output=*/false);
  if (waits[0].revents != 0 && !Drain(process_->output(), /*is_output=*/true)) {
    const int status = process_->Stop();
    Drain(process_->errors(), /*is_output=*/false);
    Fail(v1::ENGINE_EXITED, DescribeExit(status));
  }
}

bool Conversation::Drain(int descriptor, bool is_output) {
  std::array<char, 1 << 16> buffer;  // Read() fills it.
  const ssize_t size = read(descriptor, buffer.data(), buffer.size());
  if (size <= 0) return size < 0;
  const std::string_view text(buffer.data(), size);
  reply_bytes_ += text.size();
  if (is_output) {
    received_ += text;
  } else {
    Log('!', text);
  }
  tail_ += text.substr(text.size() - std::min(text.size(), kTailBytes));
  if (tail_.size() > 4 * kTailBytes) tail_.erase(0, tail_.size() - kTailBytes);
  return true;
}

void Conversation::Fail(v1::Termination fault, std::string text) {
  fault_ = fault;
  fault_text_ = std::move(text);
  Log('!', fault_text_);
}

std::string Conversation::LastOutput() {
  Drain(process_->errors(), /*is_output=*/false);
  std::string text(
      Trim(std::string_view(tail_).substr(tail_.size() - std::min(tail_.size(), kTailBytes))));
  if (text.empty()) return "it wrote nothing";
  std::ranges::replace(text, '\n', '|');
  return "its last output was " + Quote(text, kTailBytes);
}

void Conversation::Log(char direction, std::string_view lines) {
  if (log_ == nullptr) return;
  for (const std::string_view line : Split(Trim(lines), '\n')) {
    if (log_->size() > kMaxLogBytes) return;
    *log_ += fmt::format("{} {} {}\n", name_, direction, ToUtf8(line.substr(0, 4096)));
    if (log_->size() > kMaxLogBytes)
      *log_ += "(the rest of this game is past the limit of the log)\n";
  }
}

}  // namespace sumito
