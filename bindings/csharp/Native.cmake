# The native library of the NuGet package: the core, every map reader, and pictures as SVG.
# It is not called tilelore, because on Windows that would clash with the assembly Tilelore.dll.
add_library(tilelore-csharp SHARED EXCLUDE_FROM_ALL)
target_link_libraries(tilelore-csharp PRIVATE tilelore-objects tilelore-portable)
set_target_properties(tilelore-csharp PROPERTIES OUTPUT_NAME tilelore_native LINKER_LANGUAGE C)
if(WIN32)
  set_target_properties(tilelore-csharp PROPERTIES PREFIX "")
endif()
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # On arm64, zig would also export its own runtime library.
  file(CONFIGURE OUTPUT csharp-exports.map CONTENT "{ global: tlr_*; local: *; };\n")
  target_link_options(tilelore-csharp PRIVATE
    LINKER:--version-script=${PROJECT_BINARY_DIR}/csharp-exports.map)
endif()
