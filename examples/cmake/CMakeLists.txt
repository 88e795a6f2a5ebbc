cmake_minimum_required(VERSION 3.19)
project(saxpy LANGUAGES NONE)

option(SELECT_COMPILER "Let gpu-doctor pick a host compiler that works" OFF)

# This comes before enable_language(CUDA), so a broken toolchain stops here with its cause and its fix.
find_package(GpuDoctor REQUIRED)
if(SELECT_COMPILER)
  gpu_doctor_check(SELECT_HOST_COMPILER)
else()
  gpu_doctor_check()
endif()
message(STATUS "CUDA flags: ${CMAKE_CUDA_FLAGS}")

enable_language(CUDA)
add_library(saxpy saxpy.cu)
