// The coordinator's HTTP server.
#pragma once

#include <memory>
#include <string>
#include <thread>

#include "coordinator/control/control_plane.h"
#include "coordinator/control/endpoint.h"
#include "eval/cluster/join_file.h"

namespace httplib {
class Server;
}  // namespace httplib

namespace sumito {

// On loopback anyone on the machine may read. Elsewhere it uses TLS, and reading takes a token.
class WebServer {
 public:
  static absl::StatusOr<std::unique_ptr<WebServer>> Start(ControlPlane& control, Address address,
                                                          const TlsIdentity& identity);
  ~WebServer();

  const std::string& url() const { return url_; }

 private:
  WebServer() = default;

  std::unique_ptr<httplib::Server> server_;
  int socket_ = -1;  // The server owns it.
  std::string url_;
  std::thread thread_;
};

}  // namespace sumito
