# From the bottom up. docs/architecture.md says what each layer holds.
include(../cmake/Layers.cmake)
find_package(cereal REQUIRED)

sumito_add_schemas(sumito_job_schemas "${CMAKE_CURRENT_SOURCE_DIR}/jobs")

sumito_add_layer(stats PRIVATE Boost::headers Eigen3::Eigen)
sumito_add_layer(jobs USES stats PUBLIC sumito_job_schemas cereal::cereal PRIVATE OpenSSL::Crypto)
sumito_add_layer(report USES jobs stats PUBLIC nlohmann_json::nlohmann_json PRIVATE absl::time)
sumito_add_layer(store PRIVATE absl::strings SQLite::SQLite3 ZLIB::ZLIB)
sumito_add_layer(catalog USES store report jobs stats)
sumito_add_layer(scheduling USES catalog store jobs PUBLIC absl::node_hash_map PRIVATE spdlog::spdlog)
sumito_add_layer(repair USES scheduling catalog store report jobs)
sumito_add_layer(control USES scheduling catalog store report jobs
  PRIVATE OpenSSL::Crypto spdlog::spdlog)
sumito_add_layer(service USES control PUBLIC sumito_rpc)
sumito_add_layer(web USES control catalog store report jobs
  PRIVATE OpenSSL::Crypto PkgConfig::httplib)
sumito_add_layer(process USES web service control scheduling catalog store report
  PRIVATE PkgConfig::httplib spdlog::spdlog)
# Nothing in these is hot, and this halves the time to compile them.
foreach(layer repair web process)
  target_compile_options(sumito_${layer} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()
add_library(sumito_coordinator ALIAS sumito_process)

find_file(SUMITO_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED
  DOC "Chart.js 3, for the dashboard")
# They are served by name alone, so no two may share one.
file(GLOB_RECURSE web_assets CONFIGURE_DEPENDS web/assets/*.css web/assets/*.html web/assets/*.js)
sumito_embed(sumito_web "${CMAKE_CURRENT_SOURCE_DIR}/web/assets.cc.in"
  "${SUMITO_CHART_JS}" ${web_assets})

file(GLOB explorer_assets CONFIGURE_DEPENDS catalog/trees/publish/page/*)
sumito_embed(sumito_catalog "${CMAKE_CURRENT_SOURCE_DIR}/catalog/trees/publish/explorer_assets.cc.in"
  ${explorer_assets})
