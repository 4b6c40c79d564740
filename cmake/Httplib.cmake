# Makes PkgConfig::httplib. Debian describes cpp-httplib to pkg-config, and its makers to CMake.
find_package(httplib CONFIG QUIET)
if(httplib_FOUND)
  add_library(PkgConfig::httplib INTERFACE IMPORTED)
  target_link_libraries(PkgConfig::httplib INTERFACE httplib::httplib)
else()
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
endif()
