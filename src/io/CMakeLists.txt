file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c ../files/*.c)
tilelore_library(tilelore-io SOURCES ${sources}
  PACKAGES libarchive libpng expat jansson nettle zlib libzstd LIBS -lm
  DESCRIPTION "Reads and writes tilelore's worlds in the formats that people have")
target_compile_definitions(tilelore-io-objects PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64
  ZLIB_CONST)
