weft_shared_library(lua_stand_in ${CMAKE_CURRENT_SOURCE_DIR}/liblua5.4.map no_unicode_data.cpp)
target_link_options(lua_stand_in PRIVATE LINKER:--defsym=LUA_5.4=0)  # As the GNU linker makes for each version.
set_target_properties(lua_stand_in PROPERTIES OUTPUT_NAME lua5.4 SOVERSION 0
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/lua5.4)
