file(GLOB sources CONFIGURE_DEPENDS *.cpp)
weft_shared_library(libweft ${CMAKE_CURRENT_SOURCE_DIR}/libweft.map ${sources})
set_target_properties(libweft PROPERTIES OUTPUT_NAME weft VERSION ${PROJECT_VERSION} SOVERSION 0
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
