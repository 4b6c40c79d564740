// Which stored games a request asks for.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>

#include "coordinator/report/json_text.h"
#include "coordinator/store/brief_outcomes.h"
#include "coordinator/web/api/jobs/job_index.h"
#include "coordinator/web/api/parameters.h"

namespace sumito {

class GameFilter {
 public:
  static absl::StatusOr<GameFilter> Of(Database& database, const IndexedJobs& jobs,
                                       const Parameters& parameters);

  bool MayWantSome(const IndexedJob& job) const;
  // For a job of which it may want some.
  bool WantsAll(const IndexedJob& job) const;
  bool Wants(const IndexedJob& job, const BriefOutcome& game) const;

  // Each name that no engine has, with `similar` ones that some do.
  const Json& unknown_names() const { return unknown_names_; }

 private:
  // An identity if that is known, and otherwise a name. With neither it is any engine.
  struct Player {
    std::string name;
    std::string identity;

    bool is_any() const { return name.empty() && identity.empty(); }
    bool Is(const IndexedJob::Engine& engine) const;
  };

  Player FindPlayer(Database& database, const IndexedJobs& jobs, const std::string& name,
                    const std::string& identity);

  uint64_t job_ = 0;
  std::string pool_;
  Player engine_;
  Player opponent_;
  std::string result_;
  std::optional<v1::Termination> ending_;
  int side_ = -1;
  uint32_t min_plies_ = 0;
  uint32_t max_plies_ = 0;  // 0 is no limit.
  Json unknown_names_ = Json::array();
};

}  // namespace sumito
