# sumito_proto has the messages, and sumito_rpc the gRPC services.

# Runs protoc on `schemas`, with any further arguments, and adds its output to `target`.
function(sumito_generate target suffix schemas)
  foreach(schema IN LISTS schemas)
    set(base "${CMAKE_CURRENT_BINARY_DIR}/${schema}${suffix}")
    add_custom_command(
      OUTPUT "${base}.cc" "${base}.h"
      COMMAND protobuf::protoc -I "${CMAKE_CURRENT_SOURCE_DIR}" ${ARGN} "${schema}.proto"
      DEPENDS "${schema}.proto"
      VERBATIM)
    target_sources(${target} PRIVATE "${base}.cc")
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
endfunction()

set(messages "--cpp_out=${CMAKE_CURRENT_BINARY_DIR}")
file(GLOB schemas CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" sumito/v1/*.proto)
list(TRANSFORM schemas REPLACE "\\.proto$" "")
set(services ${schemas})
list(FILTER services INCLUDE REGEX "services?$")
add_library(sumito_proto STATIC)
sumito_generate(sumito_proto .pb "${schemas}" ${messages})
target_include_directories(sumito_proto SYSTEM PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>")
target_link_libraries(sumito_proto PUBLIC protobuf::libprotobuf)

if(SUMITO_BUILD_PROGRAM)
  set(reflection grpc/reflection/v1alpha/reflection)
  add_library(sumito_rpc STATIC)
  sumito_generate(sumito_rpc .pb ${reflection} ${messages})
  sumito_generate(sumito_rpc .grpc.pb "${services};${reflection}"
    "--grpc_out=${CMAKE_CURRENT_BINARY_DIR}"
    "--plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>")
  # The stubs are gRPC's templates, which one file instantiates once.
  set_target_properties(sumito_rpc PROPERTIES UNITY_BUILD "${CMAKE_UNITY_BUILD}")
  target_compile_options(sumito_rpc PRIVATE $<$<CONFIG:Release>:-O1>)
  target_link_libraries(sumito_rpc PUBLIC sumito_proto gRPC::grpc++)
endif()
