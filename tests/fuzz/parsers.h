// Every parser as a function of bytes, for libFuzzer and for the unit tests.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sumito {

struct FuzzedParser {
  std::string_view name;
  // Returns whether the input was accepted. Aborts if something accepted is not sound.
  bool (*parse)(std::string_view input);
  // Good inputs to start from.
  std::vector<std::string> (*seeds)();
};

std::span<const FuzzedParser> FuzzedParsers();

}  // namespace sumito
