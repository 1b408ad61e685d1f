# Runs the examples, and plays the game on a virtual display.

if(NOT TILELORE_EXAMPLES)
  return()
endif()
find_package(Python3 REQUIRED COMPONENTS Interpreter)
foreach(name programs game)
  add_test(NAME examples-${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py)
  set_tests_properties(examples-${name} PROPERTIES
    LABELS examples TIMEOUT 120 ENVIRONMENT TILELORE_BIN=$<TARGET_FILE_DIR:example-game>)
endforeach()
