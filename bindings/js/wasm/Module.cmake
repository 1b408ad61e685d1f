# tilelore.wasm: those functions of the core that the TypeScript calls. tools/build.ts lists them.

set(exports ${PROJECT_BINARY_DIR}/exports.txt)
add_executable(tilelore-wasm ${core_sources} ${CMAKE_CURRENT_LIST_DIR}/callbacks.c)
tilelore_strict(tilelore-wasm)
set_target_properties(tilelore-wasm PROPERTIES
  OUTPUT_NAME tilelore SUFFIX .wasm LINK_DEPENDS ${exports})
target_include_directories(tilelore-wasm PRIVATE include src)
target_compile_options(tilelore-wasm PRIVATE
  -Os -msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext)

# With the stack first, its overflow traps. Below 2 GB, JavaScript reads every pointer as positive.
target_link_options(tilelore-wasm PRIVATE -mexec-model=reactor @${exports}
  LINKER:--strip-debug,--stack-first,-z,stack-size=1048576,--max-memory=2147483648)
