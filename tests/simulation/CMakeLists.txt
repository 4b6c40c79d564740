sumito_add_schemas(sumito_test_schemas "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(sumito_test_schemas PUBLIC sumito_job_schemas)

add_library(sumito_simulation STATIC simulated_worker.cc world.cc)
target_link_libraries(sumito_simulation PUBLIC sumito_scheduling sumito_worker spdlog::spdlog)

add_executable(simulation_test fault_schedules_test.cc scheduling_test.cc longest/longest_job.cc
  longest/longest_test.cc)
target_compile_options(simulation_test PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(simulation_test PRIVATE sumito_simulation sumito_test_schemas GTest::gmock_main)
gtest_discover_tests(simulation_test DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

add_executable(damage_test damage_test.cc)
target_compile_options(damage_test PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(damage_test PRIVATE sumito_simulation sumito_repair GTest::gmock_main)
gtest_discover_tests(damage_test DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
