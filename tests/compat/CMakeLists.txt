# What was written against a release must keep working. Each folder here is one release.

if(TILELORE_INSTALL)
  # abidiff reads types from the debugging information.
  foreach(library tilelore tilelore-io tilelore-draw tilelore-threads)
    target_compile_options(${library}-objects PRIVATE -g)
  endforeach()
endif()
