# Each NAME.c is the program bench-NAME. Peers and baselines live in support/.

enable_language(CXX)
find_package(Boost REQUIRED)
find_library(tcod_library tcod REQUIRED)
find_library(recast_library Recast REQUIRED)
find_library(detour_library Detour REQUIRED)
get_property(libraries GLOBAL PROPERTY TILELORE_STATIC_LIBRARIES)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c support/*.cpp)
add_library(bench-support STATIC ${support_sources})
tilelore_strict(bench-support)
target_include_directories(bench-support PUBLIC .)
target_compile_definitions(bench-support PUBLIC _POSIX_C_SOURCE=200809L)
target_link_libraries(bench-support PUBLIC ${libraries} ${tcod_library} ${recast_library}
                                           ${detour_library} Boost::boost m)

# Without GDAL, the viewsheds are timed but not compared.
find_library(gdal_library gdal)
find_path(gdal_headers gdal_alg.h PATH_SUFFIXES gdal)
if(gdal_library AND gdal_headers)
  set_property(SOURCE support/gdal_viewshed.c PROPERTY COMPILE_DEFINITIONS BENCH_HAS_GDAL)
  set_property(SOURCE support/gdal_viewshed.c PROPERTY COMPILE_OPTIONS -isystem${gdal_headers})
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(bench-${name} ${source})
  tilelore_strict(bench-${name})
  target_link_libraries(bench-${name} PRIVATE bench-support)
endforeach()
if(gdal_library AND gdal_headers)
  target_link_libraries(bench-sight_cases PRIVATE ${gdal_library})
endif()

add_executable(bench-python-calls python/calls.c)
tilelore_strict(bench-python-calls)
target_compile_definitions(bench-python-calls PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(bench-python-calls PRIVATE tilelore-static)
