// Telling a web address of each job that ends.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <thread>

#include "coordinator/control/control_plane.h"
#include "coordinator/store/notice_table.h"

namespace httplib {
class Client;
}  // namespace httplib

namespace sumito {

struct WebhookTarget {
  std::string origin;
  std::string path;
  std::string secret;

  static absl::StatusOr<WebhookTarget> Parse(const std::string& url);
};

// Sends the store's notices from a thread of its own, and deletes each once it has been accepted.
// A coordinator that dies between the two sends that one again, under the same delivery id.
class Webhook {
 public:
  // `control` must have a scheduler, whose store keeps notices.
  Webhook(WebhookTarget target, std::string dashboard, ControlPlane& control);
  // Waits for a message that is on its way, so that it is not sent twice.
  ~Webhook();

 private:
  using Clock = std::chrono::steady_clock;
  struct Retry {
    Clock::time_point at;
    Clock::duration pause{};
    bool sent = false;  // Only its deletion is left.
  };

  void Run(const std::stop_token& stop);
  // Returns whether the notice is dealt with.
  bool Attempt(const Notice& notice, Retry& retry);
  absl::Status Send(const Notice& notice);

  const WebhookTarget target_;
  const std::string dashboard_;
  ControlPlane& control_;
  const std::unique_ptr<httplib::Client> client_;
  std::jthread thread_;
};

}  // namespace sumito
