// libFuzzer's entry points. --parser=NAME chooses what to fuzz, and --corpus=DIR gets its seeds.
// Without a parser, lists them.
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "tests/fuzz/parsers.h"

namespace {

const sumito::FuzzedParser* chosen = nullptr;

std::string FlagValue(std::span<char*> arguments, std::string_view prefix) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(prefix)) return std::string(argument.substr(prefix.size()));
  }
  return "";
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  const std::span arguments(*argv, *argc);
  const std::string name = FlagValue(arguments, "--parser=");
  for (const sumito::FuzzedParser& parser : sumito::FuzzedParsers()) {
    if (parser.name == name) chosen = &parser;
  }
  if (chosen == nullptr) {
    for (const sumito::FuzzedParser& parser : sumito::FuzzedParsers())
      std::cout << parser.name << '\n';
    std::exit(name.empty() ? 0 : 2);
  }
  if (const std::filesystem::path corpus = FlagValue(arguments, "--corpus="); !corpus.empty()) {
    std::filesystem::create_directories(corpus);
    int number = 0;
    for (const std::string& seed : chosen->seeds())
      std::ofstream(corpus / ("seed-" + std::to_string(++number)), std::ios::binary) << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  chosen->parse({reinterpret_cast<const char*>(data), size});
  return 0;
}
