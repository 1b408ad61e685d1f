# The headers and the CMake package. Each library and program installs itself.

include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tilelore)
install(DIRECTORY include/tilelore TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(EXPORT tilelore NAMESPACE tilelore:: FILE tileloreConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(tileloreConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/tileloreConfigVersion.cmake DESTINATION ${package_folder})
