#pragma once

#include <cstddef>

#include "gpuapi/function.hpp"

// The few functions that we use of the CUDA driver, NVRTC and the runtime. An unsuffixed symbol is the oldest ABI, so
// the versioned names are asked for. tests/gpuapi checks all this against the real headers.

namespace gpu_doctor {

using DevicePointer = unsigned long long;

struct CudaDriverApi {
  Library library;
  Function<int(int*)> cuDriverGetVersion{library, "cuDriverGetVersion"};
  Function<int(unsigned)> cuInit{library, "cuInit"};
  Function<int(int*)> cuDeviceGetCount{library, "cuDeviceGetCount"};
  Function<int(int*, int)> cuDeviceGet{library, "cuDeviceGet"};
  Function<int(char*, int, int)> cuDeviceGetName{library, "cuDeviceGetName"};
  Function<int(void*, int)> cuDeviceGetUuid{library, "cuDeviceGetUuid_v2", "cuDeviceGetUuid"};
  Function<int(std::size_t*, int)> cuDeviceTotalMem{library, "cuDeviceTotalMem_v2"};
  Function<int(int*, int, int)> cuDeviceGetAttribute{library, "cuDeviceGetAttribute"};
  Function<int(int*, int, int)> cuDeviceCanAccessPeer{library, "cuDeviceCanAccessPeer"};
  Function<int(void**, int)> cuDevicePrimaryCtxRetain{library, "cuDevicePrimaryCtxRetain"};
  Function<int(void**, unsigned, int)> cuCtxCreate{library, "cuCtxCreate_v2"};
  Function<int(void*)> cuCtxSetCurrent{library, "cuCtxSetCurrent"};
  Function<int()> cuCtxSynchronize{library, "cuCtxSynchronize"};
  Function<int(void*, unsigned)> cuCtxEnablePeerAccess{library, "cuCtxEnablePeerAccess"};
  Function<int(void**, const void*)> cuModuleLoadData{library, "cuModuleLoadData"};
  Function<int(void**, void*, const char*)> cuModuleGetFunction{library, "cuModuleGetFunction"};
  Function<int(void*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void*, void**, void**)>
      cuLaunchKernel{library, "cuLaunchKernel"};
  Function<int(std::size_t*, std::size_t*)> cuMemGetInfo{library, "cuMemGetInfo_v2"};
  Function<int(DevicePointer*, std::size_t)> cuMemAlloc{library, "cuMemAlloc_v2"};
  Function<int(DevicePointer)> cuMemFree{library, "cuMemFree_v2"};
  Function<int(void**, std::size_t)> cuMemAllocHost{library, "cuMemAllocHost_v2"};
  Function<int(void*)> cuMemFreeHost{library, "cuMemFreeHost"};
  Function<int(DevicePointer, const void*, std::size_t)> cuMemcpyHtoD{library, "cuMemcpyHtoD_v2"};
  Function<int(void*, DevicePointer, std::size_t)> cuMemcpyDtoH{library, "cuMemcpyDtoH_v2"};
  Function<int(DevicePointer, DevicePointer, std::size_t)> cuMemcpyDtoD{library, "cuMemcpyDtoD_v2"};
  Function<int(DevicePointer, void*, DevicePointer, void*, std::size_t)> cuMemcpyPeer{library, "cuMemcpyPeer"};
};

struct NvrtcApi {
  Library library;
  Function<int(int*, int*)> nvrtcVersion{library, "nvrtcVersion"};
  Function<int(void**, const char*, const char*, int, const char* const*, const char* const*)> nvrtcCreateProgram{
      library, "nvrtcCreateProgram"};
  Function<int(void*, int, const char* const*)> nvrtcCompileProgram{library, "nvrtcCompileProgram"};
  Function<int(void*, std::size_t*)> nvrtcGetProgramLogSize{library, "nvrtcGetProgramLogSize"};
  Function<int(void*, char*)> nvrtcGetProgramLog{library, "nvrtcGetProgramLog"};
  Function<int(void*, std::size_t*)> nvrtcGetPTXSize{library, "nvrtcGetPTXSize"};
  Function<int(void*, char*)> nvrtcGetPTX{library, "nvrtcGetPTX"};
  Function<int(void*, std::size_t*)> nvrtcGetCUBINSize{library, "nvrtcGetCUBINSize"};
  Function<int(void*, char*)> nvrtcGetCUBIN{library, "nvrtcGetCUBIN"};
};

struct CudartApi {
  Library library;
  Function<int(int*)> cudaRuntimeGetVersion{library, "cudaRuntimeGetVersion"};
  Function<int(int*)> cudaGetDeviceCount{library, "cudaGetDeviceCount"};
};

}  // namespace gpu_doctor
