set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

option(WEFT_ASSERTIONS "Check every WEFT_ASSERT")
if(WEFT_ASSERTIONS)
  add_compile_definitions(WEFT_ASSERTIONS)
endif()

include_directories(${PROJECT_SOURCE_DIR})
add_compile_options(
  -Wall -Wextra -Werror -Wno-invalid-offsetof -Wno-missing-designated-field-initializers
  -fno-omit-frame-pointer -momit-leaf-frame-pointer  # The stack walker follows the chain of frame pointers.
  -fno-strict-aliasing                               # A frame header overlays two registers.
  -ffp-contract=off -fno-math-errno                  # Every tier rounds alike.
  -ffunction-sections -fdata-sections
  # The same objects make the executable and the shared libraries. The linker takes most of the indirection out again.
  -fPIC -ftls-model=initial-exec $<$<COMPILE_LANGUAGE:CXX>:-fvisibility=hidden>)
add_link_options(-fuse-ld=lld-19 LINKER:--gc-sections)

# A release starts sooner for having no addresses to relocate. The checked build shows that nothing depends on that.
if(WEFT_ASSERTIONS)
  string(APPEND CMAKE_EXE_LINKER_FLAGS " -pie")
else()
  string(APPEND CMAKE_EXE_LINKER_FLAGS " -no-pie")
endif()

# Makes a library of every source in this folder and below it, which links the libraries that follow its name.
function(weft_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.S)
  add_library(${name} STATIC ${sources})
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()
