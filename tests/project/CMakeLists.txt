# Checks of the project as a whole: its rooms, its headers and its installed form.

find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(checks rooms)
if(TILELORE_INSTALL)
  list(APPEND checks installed docs)
endif()
foreach(check ${checks})
  add_test(NAME project-${check} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${check}.py)
  set_tests_properties(project-${check} PROPERTIES
    LABELS project ENVIRONMENT TILELORE_BUILD=${PROJECT_BINARY_DIR})
endforeach()
