# What `cmake --install` installs, and the two Debian packages that CPack makes of it.
include(CMakePackageConfigHelpers)

set(documents "${CMAKE_INSTALL_DATADIR}/doc/sumito")
if(SUMITO_BUILD_PROGRAM)
  install(TARGETS sumito COMPONENT program)
  install(FILES cmake/completion.bash RENAME sumito COMPONENT program
    DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
endif()
install(DIRECTORY proto/sumito DESTINATION "${CMAKE_INSTALL_DATADIR}/sumito/proto" COMPONENT program)
install(DIRECTORY coordinator/jobs DESTINATION "${CMAKE_INSTALL_DATADIR}/sumito/proto/coordinator"
  COMPONENT program FILES_MATCHING PATTERN "*.proto")
install(FILES README.md LICENSE DESTINATION "${documents}" COMPONENT program)
install(DIRECTORY docs examples DESTINATION "${documents}" COMPONENT program
  PATTERN __pycache__ EXCLUDE)

# The headers include each other as "core/..." and "eval/...", so they get a folder of their own.
set(headers "${CMAKE_INSTALL_INCLUDEDIR}/sumito")
set(package "${CMAKE_INSTALL_LIBDIR}/cmake/Sumito")
foreach(library core eval proto)
  set_target_properties(sumito_${library} PROPERTIES EXPORT_NAME ${library})
  install(TARGETS sumito_${library} EXPORT SumitoTargets COMPONENT dev INCLUDES DESTINATION "${headers}")
endforeach()
install(CODE "
  set(listing [[${PROJECT_SOURCE_DIR}/cmake/public_headers.txt]])
  set(roots [[${PROJECT_SOURCE_DIR}]] [[${PROJECT_BINARY_DIR}/proto]])
  cmake_path(APPEND CMAKE_INSTALL_PREFIX [[${headers}]] OUTPUT_VARIABLE destination)
  include([[${PROJECT_SOURCE_DIR}/cmake/InstallHeaders.cmake]])" COMPONENT dev)
install(EXPORT SumitoTargets NAMESPACE sumito:: DESTINATION "${package}" COMPONENT dev)
write_basic_package_version_file(SumitoConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/SumitoConfig.cmake "${PROJECT_BINARY_DIR}/SumitoConfigVersion.cmake"
  DESTINATION "${package}" COMPONENT dev)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Sumito project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME sumito)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS "bubblewrap, git")
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "The program, its manual and its gRPC schemas.")
set(CPACK_DEBIAN_DEV_PACKAGE_NAME libsumito-dev)
set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS
  "libabsl-dev, libcsv-dev, libfmt-dev, libhwy-dev, libicu-dev, libprotobuf-dev, libssl-dev, libzstd-dev, zlib1g-dev")
set(CPACK_DEBIAN_DEV_DESCRIPTION "The rules, search and evaluation as static libraries, for CMake.")
include(CPack)
