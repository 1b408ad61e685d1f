file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c ../files/*.c)
tilelore_library(tilelore-draw SOURCES ${sources} PACKAGES cairo zlib LIBS -lm
  DESCRIPTION "Draws tilelore's worlds and answers as PNG, SVG and terminal text")
target_compile_definitions(tilelore-draw-objects PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
