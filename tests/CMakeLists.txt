find_package(GTest REQUIRED)

add_subdirectory(fuzz)
add_subdirectory(unit)
add_subdirectory(simulation)

# Apart from the others, so that the thread-sanitizer preset builds only this.
add_executable(concurrency_test concurrency_test.cc)
set_target_properties(concurrency_test PROPERTIES UNITY_BUILD OFF)
target_link_libraries(concurrency_test PRIVATE sumito_coordinator sumito_worker GTest::gmock_main)
add_test(NAME concurrency COMMAND concurrency_test)

foreach(tool bare_loop faulty_worker machine_limits network_inputs newton_against_adam sleeping_engine swarm)
  add_executable(${tool} tools/${tool}.cc)
  set_target_properties(${tool} PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(${tool} PRIVATE sumito_worker)
endforeach()

add_executable(large_tree benchmarks/large_tree.cc)
set_target_properties(large_tree PROPERTIES UNITY_BUILD OFF)
target_link_libraries(large_tree PRIVATE sumito_catalog)

# Benchmarks of the statistics on simulated games.
foreach(benchmark race_benchmark tune_benchmark)
  add_executable(${benchmark} simulated/${benchmark}.cc)
  set_target_properties(${benchmark} PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(${benchmark} PRIVATE sumito_stats)
endforeach()

# test_installing.py builds the example as a user would. This shows it to clang-tidy.
add_executable(best_move EXCLUDE_FROM_ALL ../examples/library/best_move.cc)
set_target_properties(best_move PROPERTIES UNITY_BUILD OFF)
target_link_libraries(best_move PRIVATE sumito_eval)

# The tests of git engines have workers build this one.
add_executable(small_engine EXCLUDE_FROM_ALL tools/small_engine.cc)
set_target_properties(small_engine PROPERTIES UNITY_BUILD OFF)

# Debian's python3 packages are for its own interpreter, whatever else is on the PATH.
find_program(SUMITO_PYTHON python3 HINTS /usr/bin REQUIRED)
# The dashboard's run as one, to share a browser and a coordinator.
file(GLOB end_to_end_tests CONFIGURE_DEPENDS LIST_DIRECTORIES true e2e/test_*.py e2e/dashboard)
foreach(path IN LISTS end_to_end_tests)
  get_filename_component(name "${path}" NAME_WE)
  add_test(NAME e2e.${name} COMMAND "${SUMITO_PYTHON}" -B -m pytest -q -rs -p no:cacheprovider "${path}")
  set_tests_properties(e2e.${name} PROPERTIES TIMEOUT 1200 ENVIRONMENT "SUMITO_BUILD=${PROJECT_BINARY_DIR}")
endforeach()
