# The same targets serve libFuzzer (the preset "fuzz") and a test that replays their inputs.

add_library(fuzz-targets OBJECT binary.c calls.c edits.c files.c questions.c saved_games.c
  scenes.c targets.c words.c ${PROJECT_SOURCE_DIR}/apps/cli/split_words.c)
tilelore_c11(fuzz-targets)
target_link_libraries(fuzz-targets PUBLIC test-support z)
target_link_options(fuzz-targets INTERFACE LINKER:--wrap=calloc,--wrap=realloc,--wrap=fsync)

add_executable(test-fuzz-replay replay.c)
tilelore_c11(test-fuzz-replay)
target_link_libraries(test-fuzz-replay PRIVATE fuzz-targets)
add_test(NAME fuzz-replay COMMAND test-fuzz-replay)
set_tests_properties(fuzz-replay PROPERTIES LABELS fuzz TIMEOUT 600)

add_library(fuzz-entry OBJECT EXCLUDE_FROM_ALL entry.c)
tilelore_c11(fuzz-entry)
target_link_libraries(fuzz-entry PUBLIC test-support)
if(TILELORE_FUZZER)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz-entry fuzz-targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
