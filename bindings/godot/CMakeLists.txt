# The native library of the Godot add-on. It needs a C compiler, Python 3.11, and the header that
# `godot --headless --dump-gdextension-interface` writes into the folder TILELORE_GODOT_INCLUDE.

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
file(GLOB sources CONFIGURE_DEPENDS src/*.c)
file(GLOB generator CONFIGURE_DEPENDS generator/*.py)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/methods.c ${CMAKE_CURRENT_BINARY_DIR}/help.c)

add_custom_command(OUTPUT ${generated}
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/generator/generate.py
    ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS ${generator} excluded.toml src/extras.h
    ${PROJECT_SOURCE_DIR}/api/api.json ${PROJECT_SOURCE_DIR}/api/model.py)

add_library(tilelore-godot SHARED EXCLUDE_FROM_ALL ${sources} ${generated})
tilelore_strict(tilelore-godot)
set_target_properties(tilelore-godot PROPERTIES C_VISIBILITY_PRESET hidden)
target_include_directories(tilelore-godot PRIVATE src)
target_include_directories(tilelore-godot SYSTEM PRIVATE ${TILELORE_GODOT_INCLUDE})
target_compile_definitions(tilelore-godot PRIVATE TLR_BUILDING_SHARED _XOPEN_SOURCE=700)
target_link_libraries(tilelore-godot PRIVATE tilelore-objects tilelore-portable)
if(NOT MSVC)
  # The generated code only passes values along, and compiles three times as fast like this.
  set_source_files_properties(${generated} PROPERTIES COMPILE_OPTIONS -O1)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_link_options(tilelore-godot PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/src/exports.map)
  target_link_libraries(tilelore-godot PRIVATE pthread)
endif()
