#include "cli/client/finish_command.h"

#include <cstdio>
#include <fstream>

#include "cli/output/table.h"
#include "coordinator/report/job_report.h"
#include "coordinator/report/notification.h"
#include "core/files/temporary_folder.h"
#include "core/process/child_process.h"

namespace sumito {

void RunFinishCommand(const std::string& command, const v1::JobStatus& job, int exit_status) {
  const TemporaryFolder folder;
  std::ofstream(folder.File("job.json")) << DumpJson(ReportOf(job)) << '\n';
  std::ofstream(folder.File("job.md")) << MarkdownOf(job);
  std::fflush(stdout);
  absl::StatusOr<ChildProcess> shell = ChildProcess::Start(
      {.arguments = {"/bin/sh", "-c", "exec <\"$SUMITO_JSON\" >&2\n" + command},
       .environment = {fmt::format("SUMITO_JOB={}", job.id()), "SUMITO_STATE=" + StateName(job),
                       fmt::format("SUMITO_STATUS={}", exit_status),
                       "SUMITO_HEADLINE=" + (job.error().empty() ? job.headline() : job.error()),
                       "SUMITO_JSON=" + folder.File("job.json"),
                       "SUMITO_MARKDOWN=" + folder.File("job.md")},
       .foreground = true});
  if (!shell.ok()) return Note(MessageOf(shell.status()));
  if (const int status = shell->Wait(); status != 0)
    Note("the --on-finish command " + DescribeExit(status));
}

}  // namespace sumito
