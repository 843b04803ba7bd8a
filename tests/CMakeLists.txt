find_package(GTest REQUIRED)
include(GoogleTest)

# One test program for each folder, linked to the layer that it tests.
function(settle_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  if(NOT sources)
    return()
  endif()
  add_executable(${folder}_tests ${sources})
  target_compile_options(${folder}_tests PRIVATE -O0)
  target_compile_definitions(${folder}_tests PRIVATE SETTLE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${folder}_tests PRIVATE ${ARGN} GTest::gmock_main)
  settle_batches(${folder}_tests)
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${folder})
endfunction()

settle_tests(core settle_core)
settle_tests(checker settle_checker)
settle_tests(specs settle_specs)
settle_tests(reference settle_checker)
# It goes through a thousand cases.
target_compile_options(reference_tests PRIVATE $<$<CONFIG:Release>:-O1>)
settle_tests(tools settle_tools)
add_dependencies(tools_tests settle)
target_compile_definitions(tools_tests PRIVATE SETTLE_PROGRAM_DIR="$<TARGET_FILE_DIR:settle>")

# The fuzzer's main.cpp is compiled in every build, and linked only where there is libFuzzer.
add_library(fuzz_main OBJECT fuzz/main.cpp)
target_compile_options(fuzz_main PRIVATE $<$<CONFIG:Release>:-O0>)
settle_tests(fuzz settle_tools)
if(SETTLE_FUZZ)
  add_executable(settle_fuzz fuzz/targets.cpp)
  target_link_libraries(settle_fuzz PRIVATE fuzz_main settle_tools -fsanitize=fuzzer)
endif()

# Debian's Python comes first, since another one on the PATH would not see Debian's modules.
find_program(SETTLE_PYTHON python3 HINTS /usr/bin)
file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py)
foreach(file IN LISTS python_tests)
  string(REGEX REPLACE ".*/test_(.*)\\.py$" "python/\\1" name ${file})
  add_test(NAME ${name} COMMAND ${SETTLE_PYTHON} -B -m pytest -q -p no:cacheprovider ${file})
  set_tests_properties(${name} PROPERTIES LABELS python
    ENVIRONMENT SETTLE_PROGRAM=$<TARGET_FILE:settle>)
endforeach()

# The suites run through `settle test`. Those of slow/ run only under `ctest -C slow`.
function(settle_suites folder)
  file(GLOB suites CONFIGURE_DEPENDS ${folder}/*.toml)
  foreach(suite IN LISTS suites)
    get_filename_component(name ${suite} NAME_WLE)
    add_test(NAME ${folder}/${name} COMMAND settle test ${suite} ${ARGN})
    set_tests_properties(${folder}/${name} PROPERTIES LABELS ${folder})
  endforeach()
endfunction()

settle_suites(cases)
settle_suites(slow CONFIGURATIONS slow)
add_test(NAME slow/manual CONFIGURATIONS slow
  COMMAND ${CMAKE_COMMAND} -E env SETTLE_SLOW=1 $<TARGET_FILE:tools_tests> --gtest_filter=*Manual*)
add_test(NAME slow/latex CONFIGURATIONS slow COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/slow/latex $<TARGET_FILE:settle>)
add_test(NAME slow/package CONFIGURATIONS slow COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/slow/install package)
add_test(NAME slow/clone CONFIGURATIONS slow COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/slow/install clone)
foreach(suite bookworm trixie)  # Debian 12 and 13
  add_test(NAME slow/${suite} CONFIGURATIONS slow
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/slow/install debian ${suite})
  set_tests_properties(slow/${suite} PROPERTIES SKIP_RETURN_CODE 77 RUN_SERIAL ON TIMEOUT 7200)
endforeach()
