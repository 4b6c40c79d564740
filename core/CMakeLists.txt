add_library(sumito_core STATIC)
add_library(sumito::core ALIAS sumito_core)
sumito_add_sources(sumito_core)
sumito_compile_for_each_level(perft/perft.cc)
target_compile_features(sumito_core PUBLIC cxx_std_20)
target_include_directories(sumito_core PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
# Highway is used as headers alone; core/simd/level.cc says why.
target_link_libraries(sumito_core
  PUBLIC absl::flat_hash_map absl::flat_hash_set absl::statusor fmt::fmt Threads::Threads
  PRIVATE csv ICU::uc ZLIB::ZLIB)
