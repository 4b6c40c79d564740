# sumito-portable: the program's objects linked statically, the C library included, so that one file
# runs on any Linux. Debian has no static fmt, spdlog or cpp-httplib, so those are compiled from the
# sources in SUMITO_PORTABLE_SOURCES, which scripts/portable fills.
set(sources "${SUMITO_PORTABLE_SOURCES}")
add_custom_command(OUTPUT portable/httplib.cc
  COMMAND python3 "${sources}/cpp-httplib/split.py" --out portable
  DEPENDS "${sources}/cpp-httplib/httplib.h"
  VERBATIM)
file(GLOB spdlog_sources "${sources}/spdlog/src/*.cpp")
list(FILTER spdlog_sources EXCLUDE REGEX "/(fmt|bundled_fmtlib_format)[.]cpp$")

add_executable(sumito-portable EXCLUDE_FROM_ALL $<TARGET_OBJECTS:sumito> cmake/portable_libc.cc
  "${PROJECT_BINARY_DIR}/portable/httplib.cc" "${sources}/fmtlib/src/format.cc"
  "${sources}/fmtlib/src/os.cc" ${spdlog_sources})
set_target_properties(sumito-portable PROPERTIES UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)
target_compile_definitions(sumito-portable PRIVATE
  $<TARGET_PROPERTY:spdlog::spdlog,INTERFACE_COMPILE_DEFINITIONS>)
target_compile_options(sumito-portable PRIVATE -O1 -w ${httplib_CFLAGS_OTHER})

# Linking the project's targets would bring the shared libraries that they use, so their files are
# named instead.
set(archives "")
foreach(folder cli coordinator worker eval core proto)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL STATIC_LIBRARY)
      list(APPEND archives $<TARGET_FILE:${target}>)
    endif()
  endforeach()
endforeach()
pkg_check_modules(portable REQUIRED grpc++ protobuf absl_failure_signal_handler absl_flat_hash_map
  icu-uc libbrotlidec libbrotlienc libcares libzstd openssl re2 sqlite3 zlib)
list(REMOVE_DUPLICATES portable_STATIC_LIBRARIES)
add_dependencies(sumito-portable sumito)
set_target_properties(sumito-portable PROPERTIES LINK_DEPENDS "${archives}")
target_link_options(sumito-portable PRIVATE -static -s -Wl,--wrap=gnu_get_libc_version)
target_link_libraries(sumito-portable PRIVATE
  -Wl,--start-group ${archives} ${portable_STATIC_LIBRARIES} csv -Wl,--end-group)
