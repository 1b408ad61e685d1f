# The parts of tilelore-io and tilelore-draw that are plain C11, for a binding to link beside the
# core: every reader of maps, and pictures as SVG text. api/README.md says more.

file(GLOB_RECURSE portable_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/src/io/*.c ${PROJECT_SOURCE_DIR}/src/draw/*.c ${PROJECT_SOURCE_DIR}/src/files/*.c)
list(FILTER portable_sources EXCLUDE REGEX
  "/system/|^src/io/(save\\.c|losses\\.c|movingai_scenario\\.c|tiled/write)")
list(FILTER portable_sources EXCLUDE REGEX "^src/files/(checksum|overwrite|replace)\\.c")
list(TRANSFORM portable_sources PREPEND ${PROJECT_SOURCE_DIR}/)

add_library(tilelore-portable OBJECT EXCLUDE_FROM_ALL ${portable_sources})
tilelore_strict(tilelore-portable)
if(MINGW)
  # MinGW's isfinite() and its kin warn about a branch that is not taken.
  target_compile_options(tilelore-portable PRIVATE -Wno-float-conversion)
elseif(MSVC)
  target_compile_definitions(tilelore-portable PRIVATE _CRT_SECURE_NO_WARNINGS)
endif()
# With a second compile command for each file, the linter would read it twice.
set_target_properties(tilelore-portable PROPERTIES
  C_VISIBILITY_PRESET hidden EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(tilelore-portable
  PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE ${PROJECT_SOURCE_DIR}/src)
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
  set_target_properties(tilelore-portable PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_definitions(tilelore-portable PRIVATE TLR_BUILDING_SHARED)
endif()
if(UNIX)
  target_link_libraries(tilelore-portable PUBLIC m)
endif()
