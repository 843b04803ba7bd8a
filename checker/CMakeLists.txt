file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/checker/(job|study|proof/(logic|syntax|translation|theorem))/[^/]*$")
add_library(settle_checker STATIC ${sources})
target_link_libraries(settle_checker PUBLIC settle_specs PRIVATE TBB::tbb)
find_library(CADICAL_LIBRARY NAMES libcadical.a cadical REQUIRED)
target_link_libraries(settle_checker PRIVATE ${CADICAL_LIBRARY})
find_library(GMP_LIBRARY NAMES gmp REQUIRED)
target_link_libraries(settle_checker PRIVATE ${GMP_LIBRARY})
settle_batches(settle_checker BY_SUBFOLDER)
# Highway includes this file again for each vector unit.
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
target_include_directories(settle_checker SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
set_source_files_properties(exhaustion/blocks/block_kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_options(settle_checker PRIVATE $<$<CONFIG:Release>:-O3>)

# Static libraries come first where there are any, since each shared one delays every start. Clp
# needs the ones after it, for file formats and dense matrices.
find_path(CLP_INCLUDE_DIR ClpSimplex.hpp PATH_SUFFIXES coin coin-or REQUIRED)
target_include_directories(settle_checker SYSTEM PRIVATE ${CLP_INCLUDE_DIR})
foreach(name IN ITEMS Clp CoinUtils bz2 z lapack blas)
  find_library(${name}_LIBRARY NAMES lib${name}.a ${name} PATH_SUFFIXES lapack blas REQUIRED)
  target_link_libraries(settle_checker PRIVATE ${${name}_LIBRARY})
endforeach()

# The proofs for every network spend their time in Z3, which is loaded only when one needs it.
file(GLOB sources CONFIGURE_DEPENDS proof/logic/*.cpp proof/syntax/*.cpp proof/translation/*.cpp proof/theorem/*.cpp)
add_library(settle_theorems OBJECT ${sources})
find_path(Z3_INCLUDE_DIR z3.h REQUIRED)
target_include_directories(settle_theorems SYSTEM PRIVATE ${Z3_INCLUDE_DIR})
target_link_libraries(settle_theorems PRIVATE settle_specs)
target_compile_options(settle_theorems PRIVATE $<$<CONFIG:Release>:-O1>)
settle_batches(settle_theorems BY_SUBFOLDER)
target_sources(settle_checker PRIVATE $<TARGET_OBJECTS:settle_theorems>)
target_link_libraries(settle_checker PRIVATE ${CMAKE_DL_LIBS})

# Jobs and studies stand on the engines, and have no inner loop that is worth the time to optimise.
file(GLOB sources CONFIGURE_DEPENDS job/*.cpp study/*.cpp)
add_library(settle_study STATIC ${sources})
target_link_libraries(settle_study PUBLIC settle_checker PRIVATE ${GMP_LIBRARY})
target_compile_options(settle_study PRIVATE $<$<CONFIG:Release>:-O1>)
settle_batches(settle_study)
