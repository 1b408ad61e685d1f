# What `cpack` makes: all that is installed, as an archive or as a Debian package.

set(CPACK_GENERATOR TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_VENDOR "The tilelore authors")
set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR})
set(CPACK_PACKAGE_DESCRIPTION "The libraries, their headers and the command line.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
if(NOT TILELORE_CORE_ONLY)
  # pkg-config answers for the io and draw libraries only if it knows theirs.
  string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS fonts-dejavu-core libarchive-dev libcairo2-dev
    libexpat1-dev libjansson-dev libpcre2-dev libpng-dev libzstd-dev nettle-dev zlib1g-dev)
endif()

include(CPack)
