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

function(gpu_doctor_header_library name header repository tag include_folder)
  if(NOT GPU_DOCTOR_FETCH)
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
  target_compile_definitions(gpu_doctor_zip PRIVATE NOCRYPT NOUNCRYPT)
  target_link_libraries(gpu_doctor_dependencies INTERFACE gpu_doctor_zip)
endif()

find_package(Threads REQUIRED)
target_link_libraries(gpu_doctor_dependencies INTERFACE Threads::Threads ${CMAKE_DL_LIBS})

if(GPU_DOCTOR_TESTS)
  gpu_doctor_header_library(catch2 catch2/catch.hpp catchorg/Catch2 v2.13.10 single_include)
endif()
