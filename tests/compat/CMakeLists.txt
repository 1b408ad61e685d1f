# What was written against a release must keep working. Each folder here is one release.

if(TILELORE_INSTALL)
  # abidiff reads types from the debugging information.
  foreach(library tilelore tilelore-io tilelore-draw tilelore-threads)
    target_compile_options(${library}-objects PRIVATE -g)
  endforeach()
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  add_test(NAME compat-releases COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/releases.py)
  set_tests_properties(compat-releases PROPERTIES
    LABELS compat TIMEOUT 600 ENVIRONMENT TILELORE_BUILD=${PROJECT_BINARY_DIR})
endif()
