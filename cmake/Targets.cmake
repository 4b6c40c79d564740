# How Sumito's own targets are built.

# Adds the .cc files below the current folder to `target`, less any named after it. Parsing the
# libraries' headers is most of the cost of compiling and linting, so in a unity build the files of
# each folder are compiled as one.
function(sumito_add_sources target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cc)
  list(REMOVE_ITEM sources ${ARGN} "")
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    string(REGEX MATCH "^[^/]+/" folder "${source}")
    string(MAKE_C_IDENTIFIER "in_${folder}" group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
  endforeach()
  sumito_set_warnings(${target})
endfunction()

function(sumito_set_warnings target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual -Wno-missing-field-initializers
    $<$<BOOL:${SUMITO_WARNINGS_AS_ERRORS}>:-Werror>
    # GCC 12 raises these falsely inside its own string, vector and intrinsics headers.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized>)
endfunction()

# Marks files that hwy/foreach_target.h compiles once for each SIMD level. Unoptimised vector
# code is too slow to test, and flattened it takes the sanitizers too long to compile. Left to pair scalars
# into vectors, the compiler reads back whole what it stored in halves, which stalls the search.
# Functions start on a cache line, or their speed would depend on what else is linked.
function(sumito_compile_for_each_level)
  set(fast "$<CONFIG:Release,RelWithDebInfo>")
  # Any target that a later Highway adds stays off until it is listed here.
  set(tested "HWY_SCALAR|HWY_AVX2|HWY_AVX3|HWY_AVX3_DL|HWY_NEON")
  set_source_files_properties(${ARGN} PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON
    INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/core/simd/overrides"
    COMPILE_OPTIONS "$<IF:${fast},-O2,-Og>;$<$<NOT:${fast}>:-Dflatten=unused>;-falign-functions=64;-fno-strict-aliasing;-fno-tree-slp-vectorize"
    COMPILE_DEFINITIONS
      "NDEBUG;HWY_WANT_AVX3_DL;HWY_COMPILE_ALL_ATTAINABLE;HWY_BROKEN_EMU128=1;HWY_DISABLED_TARGETS=(~(${tested}))")
  # A search runs on one thread, and instrumenting it is slow.
  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
    set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=thread)
  endif()
  # Highway marks its NEON functions +crypto, and GCC will not inline those into std::array's
  # constructor unless it is too. No such instruction is used.
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS -march=armv8-a+crypto)
  endif()
endfunction()
