include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

if(SKBUILD)
  # In a wheel the program is a script of its own, so no Python starts before it.
  install(TARGETS gpu-doctor DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
  return()
endif()

install(TARGETS gpu-doctor)
install(FILES LICENSE README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/gpu-doctor)
install(DIRECTORY schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/gpu-doctor)

set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/GpuDoctor)
configure_package_config_file(packaging/cmake/GpuDoctorConfig.cmake.in package/GpuDoctorConfig.cmake
                              INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_BINDIR)
write_basic_package_version_file(package/GpuDoctorConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/package/GpuDoctorConfig.cmake
              ${PROJECT_BINARY_DIR}/package/GpuDoctorConfigVersion.cmake packaging/cmake/GpuDoctorCheck.cmake
        DESTINATION ${package_folder})

# The program writes its own man page and completions, so a cross build has them only with an emulator.
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  foreach(pair man:man/man1/gpu-doctor.1 bash:bash-completion/completions/gpu-doctor zsh:zsh/site-functions/_gpu-doctor
               fish:fish/vendor_completions.d/gpu-doctor.fish powershell:gpu-doctor/gpu-doctor.ps1)
    string(REPLACE ":" ";" pair ${pair})
    list(GET pair 0 kind)
    list(GET pair 1 path)
    cmake_path(GET path PARENT_PATH folder)
    cmake_path(GET path FILENAME name)
    add_custom_command(TARGET gpu-doctor POST_BUILD VERBATIM
                       COMMAND gpu-doctor generate ${kind} --quiet --output text=${PROJECT_BINARY_DIR}/package/${name})
    install(FILES ${PROJECT_BINARY_DIR}/package/${name} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder})
  endforeach()
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_FILE_NAME gpu-doctor-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The gpu-doctor authors")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.17)")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
endif()
include(CPack)
