#pragma once

#include <cstdint>

#include "gpuapi/function.hpp"

namespace gpu_doctor {

struct OpenclApi {
  using Info = Function<int(void*, unsigned, std::size_t, void*, std::size_t*)>;

  Library library;
  Function<int(unsigned, void**, unsigned*)> clGetPlatformIDs{library, "clGetPlatformIDs"};
  Info clGetPlatformInfo{library, "clGetPlatformInfo"};
  Function<int(void*, std::uint64_t, unsigned, void**, unsigned*)> clGetDeviceIDs{library, "clGetDeviceIDs"};
  Info clGetDeviceInfo{library, "clGetDeviceInfo"};
  Function<void*(const std::intptr_t*, unsigned, void* const*, void*, void*, int*)> clCreateContext{library,
                                                                                                    "clCreateContext"};
  Function<void*(void*, void*, std::uint64_t, int*)> clCreateCommandQueue{library, "clCreateCommandQueue"};
  Function<void*(void*, unsigned, const char**, const std::size_t*, int*)> clCreateProgramWithSource{
      library, "clCreateProgramWithSource"};
  Function<int(void*, unsigned, void* const*, const char*, void*, void*)> clBuildProgram{library, "clBuildProgram"};
  Function<int(void*, void*, unsigned, std::size_t, void*, std::size_t*)> clGetProgramBuildInfo{
      library, "clGetProgramBuildInfo"};
  Function<void*(void*, const char*, int*)> clCreateKernel{library, "clCreateKernel"};
  Function<void*(void*, std::uint64_t, std::size_t, void*, int*)> clCreateBuffer{library, "clCreateBuffer"};
  Function<int(void*, unsigned, std::size_t, const void*)> clSetKernelArg{library, "clSetKernelArg"};
  Function<int(void*, void*, unsigned, const std::size_t*, const std::size_t*, const std::size_t*, unsigned, void*,
               void*)>
      clEnqueueNDRangeKernel{library, "clEnqueueNDRangeKernel"};
  Function<int(void*, void*, unsigned, std::size_t, std::size_t, void*, unsigned, void*, void*)> clEnqueueReadBuffer{
      library, "clEnqueueReadBuffer"};
};

}  // namespace gpu_doctor
