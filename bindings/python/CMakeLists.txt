# The Python package: the target tilelore-python, and the install component `python`.
# pyproject.toml builds both. README.md in this folder says how to build for another platform.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)
execute_process(OUTPUT_VARIABLE python_folders COMMAND ${Python_EXECUTABLE} -c
  "import sys, sysconfig; print(sysconfig.get_path('include'), sys.base_prefix, sep=';', end='')")
list(GET python_folders 0 python_include)
list(GET python_folders 1 python_prefix)
set(TILELORE_PYTHON_INCLUDE ${python_include} CACHE PATH "The folder of Python.h")
set(TILELORE_PYTHON_IMPORTS ${python_prefix}/libs/python3.lib CACHE FILEPATH
  "On Windows, the import library of python3.dll")
set(TILELORE_PYTHON_PREBUILT "" CACHE FILEPATH "A built extension, to package in place of compiling")

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(generated_python ${generated}/_types.py ${generated}/_native.pyi)
file(GLOB package_files CONFIGURE_DEPENDS tilelore/*.py tilelore/py.typed)
file(GLOB generator_files CONFIGURE_DEPENDS generator/*.py ${PROJECT_SOURCE_DIR}/api/*.py)
add_custom_command(OUTPUT ${generated}/generated.c ${generated_python}
  COMMAND ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/generator/generate.py ${generated}
  DEPENDS ${PROJECT_SOURCE_DIR}/api/api.json excluded.toml ${generator_files} ${package_files}
  COMMENT "Generating the Python binding")

set(into_package DESTINATION tilelore COMPONENT python EXCLUDE_FROM_ALL)
install(FILES ${package_files} ${generated_python} ${into_package})
if(TILELORE_PYTHON_PREBUILT)
  add_custom_target(tilelore-python DEPENDS ${generated_python})
  install(PROGRAMS ${TILELORE_PYTHON_PREBUILT} ${into_package})
  return()
endif()

file(GLOB native_sources CONFIGURE_DEPENDS native/*.c)
add_library(tilelore-python MODULE EXCLUDE_FROM_ALL ${native_sources} ${generated}/generated.c)
tilelore_strict(tilelore-python)
set_target_properties(tilelore-python PROPERTIES PREFIX "" OUTPUT_NAME _native SUFFIX .abi3.so
  C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(tilelore-python PRIVATE Py_LIMITED_API=0x030B0000 PY_SSIZE_T_CLEAN)
target_include_directories(tilelore-python PRIVATE native)
target_include_directories(tilelore-python SYSTEM PRIVATE ${TILELORE_PYTHON_INCLUDE})
target_link_libraries(tilelore-python PRIVATE tilelore-portable tilelore-objects)
if(NOT MSVC)
  # Python's tables of slots hold functions as void *, and some docstrings are long.
  target_compile_options(tilelore-python PRIVATE -Wno-pedantic -Wno-overlength-strings)
  # The generated methods are a few calls each, so -O1 makes them as fast in a third of the time.
  set_source_files_properties(${generated}/generated.c PROPERTIES COMPILE_OPTIONS -O1)
endif()

# Only the module's entry is exported, so another copy of tilelore in the process cannot clash.
if(WIN32)
  set_target_properties(tilelore-python PROPERTIES SUFFIX .pyd)
  target_link_libraries(tilelore-python PRIVATE ${TILELORE_PYTHON_IMPORTS})
elseif(APPLE)
  target_link_options(tilelore-python PRIVATE LINKER:-undefined,dynamic_lookup)
else()
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: PyInit__native; local: *; };\n")
  target_compile_options(tilelore-python PRIVATE -fno-plt)
  target_link_options(tilelore-python PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map)
endif()
install(TARGETS tilelore-python LIBRARY ${into_package})
