# Compiles files into a target. `template` is a source file in which @SUMITO_EMBEDDED_FILES@ becomes
# kEmbeddedFiles, a list of each file's name and bytes.
function(sumito_embed target template)
  set(SUMITO_EMBEDDED_FILES "")
  set(entries "")
  foreach(path IN LISTS ARGN)
    get_filename_component(name "${path}" NAME)
    # The hash in the symbol makes ccache see a change, which it cannot through .incbin.
    file(SHA256 "${path}" hash)
    string(MAKE_C_IDENTIFIER "sumito_${name}_${hash}" symbol)
    file(SIZE "${path}" size)
    string(APPEND SUMITO_EMBEDDED_FILES
      "asm(R\"(.pushsection .rodata\n${symbol}: .incbin \"${path}\"\n.popsection)\");\n"
      "extern \"C\" [[gnu::visibility(\"hidden\")]] const char ${symbol}[];\n")
    string(APPEND entries "    {\"${name}\", {${symbol}, ${size}}},\n")
  endforeach()
  string(APPEND SUMITO_EMBEDDED_FILES
    "const std::initializer_list<std::pair<std::string_view, std::string_view>> kEmbeddedFiles = {\n${entries}};")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  get_filename_component(source "${template}" NAME_WLE)
  configure_file("${template}" "${source}" @ONLY)
  target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${source}")
  set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/${source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
