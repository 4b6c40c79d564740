find_package(GTest REQUIRED)

add_subdirectory(fuzz)
add_subdirectory(unit)
add_subdirectory(simulation)

# Apart from the others, so that the thread-sanitizer preset builds only this.
add_executable(concurrency_test concurrency_test.cc)
set_target_properties(concurrency_test PROPERTIES UNITY_BUILD OFF)
target_link_libraries(concurrency_test PRIVATE sumito_coordinator sumito_worker GTest::gmock_main)
add_test(NAME concurrency COMMAND concurrency_test)

add_executable(faulty_worker tools/faulty_worker.cc)
set_target_properties(faulty_worker PROPERTIES UNITY_BUILD OFF)
target_link_libraries(faulty_worker PRIVATE sumito_worker)

# Programs that only the benchmarks run.
add_custom_target(benchmarks DEPENDS sumito)
function(sumito_add_benchmarks library)
  foreach(source IN LISTS ARGN)
    get_filename_component(name "${source}" NAME_WE)
    add_executable(${name} EXCLUDE_FROM_ALL "${source}")
    set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
    target_link_libraries(${name} PRIVATE ${library})
    add_dependencies(benchmarks ${name})
  endforeach()
endfunction()
sumito_add_benchmarks(sumito_worker tools/bare_loop.cc tools/machine_limits.cc tools/network_inputs.cc
  tools/newton_against_adam.cc tools/sleeping_engine.cc tools/swarm.cc)
sumito_add_benchmarks(sumito_catalog benchmarks/large_tree.cc)
sumito_add_benchmarks(sumito_simulation simulation/cluster_use.cc)
sumito_add_benchmarks(sumito_stats simulated/race_benchmark.cc simulated/tune_benchmark.cc)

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
