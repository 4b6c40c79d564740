// The files that a command writes from a job's results.
#pragma once

#include <map>
#include <string>

#include "cli/client/session.h"
#include "eval/data/data_file.h"

namespace sumito {

struct JobOutputs {
  // By flag: pgn, out, export, log-engines and html are paths; format, notation, pgn-colors and
  // pgn-append say how.
  std::map<std::string, std::string> flags;

  // The files may have been written before.
  bool resumed = false;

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

// Visits the job's games or, if it plays none itself, those of its steps.
absl::Status ForEachGames(
    Session& session, const v1::JobStatus& job,
    absl::FunctionRef<absl::Status(const v1::JobStatus&, const v1::GameRecords&)> take);

// Training data in the format that is named, or else that suits the path's ending.
absl::StatusOr<DataFormat> ChooseOutputFormat(const std::string& name, const std::string& path,
                                              const Rules& rules);

}  // namespace sumito
