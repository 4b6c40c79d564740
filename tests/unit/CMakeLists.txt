include(GoogleTest)

add_executable(sumito_tests)
sumito_add_sources(sumito_tests)
target_compile_options(sumito_tests PRIVATE -Wno-error -Wno-sign-compare $<$<CONFIG:Release>:-O1>)
target_link_libraries(sumito_tests PRIVATE sumito_cli sumito_fuzzed_parsers GTest::gmock_main ZLIB::ZLIB)
gtest_discover_tests(sumito_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
