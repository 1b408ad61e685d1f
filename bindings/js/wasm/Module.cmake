# The package's two WebAssembly modules, linked with wasi-libc: tilelore.wasm is the core, and
# tilelore-maps.wasm is the map readers, which only a program that opens maps has to download.

list(FILTER portable_sources EXCLUDE REGEX "/src/draw/")
add_library(objects OBJECT ${core_sources} ${portable_sources})

# Players download the modules, so only the inner loops of paths and sight are compiled for speed.
set(hot jps sector_jps astar dijkstra_map straighten_grid bucket_astar tree_search min_plus_simd breadth_first
  sector_sweep flat_sight los bresenham)
set(hottest fov result lookup_table simd_rows shadow_masks shadow_masks_squares shadow_mask_sweep
  shadowcast_recursive)
foreach(source IN LISTS core_sources portable_sources)
  cmake_path(GET source STEM name)
  if(name IN_LIST hottest)
    set_source_files_properties(${source} PROPERTIES COMPILE_FLAGS -O3)
  elseif(name IN_LIST hot)
    set_source_files_properties(${source} PROPERTIES COMPILE_FLAGS -Os)
  else()
    set_source_files_properties(${source} PROPERTIES COMPILE_FLAGS "-Oz -DTLRI_SMALL_CODE")
  endif()
endforeach()

function(compile_for_wasm target)
  tilelore_strict(${target})
  target_include_directories(${target} PRIVATE include src)
  # No -mbulk-memory: engines make a call of each memory.copy, which is slow for small structs.
  target_compile_options(${target} PRIVATE -flto -msimd128 -mnontrapping-fptoint -msign-ext)
endfunction()
compile_for_wasm(objects)

find_program(WASM_OPT wasm-opt REQUIRED)

# The module exports each function that the TypeScript in `folder` calls as c.NAME.
function(add_wasm_module name folder callbacks)
  file(GLOB scripts CONFIGURE_DEPENDS ${folder}/*.ts)
  set(exports malloc free)
  foreach(script IN LISTS scripts)
    file(READ ${script} text)
    string(REGEX MATCHALL "[^a-zA-Z_]c\\.tlr_[a-z0-9_]+" calls "${text}")
    list(TRANSFORM calls REPLACE "^.c\\." "")
    list(APPEND exports ${calls})
  endforeach()
  list(REMOVE_DUPLICATES exports)
  list(SORT exports)
  list(TRANSFORM exports PREPEND LINKER:--export=)

  add_executable(${name}-linked ${callbacks} $<TARGET_OBJECTS:objects>)
  compile_for_wasm(${name}-linked)
  # With the stack first, its overflow traps. Below 2 GB, JavaScript reads every pointer as positive.
  # Loop strength reduction adds counters, which only makes WebAssembly longer.
  target_link_options(${name}-linked PRIVATE ${exports} -mexec-model=reactor LINKER:-mllvm,-disable-lsr
    LINKER:--strip-debug,--stack-first,-z,stack-size=1048576,--max-memory=2147483648)
  # Without long double, wasi-libc's printf writes a complaint to stderr, which needs WASI imports.
  target_link_libraries(${name}-linked PRIVATE c-printscan-long-double)

  # Inlining each function that has one caller makes kernels so large that V8 runs them at half speed.
  add_custom_command(OUTPUT ${name}.wasm DEPENDS ${name}-linked VERBATIM
    COMMAND ${WASM_OPT} --one-caller-inline-max-function-size=200 -Oz --merge-similar-functions
      --low-memory-unused --zero-filled-memory --strip-debug --strip-producers
      $<TARGET_FILE:${name}-linked> -o ${name}.wasm)
  add_custom_target(${name}-module ALL DEPENDS ${name}.wasm)
endfunction()

add_wasm_module(tilelore bindings/js/src bindings/js/wasm/callbacks.c)
add_wasm_module(tilelore-maps bindings/js/src/maps bindings/js/wasm/map_callbacks.c)
