// Where this user's Sumito keeps what it can fetch again.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

namespace sumito {

inline std::string UserCache() {
  if (const char* cache = std::getenv("XDG_CACHE_HOME")) return std::string(cache) + "/sumito";
  const char* home = std::getenv("HOME");
  return home != nullptr ? std::string(home) + "/.cache/sumito"
                         : std::filesystem::absolute("sumito-cache").string();
}

}  // namespace sumito
