// A cuteataxx settings file, as the job that it describes.
#pragma once

#include <string>
#include <vector>

#include "eval/engines/built_in.h"
#include "sumito/v1/job.pb.h"

namespace sumito {

struct CuteataxxSettings {
  struct Engine {
    std::string base;  // A path or a built-in name.
    Settings overrides;
  };

  // A tournament, or a sequential test if the file stops on one.
  v1::JobSpec spec;
  std::vector<Engine> engines;
  // cuteataxx sends these to every engine, whether it declares them or not.
  Settings shared_options;
  std::string book;
  std::string pgn;
  bool append_pgn = true;
  int concurrency = 0;
  // As in "adjudicate.easyfill".
  std::vector<std::string> unused_keys;
  // What was skipped, for the user to see.
  std::vector<std::string> notes;
};

absl::StatusOr<CuteataxxSettings> ReadCuteataxxSettings(const std::string& path);

}  // namespace sumito
