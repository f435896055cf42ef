# What `cmake --install` installs, and `cpack` makes a Debian package of. The executable needs none of the other files.
include(GNUInstallDirs)
install(TARGETS weft)

# The pkg-config file and the CMake package find the rest from where they are, so an installation can be moved.
install(TARGETS libweft EXPORT weft INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ../vm/embed/api/weft.h ../vm/embed/api/weft.hpp TYPE INCLUDE)
file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(weft.pc.in weft.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/weft.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(weft-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT weft NAMESPACE weft:: FILE weft-config.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/weft)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/weft-config-version.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/weft)

# Only a program that is pointed at this folder gets the stand-in in place of Debian's library.
install(TARGETS lua_stand_in LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/weft/lua5.4 NAMELINK_SKIP)

configure_file(weft.1.in weft.1 @ONLY)
set(man_page ${CMAKE_CURRENT_BINARY_DIR}/weft.1)
execute_process(COMMAND gzip -9 --no-name --keep --force ${man_page} COMMAND_ERROR_IS_FATAL ANY)
install(FILES ${man_page}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

install(FILES completions/weft.bash RENAME weft DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES completions/weft.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
# Debian's zsh looks in another folder under /usr than under /usr/local.
install(CODE "
  set(folder site-functions)
  if(CMAKE_INSTALL_PREFIX MATCHES \"/usr$\")
    set(folder vendor-completions)
  endif()
  file(INSTALL \"${CMAKE_CURRENT_SOURCE_DIR}/completions/weft.zsh\" RENAME _weft
       DESTINATION \"\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_DATADIR}/zsh/\${folder}\")")

install(FILES ../README.md ../CHANGELOG.md copyright TYPE DOC)
# The manual links to these.
foreach(file benchmarks/README.md tests/README.md third_party/README.md vm/embed/api/weft.h)
  get_filename_component(folder ${file} DIRECTORY)
  install(FILES ../${file} DESTINATION ${CMAKE_INSTALL_DOCDIR}/${folder})
endforeach()
install(DIRECTORY ../docs ../examples ../editors TYPE DOC PATTERN node_modules EXCLUDE PATTERN *.out EXCLUDE)
foreach(package ${LINKED_PACKAGES})
  file(REAL_PATH /usr/share/doc/${package}/copyright notice)
  install(FILES ${notice} RENAME ${package} DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The weft maintainers <weft@example.invalid>" CACHE STRING "The package's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Lua 5.4 and JavaScript on one virtual machine, with a JIT")
set(CPACK_PACKAGE_DESCRIPTION "weft runs Lua and JavaScript, lets each call the other, and compiles their
hot code. It has a profiler and a debugger for both.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION interpreters)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, tzdata")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS OFF)  # It would offer the stand-in to other packages as liblua5.4.
include(CPack)
