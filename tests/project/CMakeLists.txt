# Checks of the project as a whole: its rooms, its manual, and each way to install it.
# By hand: TILELORE_BUILD=build/dev python3 -B tests/project/NAME.py

find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(checks docs rooms)
if(TILELORE_INSTALL)
  list(APPEND checks embedded examples installed single_file)
endif()
foreach(check ${checks})
  add_test(NAME project-${check} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${check}.py)
  set_tests_properties(project-${check} PROPERTIES
    LABELS project COST 50 TIMEOUT 600 ENVIRONMENT TILELORE_BUILD=${PROJECT_BINARY_DIR})
endforeach()
