# cmake -DFOLDER=coordinator/store -DUSES=stats,jobs -P CheckIncludes.cmake
# Fails if a file in one of the coordinator's layers includes a layer that it does not use, or
# anything of the worker or the command line.
cmake_minimum_required(VERSION 3.25)

get_filename_component(layer "${FOLDER}" NAME)
string(REPLACE "," ";" allowed "${layer},${USES}")
list(TRANSFORM allowed PREPEND "coordinator/")
file(GLOB_RECURSE files "${FOLDER}/*.cc" "${FOLDER}/*.h")
foreach(path IN LISTS files)
  file(STRINGS "${path}" includes REGEX "^ *# *include *[\"<](coordinator/|worker/|cli/|[.][.]/)")
  foreach(line IN LISTS includes)
    string(REGEX MATCH "coordinator/[a-z_]+" included "${line}")
    if(NOT included IN_LIST allowed)
      message(SEND_ERROR "${path}: the layer ${layer} may not have ${line}")
    endif()
  endforeach()
endforeach()
