// JSON to and from text.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace sumito {

using Json = nlohmann::ordered_json;

// Never fails: bytes that are not UTF-8 are replaced.
std::string DumpJson(const Json& json, int indent = -1);
// An empty object if `text` is not JSON.
Json ParseJson(const std::string& text);

}  // namespace sumito
