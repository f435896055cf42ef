# The interpreter and the baseline stencils need clang's preserve_none and musttail, so there is no choice of compiler.
set(CMAKE_C_COMPILER clang-19 CACHE STRING "C compiler")
set(CMAKE_CXX_COMPILER clang++-19 CACHE STRING "C++ compiler")
set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo or Debug")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "")

find_program(CCACHE ccache)
if(CCACHE)
  # Relative paths let every checkout share one cache. Without CCACHE_DEPEND, a change to a comment would give back
  # a precompiled header that clang then refuses as stale.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${CMAKE_SOURCE_DIR} CCACHE_NOHASHDIR=1
                                  CCACHE_DEPEND=1 CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()
