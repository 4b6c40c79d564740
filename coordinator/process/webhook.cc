#include "coordinator/process/webhook.h"

#include <httplib.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <condition_variable>
#include <ctime>
#include <map>
#include <mutex>
#include <vector>

#include "coordinator/control/scheduler_thread.h"
#include "coordinator/report/notification.h"
#include "core/text/strings.h"
#include "eval/storage/digest.h"

namespace sumito {
namespace {

using std::chrono::seconds;

constexpr std::chrono::milliseconds kLookEvery{250};
constexpr seconds kPatience{10};
constexpr seconds kFirstPause{1};
constexpr seconds kLongestPause{300};
constexpr int64_t kGiveUpAfterSeconds = int64_t{7} * 86'400;

// Newer releases of httplib have renamed the setting.
void SendPathsAsGiven(auto& client) {
  if constexpr (requires { client.set_path_encode(false); }) {
    client.set_path_encode(false);
  } else {
    client.set_url_encode(false);
  }
}

}  // namespace

absl::StatusOr<WebhookTarget> WebhookTarget::Parse(const std::string& url) {
  const size_t host = url.find("://") + 3;
  const size_t path = std::min(url.find_first_of("/?", host), url.size());
  if (!(url.starts_with("http://") || url.starts_with("https://")) || path == host ||
      url.find('@') < path || std::ranges::any_of(url, IsSpace)) {
    return BadInput("--webhook is an http:// or https:// address, with no user name in it");
  }
  return WebhookTarget{url.substr(0, path), (url[path] == '/' ? "" : "/") + url.substr(path)};
}

Webhook::Webhook(WebhookTarget target, std::string dashboard, ControlPlane& control)
    : target_(std::move(target)),
      dashboard_(std::move(dashboard)),
      control_(control),
      client_(std::make_unique<httplib::Client>(target_.origin)) {
  client_->set_connection_timeout(kPatience);
  client_->set_read_timeout(kPatience);
  client_->set_write_timeout(kPatience);
  SendPathsAsGiven(*client_);
  thread_ = std::jthread([this](const std::stop_token& stop) { Run(stop); });
}

Webhook::~Webhook() = default;

absl::Status Webhook::Send(const Notice& notice) {
  v1::JobRequest request;
  request.set_id(notice.job);
  absl::StatusOr<v1::JobStatus> job = control_.GetJob(request);
  if (absl::IsNotFound(job.status())) job.emplace().set_id(notice.job);
  SUMITO_RETURN_IF_ERROR(job.status());
  job->set_state(notice.state);  // It may have been resumed or deleted since.
  const std::string delivery = fmt::format("{}-{}", notice.created_unix, notice.id);
  const std::string body = DumpJson(NotificationOf(*job, delivery, dashboard_));
  const httplib::Result reply =
      client_->Post(target_.path,
                    {{"X-Sumito-Delivery", delivery},
                     {"X-Sumito-Signature-256", "sha256=" + HmacSha256Hex(target_.secret, body)}},
                    body, "application/json");
  if (!reply) return Failure("{}", httplib::to_string(reply.error()));
  return reply->status / 100 == 2 ? absl::OkStatus() : Failure("HTTP status {}", reply->status);
}

bool Webhook::Attempt(const Notice& notice, Retry& retry) {
  // The path is left out of the log, since for chat services it is the secret.
  if (const absl::Status status = retry.sent ? absl::OkStatus() : Send(notice); !status.ok()) {
    const bool gives_up = std::time(nullptr) - notice.created_unix > kGiveUpAfterSeconds;
    spdlog::warn("{} did not take the news of job {}: {}; {}", target_.origin, notice.job,
                 MessageOf(status), gives_up ? "giving up" : "trying again later");
    if (!gives_up) return false;
  }
  retry.sent = true;
  SchedulerThread& thread = *control_.thread();
  return thread.Call([&] {
    Database& database = thread.scheduler().database();
    const auto remove = [&] {
      DeleteNotice(database, notice.id);
      return absl::OkStatus();
    };
    return database.Write(remove).ok();
  });
}

void Webhook::Run(const std::stop_token& stop) {
  std::map<uint64_t, Retry> retries;
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stopped;
  while (!stopped.wait_for(lock, stop, kLookEvery, [&] { return stop.stop_requested(); })) {
    for (const Notice& notice :
         control_.Reading<std::vector<Notice>>(AllNotices).value_or(std::vector<Notice>())) {
      Retry& retry = retries[notice.id];
      if (stop.stop_requested() || Clock::now() < retry.at) continue;
      retry.pause = std::clamp<Clock::duration>(2 * retry.pause, kFirstPause, kLongestPause);
      if (Attempt(notice, retry)) {
        retries.erase(notice.id);
      } else {
        retry.at = Clock::now() + retry.pause;
      }
    }
  }
}

}  // namespace sumito
