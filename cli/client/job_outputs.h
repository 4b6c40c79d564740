// The files that a command writes from a job's results.
#pragma once

#include <map>
#include <string>

#include "cli/client/session.h"

namespace sumito {

struct JobOutputs {
  // By flag: pgn, out, export, log-engines and html are paths; format, notation and pgn-colors say
  // how.
  std::map<std::string, std::string> flags;

  static JobOutputs StoredIn(const v1::JobSpec& spec);
  // With absolute paths.
  void StoreIn(v1::JobSpec& spec) const;

  void AddGameOptions(const Command& command);
  void AddDataOptions(const Command& command);

  bool HasFiles() const;
  // So that a long job need not run to find out that they cannot be written.
  absl::Status Check(const v1::JobSpec& spec) const;
  absl::Status Write(Session& session, const v1::JobStatus& job) const;

  std::string operator[](const std::string& flag) const {
    return flags.contains(flag) ? flags.at(flag) : "";
  }
};

}  // namespace sumito
