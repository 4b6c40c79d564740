# Points the imported targets of gRPC, protobuf and Abseil at their static archives. As shared
# objects they are some fifty files, which every command and every worker would load as it starts.
get_directory_property(libraries IMPORTED_TARGETS)
list(FILTER libraries INCLUDE REGEX "^(absl|gRPC|protobuf)::")
foreach(library IN LISTS libraries)
  get_target_property(configurations ${library} IMPORTED_CONFIGURATIONS)
  set(property IMPORTED_LOCATION)
  if(configurations)
    list(GET configurations 0 configuration)
    string(APPEND property "_${configuration}")
  endif()
  get_target_property(location ${library} ${property})
  if(location MATCHES "^(.*)[.]so[.0-9]*$")
    set_target_properties(${library} PROPERTIES ${property} "${CMAKE_MATCH_1}.a")
  endif()
endforeach()

foreach(package absl grpc protobuf)
  install(FILES "/usr/share/doc/lib${package}-dev/copyright" RENAME ${package} OPTIONAL
    DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/sumito/licences" COMPONENT program)
endforeach()
