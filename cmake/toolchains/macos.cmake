# Cross-compiles for macOS with zig, which carries the system's headers. scripts/build-macos writes the programs in
# ZIG_TOOLS, each of which runs zig for one target.
set(CMAKE_SYSTEM_NAME Darwin)
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG_TOOLS)
set(CMAKE_C_COMPILER ${ZIG_TOOLS}/cc)
set(CMAKE_CXX_COMPILER ${ZIG_TOOLS}/c++)
set(CMAKE_AR ${ZIG_TOOLS}/ar CACHE FILEPATH "")
set(CMAKE_RANLIB ${ZIG_TOOLS}/ranlib CACHE FILEPATH "")
# Only shared libraries need it, and there are none.
set(CMAKE_INSTALL_NAME_TOOL false CACHE FILEPATH "")
# zig does not take CMake's way of making them.
set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
set(CMAKE_FIND_ROOT_PATH ${ZIG_TOOLS})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
