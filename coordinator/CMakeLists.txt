add_library(sumito_coordinator STATIC)
sumito_add_sources(sumito_coordinator)
target_link_libraries(sumito_coordinator
  PUBLIC sumito_eval sumito_rpc nlohmann_json::nlohmann_json
  PRIVATE absl::time Boost::headers Eigen3::Eigen OpenSSL::Crypto spdlog::spdlog SQLite::SQLite3 PkgConfig::httplib)

find_file(SUMITO_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED
  DOC "Chart.js 3, for the dashboard")
# They are served by name alone, so no two may share one.
file(GLOB_RECURSE web_assets CONFIGURE_DEPENDS web/assets/*.css web/assets/*.html web/assets/*.js)
sumito_embed(sumito_coordinator "${CMAKE_CURRENT_SOURCE_DIR}/web/assets.cc.in"
  "${SUMITO_CHART_JS}" ${web_assets})
