add_library(sumito_fuzzed_parsers OBJECT)
sumito_add_sources(sumito_fuzzed_parsers main.cc no_search.cc)
add_library(sumito_fuzzer_main OBJECT main.cc)
set_target_properties(sumito_fuzzer_main PROPERTIES UNITY_BUILD OFF)
target_include_directories(sumito_fuzzer_main PRIVATE "${PROJECT_SOURCE_DIR}")

if(NOT SUMITO_BUILD_FUZZER)
  # For the unit tests.
  target_compile_options(sumito_fuzzed_parsers PRIVATE $<$<CONFIG:Release>:-O0>)
  target_link_libraries(sumito_fuzzed_parsers PUBLIC sumito_cli CLI11::CLI11)
  return()
endif()

# Only the parsers are compiled: instrumenting the search and the gRPC code would take many minutes.
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
file(GLOB_RECURSE parsers CONFIGURE_DEPENDS ../../core/*.cc ../../eval/data/*.cc
  ../../eval/cluster/*.cc ../../eval/fit/*.cc ../../eval/models/*.cc ../../eval/records/*.cc
  ../../eval/storage/*.cc)
list(FILTER parsers EXCLUDE REGEX "/core/(perft|process/child_process)|/eval/fit/kernels")
foreach(source cli/inputs/cuteataxx_settings cli/inputs/spsa_parameters cli/parsing/config_file
    coordinator/scheduling/results/verification coordinator/stats/pgn_results
    coordinator/stats/ratings coordinator/report/json_text worker/uai/protocol worker/uai/uai_server
    worker/players/built_in_player
    coordinator/stats/cliques coordinator/stats/elo coordinator/stats/sprt)
  list(APPEND parsers "${PROJECT_SOURCE_DIR}/${source}.cc")
endforeach()
target_include_directories(sumito_fuzzed_parsers PUBLIC "${PROJECT_SOURCE_DIR}")
get_target_property(core_libraries sumito_core LINK_LIBRARIES)
target_link_libraries(sumito_fuzzed_parsers PUBLIC sumito_proto absl::flat_hash_map absl::statusor
  CLI11::CLI11 Eigen3::Eigen fmt::fmt nlohmann_json::nlohmann_json OpenSSL::Crypto ZLIB::ZLIB
  zstd::libzstd_shared ${core_libraries})
add_executable(fuzzer ${parsers} no_search.cc)
set_target_properties(fuzzer PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
# Weights load through the table of models, which also names each model's fit.
get_property(fit_kernels GLOBAL PROPERTY SUMITO_FIT_KERNELS)
target_link_libraries(fuzzer PRIVATE sumito_fuzzed_parsers sumito_fuzzer_main)
target_sources(fuzzer PRIVATE ${fit_kernels})
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer -Wl,--gc-sections)
