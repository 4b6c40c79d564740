cmake_minimum_required(VERSION 3.25)
project(BestMove LANGUAGES C CXX)

set(SUMITO_URL "" CACHE STRING "A git URL to build Sumito from, instead of the installed package")
if(SUMITO_URL)
  include(FetchContent)
  FetchContent_Declare(Sumito GIT_REPOSITORY "${SUMITO_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(Sumito)
else()
  find_package(Sumito 0.1 REQUIRED)
endif()

add_executable(best_move best_move.cc)
target_link_libraries(best_move PRIVATE sumito::eval)
