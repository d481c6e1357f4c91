# The Debian package, which scripts/package builds.
set(CPACK_GENERATOR DEB)
# Naming the one component spares install_manifest.txt, which `sudo cmake --install` leaves to root.
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} berth Unspecified /)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_layout.cmake)

# Debian requires a maintainer. scripts/package names whoever builds it, if DEBFULLNAME and DEBEMAIL say who.
set(CPACK_PACKAGE_CONTACT "Local build <root@localhost>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Kubernetes scheduler that can say why")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "berth replaces kube-scheduler. The same engine runs offline, to say whether
an apply would be admitted and placed, why a pod is Pending, and what a drain
would do. It is also a plugin of kubectl. No service is installed or started.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, kubernetes-client | kubectl")
include(CPack)
