# Included by a game's project(). Fails its configuration if tilelore leaves a mark on it: a
# setting, a search for a program or a package, or a target that does not bear its name.

function(list_settings result)
  get_directory_property(names VARIABLES)
  get_directory_property(cached CACHE_VARIABLES)
  list(APPEND names ${cached})
  list(FILTER names EXCLUDE REGEX
    "^(tilelore_|TILELORE_|FETCHCONTENT_|__cmake_|GIT_EXECUTABLE|ARG[CNV]|CMAKE_(CURRENT|PARENT)_|result$|before$)")
  set(settings)
  foreach(name IN LISTS names)
    string(REPLACE ";" "," value "${${name}}")
    list(APPEND settings "${name}=${value}")
  endforeach()
  set(${result} ${settings} PARENT_SCOPE)
endfunction()

function(check_untouched)
  list_settings(after)
  list(REMOVE_ITEM after ${before})
  get_directory_property(targets DIRECTORY ${tilelore_SOURCE_DIR} BUILDSYSTEM_TARGETS)
  list(FILTER targets EXCLUDE REGEX "^tilelore")
  if(after OR targets)
    message(FATAL_ERROR "tilelore left these in its parent: ${after} ${targets}")
  endif()
  file(TOUCH ${CMAKE_BINARY_DIR}/untouched)
endfunction()

list_settings(before)
cmake_language(DEFER CALL check_untouched)
