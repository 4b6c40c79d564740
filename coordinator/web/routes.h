// What the HTTP server answers.
#pragma once

#include "coordinator/control/control_plane.h"

namespace httplib {
class Server;
struct Response;
}  // namespace httplib

namespace sumito {

// Changes always take a submitter's token, and reading takes a viewer's unless `open_to_read`.
void AddRoutes(httplib::Server& server, ControlPlane& control, bool open_to_read);

// As {"error": ...}, with the HTTP status that fits the code.
void SendError(const absl::Status& status, httplib::Response& response);

}  // namespace sumito
