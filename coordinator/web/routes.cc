#include "coordinator/web/routes.h"

#include <httplib.h>

#include <filesystem>

#include "coordinator/control/metrics.h"
#include "coordinator/web/api/boards/position_api.h"
#include "coordinator/web/api/boards/trees_api.h"
#include "coordinator/web/api/engines/compare_api.h"
#include "coordinator/web/api/engines/engines_api.h"
#include "coordinator/web/api/engines/rated_versions.h"
#include "coordinator/web/api/games/game_search.h"
#include "coordinator/web/api/games/games_api.h"
#include "coordinator/web/api/jobs/annotations.h"
#include "coordinator/web/api/jobs/cluster_api.h"
#include "coordinator/web/api/jobs/explanations.h"
#include "coordinator/web/api/jobs/job_forms.h"
#include "coordinator/web/api/jobs/jobs_api.h"
#include "coordinator/web/assets.h"
#include "coordinator/web/caches.h"

namespace sumito {
namespace {

using httplib::Request;
using httplib::Response;

// With a charset, cpp-httplib does not compress these, which at its Brotli setting would cost far
// more than working out the answer.
constexpr const char* kJsonType = "application/json; charset=utf-8";
constexpr const char* kTextType = "text/plain; charset=utf-8";
constexpr const char* kPgnType = "application/x-chess-pgn; charset=utf-8";

Answer AsText(const absl::StatusOr<Json>& json) {
  return json.ok() ? Answer(DumpJson(*json)) : json.status();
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
    GetPolled("/api/workers", [this](const Request& request) {
      return AsText(ListWorkerPage(control_, Parameters(request.params)));
    });
    // Reading may need no token, but this is how a page finds out whether it has a good one.
    Get("/api/token", kJsonType, [this](const Request& request) -> Answer {
      SUMITO_ASSIGN_OR_RETURN(const v1::Token caller, CallerOf(request, Access::kRead));
      return DumpJson(DescribeCaller(caller));
    });
  }

  void AddJobRoutes() {
    const std::string job = R"(/api/jobs/(\d{1,18}))";
    GetPolled("/api/jobs", [this](const Request& request) {
      return AsText(ListJobPage(control_, Parameters(request.params)));
    });
    GetPolled("/api/jobs/search", [this](const Request& request) {
      return AsText(SearchJobs(control_, index_, Parameters(request.params)));
    });
    GetPolled(job, [this](const Request& request) {
      v1::JobRequest wanted;
      wanted.set_id(NumberInPath(request, 1));
      return AsPage(control_.GetJob(wanted));
    });
    Get(job + "/book", kTextType, [this](const Request& request) {
      return control_.Reading<std::string>(
          [&](Database& database) { return ShowBook(database, NumberInPath(request, 1)); });
    });
    Get(job + R"(/annotated\.pgn)", kPgnType, [this](const Request& request) {
      return ShowAnnotatedGames(control_, NumberInPath(request, 1));
    });
    Get(job + "/builds", kJsonType, [this](const Request& request) {
      return AsText(control_.Reading<Json>(
          [&](Database& database) { return ShowBuilds(database, NumberInPath(request, 1)); }));
    });
    Get(job + "/explain", kJsonType, [this](const Request& request) {
      return explanations_.Get(NumberInPath(request, 1), Parameters(request.params).Text("engine"));
    });
    Post("/api/jobs", [this](const Request& request, const v1::Token& caller) -> Answer {
      SUMITO_ASSIGN_OR_RETURN(const v1::SubmitRequest wanted,
                              ReadJobForm(control_, Parameters(request.params)));
      return AsPage(control_.Submit(wanted, caller));
    });
    Post(job + "/rerun", [this](const Request& request, const v1::Token& caller) {
      v1::SubmitRequest wanted;
      wanted.set_repeats(NumberInPath(request, 1));
      wanted.set_request_id(Parameters(request.params).Text("request_id"));
      wanted.mutable_spec()->set_command(fmt::format("sumito jobs rerun {}", wanted.repeats()));
      return AsPage(control_.Submit(wanted, caller));
    });
    for (const auto change : {v1::ChangeJobRequest::PAUSE, v1::ChangeJobRequest::RESUME,
                              v1::ChangeJobRequest::CANCEL}) {
      Post(job + "/" + Lower(v1::ChangeJobRequest::Change_Name(change)),
           [this, change](const Request& request, const v1::Token& caller) {
             v1::ChangeJobRequest wanted;
             wanted.set_id(NumberInPath(request, 1));
             wanted.set_change(change);
             return AsPage(control_.ChangeJob(wanted, caller));
           });
    }
  }

  void AddEngineRoutes() {
    GetStored("/api/engines", ListEnginePage);
    GetStored("/api/engine", ShowEngine);
    Get("/api/ratings", kJsonType, [this](const Request& request) -> Answer {
      const auto rated = RatingsFor(Parameters(request.params));
      if (rated == nullptr) return R"({"pending":true,"players":[],"notes":[]})";
      return rated->ok() ? Answer((*rated)->json) : rated->status();
    });
    GetStored("/api/compare",
              [this](Database& database, const Parameters& parameters) -> absl::StatusOr<Json> {
                const auto rated = RatingsFor(parameters);
                if (rated == nullptr) return Json{{"pending", true}};
                return rated->ok() ? CompareEngines(database, (*rated)->stored, parameters)
                                   : rated->status();
              });
  }

  void AddGameRoutes() {
    GetStored("/api/games", [this](Database& database, const Parameters& parameters) {
      return FindGames(database, index_, parameters);
    });
    GetStored("/api/games/count", [this](Database& database, const Parameters& parameters) {
      return CountGames(database, index_, parameters);
    });
    GetStored("/api/trees", ListTrees);
    GetStored("/api/tree", ShowTreePosition);
    Post("/api/tree/deepen", [this](const Request& request, const v1::Token& caller) -> Answer {
      SUMITO_ASSIGN_OR_RETURN(const v1::SubmitRequest wanted,
                              control_.Reading<v1::SubmitRequest>([&](Database& database) {
                                return ReadDeepening(database, Parameters(request.params));
                              }));
      return AsPage(control_.Submit(wanted, caller));
    });
    Get("/api/position", kJsonType,
        [](const Request& request) { return AsText(ShowPosition(Parameters(request.params))); });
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
  }

 private:
  using Reader = std::function<Answer(const Request&)>;

  using SlowRatings = SlowValue<absl::StatusOr<RatedVersions>>;

  absl::StatusOr<v1::Token> CallerOf(const Request& request, Access access) const {
    return control_.authorizer().Check(request.get_header_value("Authorization"), access);
  }

  void Get(const std::string& path, const char* type, Reader read) {
    server_.Get(path, [self = shared_from_this(), type, read = std::move(read)](
                          const Request& request, Response& response) {
      const absl::Status admitted =
          self->open_to_read_ ? absl::OkStatus() : self->CallerOf(request, Access::kRead).status();
      Send(admitted.ok() ? read(request) : admitted, type, response);
    });
  }

  void GetPolled(const std::string& path, Reader read) {
    Get(path, kJsonType, [this, read = std::move(read)](const Request& request) {
      return recent_.Get(request.target, [&] { return read(request); });
    });
  }

  void GetStored(const std::string& path,
                 std::function<absl::StatusOr<Json>(Database&, const Parameters&)> read) {
    Get(path, kJsonType, [this, read = std::move(read)](const Request& request) {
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
      const absl::StatusOr<v1::Token> caller = self->CallerOf(request, Access::kSubmit);
      if (!caller.ok()) return SendError(caller.status(), response);
      Send(change(request, *caller), kJsonType, response);
      self->recent_.Forget();
    });
  }

  // Whoever may read without a token is on this machine, and can use the data directory.
  Answer AsPage(const absl::StatusOr<v1::JobStatus>& job) const {
    if (!job.ok()) return job.status();
    std::error_code ignored;
    const std::string folder =
        std::filesystem::absolute(control_.directory().path(), ignored).lexically_normal();
    return DumpJson(DescribeJobPage(*job, open_to_read_ ? folder : ""));
  }

  std::shared_ptr<const absl::StatusOr<RatedVersions>> RatingsFor(const Parameters& parameters) {
    return (parameters.Text("pool") == "1" ? pooled_ratings_ : ratings_).Get();
  }

  httplib::Server& server_;
  ControlPlane& control_;
  bool open_to_read_;
  RecentAnswers recent_;
  JobIndex index_;
  Explanations explanations_{control_};
  SlowRatings ratings_{[this] { return RateVersions(control_, /*pool=*/false); }};
  SlowRatings pooled_ratings_{[this] { return RateVersions(control_, /*pool=*/true); }};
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
  router->AddJobRoutes();
  router->AddEngineRoutes();
  router->AddGameRoutes();
  server.Get("/.{0,200}", SendAsset);
}

}  // namespace sumito
