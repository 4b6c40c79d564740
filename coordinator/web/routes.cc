#include "coordinator/web/routes.h"

#include <httplib.h>

#include "coordinator/control/metrics.h"
#include "coordinator/report/job_report.h"
#include "coordinator/web/api/engines_api.h"
#include "coordinator/web/api/games_api.h"
#include "coordinator/web/api/jobs_api.h"
#include "coordinator/web/assets.h"
#include "coordinator/web/caches.h"

namespace sumito {
namespace {

using httplib::Request;
using httplib::Response;

// With a charset, cpp-httplib does not compress these, which at its Brotli setting would cost far
// more than working out the answer.
constexpr const char* kJsonType = "application/json; charset=utf-8";
constexpr const char* kPgnType = "application/x-chess-pgn; charset=utf-8";

Answer AsText(const absl::StatusOr<Json>& json) {
  return json.ok() ? Answer(DumpJson(*json)) : json.status();
}

Answer AsText(const absl::StatusOr<v1::JobStatus>& job) {
  return job.ok() ? Answer(DumpJson(DescribeWholeJob(*job))) : job.status();
}

// The routes' patterns allow no more digits than fit.
uint64_t NumberInPath(const Request& request, size_t group) {
  return ParseNumber<uint64_t>(request.matches[group].str()).value_or(0);
}

void Send(const Answer& answer, const char* type, Response& response) {
  answer.ok() ? response.set_content(*answer, type) : SendError(answer.status(), response);
}

// The handlers share it, and so it ends with the server.
class Router : public std::enable_shared_from_this<Router> {
 public:
  Router(httplib::Server& server, ControlPlane& control, bool open_to_read)
      : server_(server), control_(control), open_to_read_(open_to_read) {}

  void AddClusterRoutes() {
    Get("/metrics", "text/plain; version=0.0.4", [this](const Request&) {
      return control_.thread() != nullptr ? FormatMetrics(*control_.thread()) : "";
    });
    Get("/api/server", kJsonType,
        [this](const Request&) { return DumpJson(DescribeServer(control_)); });
    GetPolled("/api/cluster", [this](const Request&) { return AsText(ShowCluster(control_)); });
    GetPolled("/api/jobs", [this](const Request& request) {
      return AsText(ListJobPage(control_, Parameters(request.params)));
    });
    GetPolled(R"(/api/jobs/(\d{1,18}))", [this](const Request& request) {
      v1::JobRequest wanted;
      wanted.set_id(NumberInPath(request, 1));
      return AsText(control_.GetJob(wanted));
    });
    Post("/api/jobs", [this](const Request& request, const v1::Token& caller) {
      return AsText(SubmitMatch(control_, Parameters(request.params), caller));
    });
    for (const auto change : {v1::ChangeJobRequest::PAUSE, v1::ChangeJobRequest::RESUME,
                              v1::ChangeJobRequest::CANCEL}) {
      Post(R"(/api/jobs/(\d{1,18})/)" + Lower(v1::ChangeJobRequest::Change_Name(change)),
           [this, change](const Request& request, const v1::Token& caller) {
             v1::ChangeJobRequest wanted;
             wanted.set_id(NumberInPath(request, 1));
             wanted.set_change(change);
             return AsText(control_.ChangeJob(wanted, caller));
           });
    }
  }

  void AddStoreRoutes() {
    GetStored("/api/games", FindGames);
    GetStored("/api/engines", ListEnginePage);
    GetStored("/api/engine", ShowEngine);
    GetStored("/api/trees", ListTrees);
    GetStored("/api/tree", ShowTreePosition);
    const std::string game = R"(/api/jobs/(\d{1,18})/games/(\d{1,18}))";
    Get(game, kJsonType, [this](const Request& request) {
      return AsText(control_.Reading<Json>([&](Database& database) {
        return ShowGame(database, NumberInPath(request, 1), NumberInPath(request, 2));
      }));
    });
    Get(game + R"(\.pgn)", kPgnType, [this](const Request& request) {
      return control_.Reading<std::string>([&](Database& database) {
        return ShowGameAsPgn(database, NumberInPath(request, 1), NumberInPath(request, 2));
      });
    });
    Get("/api/ratings", kJsonType, [this](const Request& request) {
      SlowAnswer& ratings = request.get_param_value("pool") == "1" ? pooled_ratings_ : ratings_;
      return ratings.Get().value_or(Answer(R"({"pending":true,"players":[],"notes":[]})"));
    });
  }

 private:
  using Reader = std::function<Answer(const Request&)>;

  absl::StatusOr<v1::Token> Admit(const Request& request, Access access) const {
    if (access == Access::kRead && open_to_read_) return v1::Token();
    return control_.authorizer().Check(request.get_header_value("Authorization"), access);
  }

  void Get(const std::string& path, const char* type, Reader read) {
    server_.Get(path, [self = shared_from_this(), type, read = std::move(read)](
                          const Request& request, Response& response) {
      const absl::Status admitted = self->Admit(request, Access::kRead).status();
      Send(admitted.ok() ? read(request) : admitted, type, response);
    });
  }

  void GetPolled(const std::string& path, Reader read) {
    Get(path, kJsonType, [this, read = std::move(read)](const Request& request) {
      return recent_.Get(request.target, [&] { return read(request); });
    });
  }

  void GetStored(const std::string& path,
                 absl::StatusOr<Json> (*read)(Database&, const Parameters&)) {
    Get(path, kJsonType, [this, read](const Request& request) {
      return AsText(control_.Reading<Json>(
          [&](Database& database) { return read(database, Parameters(request.params)); }));
    });
  }

  void Post(const std::string& path,
            std::function<Answer(const Request&, const v1::Token&)> change) {
    // The body is read here, since cpp-httplib's own reader refuses a form of more than 8 KiB.
    server_.Post(path, [self = shared_from_this(), change = std::move(change)](
                           const Request& head, Response& response,
                           const httplib::ContentReader& read) {
      if (head.is_multipart_form_data())
        return SendError(BadInput("a form must be URL-encoded"), response);
      std::string body;
      const auto append = [&](const char* data, size_t size) {
        return !body.append(data, size).empty();
      };
      if (!read(append)) return;  // It has set the status.
      Request request = head;
      if (head.get_header_value("Content-Type").starts_with("application/x-www-form-urlencoded"))
        httplib::detail::parse_query_text(body, request.params);
      const absl::StatusOr<v1::Token> caller = self->Admit(request, Access::kSubmit);
      if (!caller.ok()) return SendError(caller.status(), response);
      Send(change(request, *caller), kJsonType, response);
      self->recent_.Forget();
    });
  }

  Answer Rate(bool pool) const {
    return AsText(control_.Reading<Json>(
        [pool](Database& database) { return RateVersions(database, pool); }));
  }

  httplib::Server& server_;
  ControlPlane& control_;
  bool open_to_read_;
  RecentAnswers recent_;
  SlowAnswer ratings_{[this] { return Rate(false); }};
  SlowAnswer pooled_ratings_{[this] { return Rate(true); }};
};

// The files hold no data, and so need no token: the page has to load before it can ask for one.
void SendAsset(const Request& request, Response& response) {
  const std::string_view path = request.path;
  const std::string_view wanted = path == "/" ? "index.html" : path.substr(path.rfind('/') + 1);
  for (const auto& [name, bytes] : WebAssets()) {
    if (name != wanted) continue;
    const std::string_view extension = name.substr(name.rfind('.') + 1);
    const std::string type =
        fmt::format("text/{}; charset=utf-8", extension == "js" ? "javascript" : extension);
    // A provider of known length is sent as it is, where a body would be compressed each time.
    return response.set_content_provider(
        bytes.size(), type, [all = bytes](size_t offset, size_t length, httplib::DataSink& sink) {
          return offset <= all.size() && length <= all.size() - offset &&
                 sink.write(all.data() + offset, length);
        });
  }
  SendError(Error(absl::StatusCode::kNotFound, "there is nothing at {}", Quote(path)), response);
}

}  // namespace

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

void AddRoutes(httplib::Server& server, ControlPlane& control, bool open_to_read) {
  const auto router = std::make_shared<Router>(server, control, open_to_read);
  router->AddClusterRoutes();
  router->AddStoreRoutes();
  server.Get("/.{0,200}", SendAsset);
}

}  // namespace sumito
