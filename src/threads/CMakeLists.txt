tilelore_library(tilelore-threads SOURCES threads.c LIBS -pthread
  DESCRIPTION "A job system on POSIX threads for tilelore's batches")
target_compile_definitions(tilelore-threads-objects PRIVATE _POSIX_C_SOURCE=200809L)
