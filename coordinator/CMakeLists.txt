add_library(sumito_coordinator STATIC)
sumito_add_sources(sumito_coordinator)
target_link_libraries(sumito_coordinator
  PUBLIC sumito_eval sumito_rpc nlohmann_json::nlohmann_json
  PRIVATE absl::time Eigen3::Eigen OpenSSL::Crypto spdlog::spdlog SQLite::SQLite3 PkgConfig::httplib)
