# What `cmake --install` and the .deb hold. Kernels, presets and pictures are compiled into the program.
include(GNUInstallDirs)
set(id org.spinodal.Spinodal)
set(documents ${CMAKE_INSTALL_DATAROOTDIR}/doc/spinodal)

file(ARCHIVE_CREATE OUTPUT ${PROJECT_BINARY_DIR}/spinodal.1.gz PATHS ${CMAKE_CURRENT_LIST_DIR}/spinodal.1
     FORMAT raw COMPRESSION GZip COMPRESSION_LEVEL 9)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/spinodal.1)

install(TARGETS spinodal)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/${id}.desktop DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/applications)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/${id}.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/metainfo)
install(FILES resources/icons/spinodal.svg RENAME ${id}.svg
        DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/icons/hicolor/scalable/apps)
install(FILES ${PROJECT_BINARY_DIR}/spinodal.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES README.md LICENSE ${CMAKE_CURRENT_LIST_DIR}/copyright DESTINATION ${documents})
install(DIRECTORY docs DESTINATION ${documents})

set(CPACK_GENERATOR DEB)
# Without the component mpi, so that the package needs none.
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ${PROJECT_NAME} Unspecified /)
set(CPACK_PACKAGE_NAME spinodal)
set(CPACK_PACKAGE_CONTACT "The Spinodal developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Spinodal simulates Cahn-Hilliard and its relatives on an OpenCL device, and
shows the field, its spectrum and its energy while they change. It also runs
scenarios and sweeps without a display.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded at run time, which no linker sees.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "pocl-opencl-icd | opencl-icd, qt6-qpa-plugins, qt6-wayland, qt6-image-formats-plugins, libgl1-mesa-dri, libegl-mesa0, fonts-dejavu-core, fonts-stix")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ffmpeg)
include(CPack)
