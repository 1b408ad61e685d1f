# Lists the core's files, from the lowest room up, in `core_sources` and `core_headers`.

function(tilelore_list_core result extension)
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH checkout)
  if(CMAKE_SCRIPT_MODE_FILE)
    set(watch)
  else()
    set(watch CONFIGURE_DEPENDS)
  endif()
  set(files "")
  foreach(room base surface world move sight view scene gen)
    file(GLOB_RECURSE found ${watch} ${checkout}/src/${room}/*.${extension})
    list(APPEND files ${found})
  endforeach()
  set(${result} ${files} PARENT_SCOPE)
endfunction()

tilelore_list_core(core_sources c)
tilelore_list_core(core_headers h)
