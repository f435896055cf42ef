weft_library(weft_node weft_js ${LIBUV} ${LIBCRYPTO} ${ZLIB} ${BROTLI})
target_link_options(weft_node INTERFACE LINKER:--wrap=OPENSSL_cpuid_setup)  # crypto/openssl.cpp says why.
target_link_libraries(weft_node PUBLIC ${LIBSSL} ${LIBCRYPTO} ${CARES} ${HTTP_PARSER})

set(folder ${CMAKE_CURRENT_SOURCE_DIR}/lib)
set(embedder ${PROJECT_SOURCE_DIR}/cmake/embed_scripts.cmake)
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS ${folder}/*.js)
add_custom_command(OUTPUT embedded.cpp DEPENDS ${scripts} ${embedder}
                   COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=embedded.cpp -P ${embedder})
target_sources(weft_node PRIVATE embedded.cpp)
