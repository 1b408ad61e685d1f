# Each verbs/NAME.c defines `const cli_verb verb_NAME`, and is found by its name alone.

file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB verb_sources CONFIGURE_DEPENDS verbs/*.c)
list(TRANSFORM verb_sources REPLACE ".*/(.*)\\.c$" "CLI_VERB(\\1)" OUTPUT_VARIABLE verb_lines)
list(JOIN verb_lines "\n" verb_lines)
file(CONFIGURE OUTPUT verb_list.inc CONTENT "${verb_lines}\n")

pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)

add_executable(tilelore-cli ${sources} ${verb_sources})
tilelore_strict(tilelore-cli)
set_target_properties(tilelore-cli PROPERTIES OUTPUT_NAME tilelore)
target_compile_definitions(tilelore-cli PRIVATE _XOPEN_SOURCE=700)
target_include_directories(tilelore-cli PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})
get_property(libraries GLOBAL PROPERTY TILELORE_STATIC_LIBRARIES)
target_link_libraries(tilelore-cli PRIVATE ${libraries} PkgConfig::jansson m)

if(TILELORE_INSTALL)
  install(TARGETS tilelore-cli)
endif()

# The program prints its own manual page and completion, so neither can go stale.
if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT tilelore.1 tilelore.bash
    COMMAND tilelore-cli --manual > tilelore.1
    COMMAND tilelore-cli --completion > tilelore.bash
    DEPENDS tilelore-cli)
  add_custom_target(tilelore-manual ALL DEPENDS tilelore.1 tilelore.bash)
  if(TILELORE_INSTALL)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tilelore.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tilelore.bash RENAME tilelore
      DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  endif()
endif()
