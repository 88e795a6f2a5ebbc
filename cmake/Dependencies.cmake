# Every library comes from the system if it is there, else from a pinned source release. Set
# FETCHCONTENT_SOURCE_DIR_<NAME> to a local source folder to build without a network, and GPU_DOCTOR_FETCH to ignore
# the system's copies. All are header-only or static, so the program links only the C and C++ runtimes.
include(FetchContent)
option(GPU_DOCTOR_FETCH "Use the pinned sources even where the system has a library" OFF)

add_library(gpu_doctor_dependencies INTERFACE)

# Downloads a release without running its build files, and sets NAME_SOURCE_DIR.
macro(gpu_doctor_fetch name repository tag)
  FetchContent_Declare(${name} GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW ON
                       GIT_SUBMODULES "" SOURCE_SUBDIR no-build-files)
  FetchContent_MakeAvailable(${name})
endmacro()

# A cross compiler can use the build machine's header-only libraries, but must not see the C library beside them. This
# links one library's headers into a folder of their own, and sets OUT to that.
function(gpu_doctor_isolate_headers out folder header)
  set(own ${PROJECT_BINARY_DIR}/dependencies)
  file(MAKE_DIRECTORY ${own})
  string(REGEX MATCH "^[^/.]+" stem ${header})
  file(GLOB entries RELATIVE ${folder} ${folder}/${stem} ${folder}/${stem}.*)
  foreach(entry IN LISTS entries)
    file(CREATE_LINK ${folder}/${entry} ${own}/${entry} SYMBOLIC)
  endforeach()
  set(${out} ${own} PARENT_SCOPE)
endfunction()

function(gpu_doctor_header_library name header repository tag include_folder)
  if(NOT GPU_DOCTOR_FETCH AND CMAKE_CROSSCOMPILING AND CMAKE_HOST_UNIX)
    find_path(${name}_INCLUDE_DIR ${header} PATHS /usr/include PATH_SUFFIXES ${name} NO_CMAKE_FIND_ROOT_PATH)
    if(${name}_INCLUDE_DIR)
      gpu_doctor_isolate_headers(${name}_INCLUDE_DIR ${${name}_INCLUDE_DIR} ${header})
    endif()
  elseif(NOT GPU_DOCTOR_FETCH)
    find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${name})
  endif()
  if(GPU_DOCTOR_FETCH OR NOT ${name}_INCLUDE_DIR)
    gpu_doctor_fetch(${name} ${repository} ${tag})
    set(${name}_INCLUDE_DIR ${${name}_SOURCE_DIR}/${include_folder})
  endif()
  target_include_directories(gpu_doctor_dependencies SYSTEM INTERFACE ${${name}_INCLUDE_DIR})
endfunction()

gpu_doctor_header_library(json nlohmann/json.hpp nlohmann/json v3.11.2 include)
gpu_doctor_header_library(cxxopts cxxopts.hpp jarro2783/cxxopts v3.1.1 include)
gpu_doctor_header_library(utf8cpp utf8.h nemtrif/utfcpp v3.2.3 source)
# std::regex overflows the stack on long arguments.
target_compile_definitions(gpu_doctor_dependencies INTERFACE CXXOPTS_NO_REGEX)

if(NOT GPU_DOCTOR_FETCH)
  find_path(MINIZIP_INCLUDE_DIR minizip/unzip.h)
  find_library(MINIZIP_LIBRARY libminizip.a)
  find_library(ZLIB_STATIC_LIBRARY libz.a)
endif()
if(NOT GPU_DOCTOR_FETCH AND MINIZIP_INCLUDE_DIR AND MINIZIP_LIBRARY AND ZLIB_STATIC_LIBRARY)
  target_include_directories(gpu_doctor_dependencies SYSTEM INTERFACE ${MINIZIP_INCLUDE_DIR})
  target_link_libraries(gpu_doctor_dependencies INTERFACE ${MINIZIP_LIBRARY} ${ZLIB_STATIC_LIBRARY})
else()
  gpu_doctor_fetch(zlib madler/zlib v1.3.1)
  set(zip_sources adler32.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c zutil.c contrib/minizip/ioapi.c
                  contrib/minizip/unzip.c contrib/minizip/zip.c)
  list(TRANSFORM zip_sources PREPEND ${zlib_SOURCE_DIR}/)
  add_library(gpu_doctor_zip STATIC ${zip_sources})
  target_include_directories(gpu_doctor_zip SYSTEM PUBLIC ${zlib_SOURCE_DIR} ${zlib_SOURCE_DIR}/contrib)
  # zlib before 1.3.1 takes macOS for classic Mac OS, and defines fdopen away unless it is a macro already.
  target_compile_definitions(gpu_doctor_zip PRIVATE NOCRYPT NOUNCRYPT $<$<PLATFORM_ID:Darwin>:USE_FILE32API>
                             $<$<PLATFORM_ID:Darwin>:fdopen=fdopen>)
  target_link_libraries(gpu_doctor_dependencies INTERFACE gpu_doctor_zip)
endif()

find_package(Threads REQUIRED)
target_link_libraries(gpu_doctor_dependencies INTERFACE Threads::Threads ${CMAKE_DL_LIBS})

if(WIN32)
  target_compile_definitions(gpu_doctor_dependencies INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN UNICODE _UNICODE
                             _CRT_SECURE_NO_WARNINGS)
  target_link_libraries(gpu_doctor_dependencies INTERFACE advapi32 setupapi shell32)
  # One file, which needs no DLL beyond Windows' own.
  set(CMAKE_MSVC_RUNTIME_LIBRARY "MultiThreaded$<$<CONFIG:Debug>:Debug>")
  if(TARGET gpu_doctor_zip)
    set_target_properties(gpu_doctor_zip PROPERTIES MSVC_RUNTIME_LIBRARY ${CMAKE_MSVC_RUNTIME_LIBRARY})
  endif()
  if(MINGW)
    target_compile_options(gpu_doctor_dependencies INTERFACE -Wa,-mbig-obj)
    # The stack of a Linux process, rather than a quarter of it.
    target_link_options(gpu_doctor_dependencies INTERFACE -static -Wl,--stack,8388608)
  else()
    target_link_options(gpu_doctor_dependencies INTERFACE /STACK:8388608)
  endif()
endif()

if(GPU_DOCTOR_TESTS)
  gpu_doctor_header_library(catch2 catch2/catch.hpp catchorg/Catch2 v2.13.10 single_include)
endif()
