# Each FOLDER/NAME.c is the cmocka program test-FOLDER-NAME, labelled FOLDER.
# A folder with a CMakeLists.txt of its own adds its tests itself.
# `scripts/test quick` leaves out the tests that are labelled slow.

get_property(libraries GLOBAL PROPERTY TILELORE_STATIC_LIBRARIES)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c oracles/*.c)
if(TILELORE_CORE_ONLY)
  list(FILTER support_sources EXCLUDE REGEX "/(loading|scratch)\\.c$")
endif()
add_library(test-support STATIC ${support_sources})
tilelore_c11(test-support)
target_include_directories(test-support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test-support PUBLIC _POSIX_C_SOURCE=200809L
  TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test-support PUBLIC ${libraries} m)
if(CMAKE_CROSSCOMPILING)
  target_sources(test-support PRIVATE platforms/runner/runner.c)
  target_include_directories(test-support PUBLIC platforms/runner)
else()
  find_package(PkgConfig REQUIRED)
  find_package(Threads REQUIRED)
  pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
  target_link_libraries(test-support PUBLIC PkgConfig::cmocka Threads::Threads)
endif()

# The golden hashes on the shared library of a release. scripts/release runs this program.
add_executable(test-shared-golden EXCLUDE_FROM_ALL unit/golden.c platforms/runner/runner.c
  support/generated.c support/harness.c support/layers.c support/scenes.c support/skirmish.c
  support/worlds.c ../src/base/bytes.c ../src/base/platform.c ../src/base/simd/cpu.c)
tilelore_c11(test-shared-golden)
set_target_properties(test-shared-golden PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(test-shared-golden PRIVATE . platforms/runner ../include ../src)
target_compile_options(test-shared-golden PRIVATE -ffp-contract=off)
target_link_libraries(test-shared-golden PRIVATE tilelore-csharp m)

set(folders unit exhaustive)
if(NOT TILELORE_CORE_ONLY)
  list(APPEND folders threads formats reference)
endif()
foreach(folder ${folders})
  add_custom_target(${folder}-tests)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  foreach(source ${sources})
    cmake_path(GET source STEM name)
    add_executable(test-${folder}-${name} ${source})
    tilelore_c11(test-${folder}-${name})
    target_link_libraries(test-${folder}-${name} PRIVATE test-support)
    add_dependencies(${folder}-tests test-${folder}-${name})
    add_test(NAME ${folder}-${name} COMMAND test-${folder}-${name})
    set_tests_properties(${folder}-${name} PROPERTIES LABELS ${folder} TIMEOUT 600)
    if(folder STREQUAL reference AND NOT DEFINED ENV{TILELORE_DATA})
      set_tests_properties(${folder}-${name} PROPERTIES SKIP_REGULAR_EXPRESSION "\\[  SKIPPED \\]")
    endif()
  endforeach()
endforeach()

if(NOT TILELORE_CORE_ONLY)
  set_property(TEST formats-limits reference-scenarios APPEND PROPERTY LABELS slow)
  target_link_options(test-formats-allocation_failures PRIVATE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list ${lists})
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endif()
