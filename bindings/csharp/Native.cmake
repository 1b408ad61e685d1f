# The native library of the NuGet package: the core, every map reader, and pictures as SVG.
# It is not called tilelore, because on Windows that would clash with the assembly Tilelore.dll.
add_library(tilelore-csharp SHARED EXCLUDE_FROM_ALL)
target_link_libraries(tilelore-csharp PRIVATE tilelore-objects tilelore-portable)
set_target_properties(tilelore-csharp PROPERTIES OUTPUT_NAME tilelore_native LINKER_LANGUAGE C)
if(WIN32)
  set_target_properties(tilelore-csharp PROPERTIES PREFIX "")
endif()
