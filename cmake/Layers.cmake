# The coordinator's layers: one target for each folder, which may include only those that it uses.

# Makes sumito_<name> of the files in the folder `name`, and has the build check their includes.
function(sumito_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;PUBLIC;PRIVATE")
  set(folder "${CMAKE_CURRENT_SOURCE_DIR}/${name}")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cc")
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS "${folder}/*.h")
  set(checked "${CMAKE_CURRENT_BINARY_DIR}/${name}.checked")
  set(check "${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake")
  list(JOIN layer_USES "," uses)
  add_custom_command(OUTPUT "${checked}"
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${folder}" "-DUSES=${uses}" -P "${check}"
    COMMAND "${CMAKE_COMMAND}" -E touch "${checked}"
    DEPENDS ${sources} ${headers} "${check}"
    COMMENT "Checking the includes of coordinator/${name}"
    VERBATIM)
  # A target of its own, or each layer's sources would wait for the libraries below them.
  add_custom_target(sumito_${name}_includes DEPENDS "${checked}")

  add_library(sumito_${name} STATIC ${sources})
  add_dependencies(sumito_${name} sumito_${name}_includes)
  set_target_properties(sumito_${name} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  sumito_set_warnings(sumito_${name})
  list(TRANSFORM layer_USES PREPEND sumito_)
  target_link_libraries(sumito_${name} PUBLIC sumito_eval ${layer_USES} ${layer_PUBLIC}
    PRIVATE ${layer_PRIVATE})
endfunction()

# Makes a library of every schema below `folder`. A schema imports another, and code includes its
# header, by its path in the project.
function(sumito_add_schemas target folder)
  file(GLOB_RECURSE schemas CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "${folder}/*.proto")
  add_library(${target} STATIC)
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
  if(SUMITO_SYNTAX_ONLY)
    set_target_properties(${target} PROPERTIES CXX_COMPILER_LAUNCHER true)
  endif()
  foreach(schema IN LISTS schemas)
    string(REGEX REPLACE "[.]proto$" ".pb" base "${PROJECT_BINARY_DIR}/schemas/${schema}")
    add_custom_command(
      OUTPUT "${base}.cc" "${base}.h"
      COMMAND protobuf::protoc -I "${PROJECT_SOURCE_DIR}" -I "${PROJECT_SOURCE_DIR}/proto"
        "--cpp_out=${PROJECT_BINARY_DIR}/schemas" "${schema}"
      DEPENDS "${PROJECT_SOURCE_DIR}/${schema}"
      VERBATIM)
    target_sources(${target} PRIVATE "${base}.cc")
  endforeach()
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/schemas")
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  target_include_directories(${target} SYSTEM PUBLIC "${PROJECT_BINARY_DIR}/schemas")
  target_link_libraries(${target} PUBLIC sumito_proto)
endfunction()
