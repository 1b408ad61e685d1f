# Each NAME.c is the program example-NAME. The game is in game/, and needs SDL2.

file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(example-${name} ${source})
  tilelore_strict(example-${name})
  target_link_libraries(example-${name} PRIVATE tilelore::tilelore-static)
endforeach()

target_link_libraries(example-empire PRIVATE tilelore::tilelore-io-static tilelore::tilelore-draw-static)

pkg_check_modules(sdl2 REQUIRED IMPORTED_TARGET sdl2>=2.0.18)
add_executable(example-game game/army.c game/art.c game/main.c game/village.c)
tilelore_strict(example-game)
target_link_libraries(example-game PRIVATE tilelore::tilelore-static PkgConfig::sdl2)
