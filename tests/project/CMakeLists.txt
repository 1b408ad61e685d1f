# Checks of the project as a whole: its modules, its manual, and each way to install it.
# By hand: TILELORE_BUILD=build/dev python3 -B tests/project/NAME.py

find_package(Python3 REQUIRED COMPONENTS Interpreter)

# For cycles.py: a line for each library or program, which lists its object files.
set(targets tilelore-objects tilelore-io-objects tilelore-draw-objects tilelore-threads-objects
  tilelore-cli)
list(TRANSFORM targets REPLACE ".+" "$<TARGET_OBJECTS:\\0>\n")
string(JOIN "" object_files ${targets})
file(GENERATE OUTPUT object_files.txt CONTENT "${object_files}")

file(GENERATE OUTPUT portable_sources.txt CONTENT "${portable_sources}")

# Links a binding's objects with no library but libm, which fails if they call anything else.
add_executable(test-project-portable portable.c)
tilelore_strict(test-project-portable)
target_link_libraries(test-project-portable PRIVATE tilelore-objects tilelore-portable)
add_test(NAME project-portable COMMAND test-project-portable)
set_tests_properties(project-portable PROPERTIES LABELS project)

set(checks bindings cycles docs modules)
if(TILELORE_INSTALL)
  list(APPEND checks api_description embedded examples installed single_file)
endif()
foreach(check ${checks})
  add_test(NAME project-${check} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${check}.py)
  set_tests_properties(project-${check} PROPERTIES
    LABELS project COST 50 TIMEOUT 600 ENVIRONMENT TILELORE_BUILD=${PROJECT_BINARY_DIR})
endforeach()

if(TILELORE_INSTALL)
  set_property(TEST project-embedded project-examples project-installed project-single_file
    APPEND PROPERTY LABELS slow)
  # The single file joins all of the core, so two files' private names or macros can clash there.
  add_test(NAME project-name_clashes COMMAND ${CMAKE_C_COMPILER} -std=c11 -Werror -fsyntax-only
    ${PROJECT_BINARY_DIR}/single-file/tilelore.c)
  set_tests_properties(project-name_clashes PROPERTIES LABELS project)
endif()
