file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(weft_guest OBJECT ${sources})
target_compile_options(weft_guest PRIVATE -fno-exceptions)
target_link_libraries(weft_guest PUBLIC weft_embed)

# Makes a library that has all of weft in it, and exports only what the version script names.
function(weft_shared_library target version_script)
  add_library(${target} SHARED ${ARGN})
  target_compile_options(${target} PRIVATE -fno-exceptions)
  target_link_libraries(${target} PRIVATE ${SHARED_IN_LIBRARIES} weft_guest)
  target_link_options(${target} PRIVATE
    LINKER:--version-script=${version_script},-Bsymbolic,-z,start-stop-visibility=hidden
    LINKER:--wrap=tzset,--wrap=tzname,--wrap=__timezone  # See time_zone.cpp.
    LINKER:-z,pack-relative-relocs
    LINKER:-z,nodelete)  # Its threads and compiled code outlive `dlclose`.
  if(NOT WEFT_SANITIZER)
    target_link_options(${target} PRIVATE LINKER:-z,defs)
  endif()
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${version_script} SKIP_BUILD_RPATH ON)
endfunction()
