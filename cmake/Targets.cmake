# The compiler settings and the shape of a library, shared by every folder.

if(CMAKE_SIZEOF_VOID_P EQUAL 4)
  include(CheckSymbolExists)
  check_symbol_exists(__i386__ stddef.h TILELORE_I386)
endif()

# src/base/platform.h says why GCC for Windows needs this to use AVX2.
if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  include(CheckCCompilerFlag)
  check_c_compiler_flag(-Wa,-muse-unaligned-vector-move TILELORE_UNALIGNED_MOVES)
endif()

function(tilelore_c11 target)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  if(TILELORE_I386 AND NOT MSVC)
    # The x87's 80-bit arithmetic rounds unlike that of any other processor.
    target_compile_options(${target} PRIVATE -msse2 -mfpmath=sse)
  endif()
  if(TILELORE_UNALIGNED_MOVES)
    target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move -DTLRI_UNALIGNED_MOVES)
  endif()
endfunction()

function(tilelore_strict target)
  tilelore_c11(${target})
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3)
  else()
    # Fused multiplies would snap a point differently from one processor to the next.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wshadow -ffp-contract=off
      $<$<COMPILE_LANGUAGE:C>:-Wpedantic -Wvla -Wmissing-prototypes>
      $<$<BOOL:${TILELORE_WERROR}>:-Werror>)
  endif()
  if(CMAKE_C_COMPILER_ID MATCHES Clang AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 16)
    # Whole-number constants are enumerators here, and newer Clangs warn where one meets a double.
    target_compile_options(${target} PRIVATE -Wno-enum-float-conversion)
  endif()
endfunction()

# Makes NAME (shared) and NAME-static from one set of objects, and NAME.pc.
# PACKAGES are pkg-config modules, and LIBS are linker flags, that only the library itself needs.
# A library other than the core sees the core's public headers alone.
function(tilelore_library name)
  cmake_parse_arguments(arg "" DESCRIPTION "SOURCES;PACKAGES;LIBS" ${ARGN})
  set(public_headers $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

  add_library(${name}-objects OBJECT ${arg_SOURCES})
  tilelore_strict(${name}-objects)
  set_target_properties(${name}-objects PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  target_include_directories(${name}-objects PRIVATE ${public_headers} ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(${name}-objects PRIVATE TLR_BUILDING_SHARED
    $<$<CONFIG:Debug>:TLRI_ASSERTIONS>)
  set(links ${arg_LIBS})
  if(arg_PACKAGES)
    pkg_check_modules(${name}_needs REQUIRED ${arg_PACKAGES})
    target_include_directories(${name}-objects SYSTEM PRIVATE ${${name}_needs_INCLUDE_DIRS})
    list(APPEND links ${${name}_needs_LDFLAGS})
  endif()

  add_library(${name} SHARED $<TARGET_OBJECTS:${name}-objects>)
  add_library(${name}-static STATIC $<TARGET_OBJECTS:${name}-objects>)
  set_target_properties(${name} PROPERTIES VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR})
  if(NOT MSVC)
    set_target_properties(${name}-static PROPERTIES OUTPUT_NAME ${name})
  endif()
  foreach(form "" -static)
    add_library(tilelore::${name}${form} ALIAS ${name}${form})
    target_include_directories(${name}${form} PUBLIC ${public_headers})
    target_link_libraries(${name}${form} PRIVATE ${links})
    if(NOT name STREQUAL tilelore)
      target_link_libraries(${name}${form} PUBLIC tilelore${form})
      set(pc_requires tilelore)
    endif()
  endforeach()
  set_property(GLOBAL APPEND PROPERTY TILELORE_STATIC_LIBRARIES ${name}-static)

  if(TILELORE_INSTALL)
    if(UNIX AND NOT APPLE)
      set_target_properties(${name} PROPERTIES INSTALL_RPATH $ORIGIN)
    endif()
    install(TARGETS ${name} ${name}-static EXPORT tilelore)
    list(JOIN arg_PACKAGES " " pc_requires_private)
    list(JOIN arg_LIBS " " pc_libs_private)
    file(RELATIVE_PATH pc_to_headers
      ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    configure_file(${PROJECT_SOURCE_DIR}/cmake/library.pc.in ${PROJECT_BINARY_DIR}/${name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  endif()
endfunction()
