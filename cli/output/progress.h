// A job's progress, on standard error: a bar on a terminal, and otherwise a line now and then.
#pragma once

#include <chrono>
#include <map>
#include <string>

#include "cli/output/pace.h"
#include "sumito/v1/job.pb.h"

namespace sumito {

class ProgressDisplay {
 public:
  ProgressDisplay();
  ~ProgressDisplay() { Clear(); }

  // Also prints each warning when it first appears, and again at the end if it has changed.
  void Update(const v1::JobStatus& job);
  void Say(const std::string& text);
  void Clear();

 private:
  std::string Describe(const v1::JobStatus& job);

  bool terminal_;
  bool foretold_ = false;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point last_line_;
  Pace pace_;
  std::map<std::string, std::string> said_;
};

}  // namespace sumito
