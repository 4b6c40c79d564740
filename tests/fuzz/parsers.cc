#include "tests/fuzz/parsers.h"

#include <array>

#include "tests/fuzz/fuzzing.h"

namespace sumito {

std::span<const FuzzedParser> FuzzedParsers() {
  static const std::array kParsers = {kPositionParser, kMoveParser,      kPgnParser,
                                      kUaiParser,      kUaiServerParser, kSettingsParser,
                                      kWeightsParser,  kDataParser,      kReportParser};
  return kParsers;
}

}  // namespace sumito
