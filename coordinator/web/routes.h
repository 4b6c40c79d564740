// What the HTTP server answers.
#pragma once

#include "coordinator/service/desk.h"

namespace httplib {
class Server;
struct Response;
}  // namespace httplib

namespace sumito {

// Changes always take a submitter's token, and reading takes a viewer's unless `open_to_read`.
// A `long_lived` server works out the ratings at once, so that its first visitor need not wait.
void AddRoutes(httplib::Server& server, Desk& desk, bool open_to_read, bool long_lived);

// As {"error": ...}, with the HTTP status that fits the code.
void SendError(const absl::Status& status, httplib::Response& response);

}  // namespace sumito
