add_library(sumito_cli STATIC)
sumito_add_sources(sumito_cli main.cc)
target_compile_definitions(sumito_cli PRIVATE SUMITO_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and this halves the time to compile it.
target_compile_options(sumito_cli PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(sumito_cli
  PUBLIC sumito_coordinator sumito_repair sumito_worker
  PRIVATE CLI11::CLI11 spdlog::spdlog)
if(gRPC_VERSION VERSION_GREATER_EQUAL 1.65)
  target_compile_definitions(sumito_cli PRIVATE SUMITO_GRPC_LOGS_WITH_ABSEIL)
  target_link_libraries(sumito_cli PRIVATE absl::log_globals absl::log_initialize absl::log_sink_registry)
endif()

add_executable(sumito main.cc)
sumito_set_warnings(sumito)
target_link_libraries(sumito PRIVATE sumito_cli absl::failure_signal_handler absl::symbolize absl::synchronization)
