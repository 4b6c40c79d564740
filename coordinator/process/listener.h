// Accepts gRPC's connections for it. Its own listener stops for good the first time that the
// process runs out of file descriptors.
#pragma once

#include <netdb.h>

#include <functional>
#include <memory>
#include <thread>
#include <vector>

#include "core/files/descriptor.h"
#include "eval/cluster/join_file.h"

namespace sumito {

class Listener {
 public:
  // Listens on every address that the host has here. A wildcard covers IPv4 and IPv6.
  static absl::StatusOr<std::unique_ptr<Listener>> Bind(const Address& address);
  ~Listener();

  int port() const { return port_; }

  // Passes each connection to `take`, which then owns it, on a thread of its own. While descriptors
  // are short it closes new connections instead, so that the store can still be opened.
  void Start(std::function<void(int listening, int connection)> take);

 private:
  Listener() = default;

  // Returns 0, or an errno.
  int Add(const addrinfo& address);
  void Accept(const std::function<void(int, int)>& take, const std::stop_token& stop) const;

  std::vector<Descriptor> sockets_;
  int port_ = 0;
  std::jthread thread_;
};

}  // namespace sumito
