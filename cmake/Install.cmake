# The headers, the CMake package and the single file. Each library and program installs itself.

include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tilelore)
install(DIRECTORY include/tilelore TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(EXPORT tilelore NAMESPACE tilelore:: FILE tileloreConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(tileloreConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/tileloreConfigVersion.cmake DESTINATION ${package_folder})

set(single_folder ${PROJECT_BINARY_DIR}/single-file)
set(single_files ${single_folder}/tilelore.c ${single_folder}/tilelore.h)
file(GLOB public_headers include/tilelore/*.h)
add_custom_command(OUTPUT ${single_files} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DTO=${single_folder} -P ${CMAKE_CURRENT_LIST_DIR}/SingleFile.cmake
  DEPENDS ${core_sources} ${core_headers} ${public_headers} LICENSE
    cmake/SingleFile.cmake cmake/single_file_prelude.in)
add_custom_target(tilelore-single-file ALL DEPENDS ${single_files})
install(FILES ${single_files} DESTINATION ${CMAKE_INSTALL_DATADIR}/tilelore)
