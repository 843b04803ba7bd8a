find_package(nlohmann_json REQUIRED)

file(GLOB page CONFIGURE_DEPENDS export/page/*)
set(embed ${PROJECT_SOURCE_DIR}/cmake/embed_page.cmake)
add_custom_command(OUTPUT page.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=page.cpp -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/export/page -P ${embed}
  DEPENDS ${page} ${embed}
  VERBATIM)
add_library(settle_page OBJECT ${CMAKE_CURRENT_BINARY_DIR}/page.cpp)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(settle_formats STATIC ${sources} $<TARGET_OBJECTS:settle_page>)
target_link_libraries(settle_formats PUBLIC settle_study nlohmann_json::nlohmann_json)
target_compile_options(settle_formats PRIVATE $<$<CONFIG:Release>:-O1>)
settle_batches(settle_formats)
