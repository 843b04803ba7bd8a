find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(tomlplusplus REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/tools/settle/(main|sweep/mpi_link)\\.cpp$")
add_library(settle_tools STATIC ${sources})
target_link_libraries(settle_tools
  PUBLIC settle_formats
  PRIVATE CLI11::CLI11 tomlplusplus::tomlplusplus ${PUGIXML_LIBRARY} ${CMAKE_DL_LIBS})
# As in core/, static libraries come first. libedit needs the ones after it.
foreach(name IN ITEMS edit tinfo bsd md)
  find_library(${name}_LIBRARY NAMES lib${name}.a ${name} REQUIRED)
  target_link_libraries(settle_tools PRIVATE ${${name}_LIBRARY})
endforeach()
target_compile_options(settle_tools PRIVATE $<$<CONFIG:Release>:-O1>)
settle_batches(settle_tools)
set_source_files_properties(cli/command.cpp PROPERTIES
  COMPILE_DEFINITIONS SETTLE_VERSION="${PROJECT_VERSION}")

add_executable(settle main.cpp)
target_link_libraries(settle PRIVATE settle_tools)

# MPI is in a library of its own, which the program opens only under mpirun.
include(GNUInstallDirs)
file(RELATIVE_PATH mpi_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_PREFIX}/libexec/settle)
set_source_files_properties(sweep/cluster.cpp PROPERTIES
  COMPILE_DEFINITIONS SETTLE_MPI_FOLDER="${mpi_folder}")
if(SETTLE_MPI)
  pkg_check_modules(OPEN_MPI IMPORTED_TARGET ompi-c)
endif()
if(SETTLE_MPI AND OPEN_MPI_FOUND)
  add_library(settle_mpi MODULE sweep/mpi_link.cpp)
  target_compile_definitions(settle_mpi PRIVATE OMPI_SKIP_MPICXX)
  target_link_libraries(settle_mpi PRIVATE PkgConfig::OPEN_MPI)
  set_target_properties(settle_mpi PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(settle settle_mpi)
endif()
