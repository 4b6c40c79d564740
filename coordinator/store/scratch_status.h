// For going through thousands of jobs, whose engines' options are most of the cost of parsing them.
#pragma once

#include <google/protobuf/arena.h>

#include <vector>

#include "sumito/v1/job.pb.h"

namespace sumito {

class ScratchStatus {
 public:
  // An empty one, in place of the last.
  v1::JobStatus& Next() {
    arena_.Reset();
    return *v1::JobStatus::default_instance().New(&arena_);
  }

 private:
  std::vector<char> block_ = std::vector<char>(64 << 10);
  google::protobuf::Arena arena_{block_.data(), block_.size()};
};

}  // namespace sumito
