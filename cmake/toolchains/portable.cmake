# Builds for glibc 2.17 and later with conda-forge's compiler, which scripts/release installs. The environment names
# its folder (PORTABLE_PREFIX) and the processor (PORTABLE_CPU).
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR $ENV{PORTABLE_CPU})
set(triple $ENV{PORTABLE_CPU}-conda-linux-gnu)
set(CMAKE_C_COMPILER $ENV{PORTABLE_PREFIX}/bin/${triple}-gcc)
set(CMAKE_CXX_COMPILER $ENV{PORTABLE_PREFIX}/bin/${triple}-g++)
set(CMAKE_FIND_ROOT_PATH $ENV{PORTABLE_PREFIX}/${triple}/sysroot)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_CXX_FLAGS_INIT "-ffunction-sections -fdata-sections")
# The C++ runtime is linked in and not exported, so that a vendor library gets the system's own.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-s -static-libstdc++ -static-libgcc -Wl,--gc-sections,--exclude-libs,ALL")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL CMAKE_HOST_SYSTEM_PROCESSOR)
  set(CMAKE_CROSSCOMPILING_EMULATOR env)
else()
  set(CMAKE_CROSSCOMPILING_EMULATOR qemu-$ENV{PORTABLE_CPU} -L ${CMAKE_FIND_ROOT_PATH})
endif()
