weft_library(weft_profiler weft_stack)

file(READ formats/flame_graph.html FLAME_GRAPH_PAGE)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS formats/flame_graph.html)
file(CONFIGURE OUTPUT flame_graph_page.inc CONTENT "R\"page(@FLAME_GRAPH_PAGE@)page\"\n" @ONLY)
target_include_directories(weft_profiler PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
