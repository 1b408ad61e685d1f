# Each test_NAME.py is the test cli-NAME. By hand: TILELORE=build/dev/bin/tilelore python3 FILE

find_package(Python3 REQUIRED COMPONENTS Interpreter)
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
  string(REGEX REPLACE ".*/test_(.*)\\.py$" "cli-\\1" name ${script})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${script})
  set_tests_properties(${name} PROPERTIES LABELS cli TIMEOUT 600
    ENVIRONMENT TILELORE=$<TARGET_FILE:tilelore-cli>)
endforeach()
