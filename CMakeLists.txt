cmake_minimum_required(VERSION 3.21)
project(gpu-doctor VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Says whether this machine can build and run GPU code, and what to fix")

option(GPU_DOCTOR_TESTS "Build the tests" OFF)
option(GPU_DOCTOR_UNITY "Compile each folder as one unit" ON)
option(GPU_DOCTOR_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# An RPATH would redirect dlopen, and so change which driver library the probes see.
set(CMAKE_SKIP_RPATH ON)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

include(cmake/Dependencies.cmake)
include(cmake/Sources.cmake)

add_library(gpu_doctor_options INTERFACE)
target_include_directories(gpu_doctor_options INTERFACE src)
target_link_libraries(gpu_doctor_options INTERFACE gpu_doctor_dependencies)
if(MSVC)
  target_compile_options(gpu_doctor_options INTERFACE /W4 /utf-8 /bigobj)
else()
  target_compile_options(gpu_doctor_options INTERFACE -Wall -Wextra -Wconversion -Wno-missing-field-initializers
                         $<$<BOOL:${GPU_DOCTOR_WERROR}>:-Werror>)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # When it optimises, GCC 12 raises these inside std::string and std::optional (its bugs 105329 and 80635).
  target_compile_options(gpu_doctor_options INTERFACE -Wno-restrict -Wno-maybe-uninitialized)
endif()

# The pure half: everything from the snapshot to the report. It cannot touch the machine.
gpu_doctor_sources(core_sources src/base src/facts src/compat src/engine src/judge src/fixes src/frameworks src/logs
                   src/report)
gpu_doctor_embed(embedded_source data/*.json rules/*.json src/probes/kernels/* src/probes/python/*.py)
add_library(gpu_doctor_core OBJECT ${core_sources} ${embedded_source})
target_link_libraries(gpu_doctor_core PUBLIC gpu_doctor_options)
gpu_doctor_compile_by_folder(gpu_doctor_core)
set_source_files_properties(src/base/build_info.cpp PROPERTIES
                            COMPILE_DEFINITIONS GPU_DOCTOR_VERSION="${PROJECT_VERSION}")

# The half that observes the machine, and the command line.
gpu_doctor_sources(system_sources src/platform src/binary src/gpuapi src/probes src/cli)
add_library(gpu_doctor_system OBJECT ${system_sources})
target_link_libraries(gpu_doctor_system PUBLIC gpu_doctor_core)
gpu_doctor_compile_by_folder(gpu_doctor_system)

add_executable(gpu-doctor src/main.cpp)
target_link_libraries(gpu-doctor PRIVATE gpu_doctor_system gpu_doctor_core)

include(cmake/Install.cmake)

if(GPU_DOCTOR_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
