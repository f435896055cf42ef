file(GLOB sources CONFIGURE_DEPENDS *.cpp)
weft_shared_library(libweft ${CMAKE_CURRENT_SOURCE_DIR}/libweft.map ${sources})
set_target_properties(libweft PROPERTIES OUTPUT_NAME weft EXPORT_NAME weft VERSION ${PROJECT_VERSION} SOVERSION 0
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_compile_definitions(libweft PRIVATE WEFT_VERSION="${PROJECT_VERSION}")

foreach(header weft.h weft.hpp)
  configure_file(${header} ${PROJECT_BINARY_DIR}/include/${header} COPYONLY)
endforeach()
target_include_directories(libweft INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
