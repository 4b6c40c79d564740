# sumito_proto has the messages, and sumito_rpc the gRPC services.

# Runs protoc on `schemas` and builds its output as `target`, in one piece.
function(sumito_generate target suffix schemas)
  set(sources "")
  foreach(schema IN LISTS schemas)
    set(base "${CMAKE_CURRENT_BINARY_DIR}/sumito/v1/${schema}${suffix}")
    add_custom_command(
      OUTPUT "${base}.cc" "${base}.h"
      COMMAND protobuf::protoc -I "${CMAKE_CURRENT_SOURCE_DIR}" ${ARGN} "sumito/v1/${schema}.proto"
      DEPENDS "sumito/v1/${schema}.proto"
      VERBATIM)
    list(APPEND sources "${base}.cc")
  endforeach()
  add_library(${target} STATIC ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
  target_include_directories(${target} SYSTEM PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>")
endfunction()

sumito_generate(sumito_proto .pb "control;job;play;services;store;tuning;worker"
  "--cpp_out=${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(sumito_proto PUBLIC protobuf::libprotobuf)

if(SUMITO_BUILD_PROGRAM)
  sumito_generate(sumito_rpc .grpc.pb services "--grpc_out=${CMAKE_CURRENT_BINARY_DIR}"
    "--plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>")
  target_link_libraries(sumito_rpc PUBLIC sumito_proto gRPC::grpc++)
endif()
