cmake_minimum_required(VERSION 3.22)
project(settle VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "An explicit-state model checker for self-stabilizing protocols")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

option(SETTLE_TESTS "Build the tests" ON)
option(SETTLE_MPI "Run sweeps under mpirun, if Open MPI is installed" ON)
option(SETTLE_BATCHES "Compile the files of each folder as one" ON)
option(SETTLE_FUZZ "Link the fuzzer, which needs clang" OFF)
option(SETTLE_WERROR "Treat warnings as errors" OFF)
option(SETTLE_ASSERTIONS "Check the invariants of the algorithms, which is slower" OFF)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
  -Wno-missing-field-initializers $<$<BOOL:${SETTLE_WERROR}>:-Werror>)
add_compile_definitions($<$<NOT:$<BOOL:${SETTLE_ASSERTIONS}>>:NDEBUG>)
include_directories(${PROJECT_SOURCE_DIR})
include(cmake/batches.cmake)

find_package(Boost REQUIRED)
find_package(fmt REQUIRED)
find_package(TBB REQUIRED)

# Dependencies point one way: tools -> checker -> specs -> core.
add_subdirectory(core)
add_subdirectory(specs)
add_subdirectory(checker)
add_subdirectory(tools/formats)
add_subdirectory(tools/settle)

if(SETTLE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
# A program with assertions is for the tests, and is never installed or packaged.
if(NOT SETTLE_ASSERTIONS)
  include(cmake/install.cmake)
endif()
