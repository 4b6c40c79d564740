#include "coordinator/web/routes.h"

#include <httplib.h>

#include "coordinator/stats/report.h"
#include "coordinator/web/metrics.h"

namespace sumito {

void SendError(const absl::Status& status, httplib::Response& response) {
  switch (status.code()) {
    case absl::StatusCode::kInvalidArgument:
      response.status = 400;
      break;
    case absl::StatusCode::kUnauthenticated:
      response.status = 401;
      break;
    case absl::StatusCode::kPermissionDenied:
      response.status = 403;
      break;
    case absl::StatusCode::kNotFound:
      response.status = 404;
      break;
    case absl::StatusCode::kAlreadyExists:
    case absl::StatusCode::kFailedPrecondition:
      response.status = 409;
      break;
    case absl::StatusCode::kUnavailable:
      response.status = 503;
      break;
    default:
      response.status = 500;
  }
  response.set_content(DumpJson({{"error", MessageOf(status)}}), "application/json");
}

void AddRoutes(httplib::Server& server, Desk& desk, bool open_to_read) {
  server.Get("/metrics", [&desk, open_to_read](const httplib::Request& request,
                                               httplib::Response& response) {
    const absl::Status allowed =
        open_to_read ? absl::OkStatus()
                     : desk.gatekeeper()
                           .Check(request.get_header_value("Authorization"), Access::kRead)
                           .status();
    if (!allowed.ok()) return SendError(allowed, response);
    response.set_content(desk.scheduler() != nullptr ? FormatMetrics(*desk.scheduler()) : "",
                         "text/plain; version=0.0.4");
  });
}

}  // namespace sumito
