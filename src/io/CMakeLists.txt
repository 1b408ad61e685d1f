file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c ../files/*.c)
list(FILTER sources EXCLUDE REGEX "/no_system\\.c$")
tilelore_library(tilelore-io SOURCES ${sources}
  PACKAGES libarchive libpng expat jansson nettle libpcre2-8 zlib libzstd LIBS -lm
  DESCRIPTION "Reads and writes tilelore's worlds in the formats that people have")
target_compile_definitions(tilelore-io-objects PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64
  ZLIB_CONST)
