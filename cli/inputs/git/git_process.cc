#include "cli/inputs/git/git_process.h"

#include <string_view>
#include <utility>

#include "core/files/files.h"
#include "core/files/temporary_folder.h"
#include "core/process/child_process.h"
#include "core/text/strings.h"

namespace sumito {

absl::StatusOr<std::string> RunGit(std::vector<std::string> arguments,
                                   std::vector<std::string> environment) {
  constexpr size_t kMaxOutputBytes = 64 << 20;
  constexpr int kNotFound = 127;
  const TemporaryFolder folder;
  arguments.insert(arguments.begin(), "git");
  const Launch launch = {.arguments = std::move(arguments),
                         .environment = std::move(environment),
                         .output_path = folder.File("output"),
                         .error_path = folder.File("errors"),
                         .foreground = true};
  SUMITO_ASSIGN_OR_RETURN(ChildProcess git, ChildProcess::Start(launch));
  const int status = git.Wait();
  if (status == 0) return ReadBytes(launch.output_path, kMaxOutputBytes);
  if (status == kNotFound) return BadInput("git is not installed");
  const std::string errors = ReadBytes(launch.error_path, kMaxOutputBytes).value_or("");
  std::string_view said = Trim(errors);
  if (const size_t fatal = said.find("fatal: "); fatal != std::string_view::npos)
    said = said.substr(fatal + 7, said.find('\n', fatal) - fatal - 7);
  return BadInput("git {}", said.empty()
                                ? DescribeExit(status)
                                : "says " + Quote(WithoutCredentials(std::string(said)), 400));
}

std::string WithoutCredentials(std::string text) {
  for (const std::string_view scheme : {"http://", "https://"}) {
    for (size_t host = 0; (host = text.find(scheme, host)) != std::string::npos;) {
      host += scheme.size();
      const size_t at = text.rfind('@', text.find_first_of("/ ", host));
      if (at != std::string::npos && at >= host) text.erase(host, at + 1 - host);
    }
  }
  return text;
}

}  // namespace sumito
