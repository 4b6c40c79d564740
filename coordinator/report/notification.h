// A job's outcome for other people's programs: a chat service, or a pull request.
#pragma once

#include <string>

#include "coordinator/report/json.h"
#include "sumito/v1/job.pb.h"

namespace sumito {

// The body of a webhook's message. Slack shows its `text`, and Discord its `content`. `dashboard`
// may be empty.
Json NotificationOf(const v1::JobStatus& job, const std::string& delivery,
                    const std::string& dashboard);

// The job's whole report, under a heading that gives its outcome.
std::string MarkdownOf(const v1::JobStatus& job);

}  // namespace sumito
