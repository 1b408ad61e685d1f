# Any platform of a release, by the zig on the PATH. scripts/release uses it.
# ZIG_TARGET is zig's name for the platform, such as x86_64-linux-gnu.2.17.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG_TARGET)
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR "${ZIG_TARGET}")
set(CMAKE_C_COMPILER ${CMAKE_CURRENT_LIST_DIR}/zig-cc --target=${ZIG_TARGET})
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_SKIP_RPATH ON)

# Unlike clang, zig keeps debug information and frame pointers unless it is told not to.
set(CMAKE_C_FLAGS_INIT -g0)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  string(APPEND CMAKE_C_FLAGS_INIT " -fomit-frame-pointer")
endif()
set(CMAKE_SHARED_LINKER_FLAGS_INIT -s)
set(CMAKE_MODULE_LINKER_FLAGS_INIT -s)

if(ZIG_TARGET MATCHES windows)
  set(CMAKE_SYSTEM_NAME Windows)
  set(CMAKE_RC_COMPILER llvm-rc)
elseif(ZIG_TARGET MATCHES macos)
  set(CMAKE_SYSTEM_NAME Darwin)
  set(CMAKE_INSTALL_NAME_DIR @loader_path)
  set(CMAKE_BUILD_WITH_INSTALL_NAME_DIR ON)
else()
  set(CMAKE_SYSTEM_NAME Linux)
endif()
