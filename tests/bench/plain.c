/* What scripts/benchmark sets beside `check --for run`: cuInit, one NVRTC compile and one launch, in sequence. */
#include <cuda.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>

static void step(int code) {
  if (code != 0) {
    exit(1);
  }
}

int main(void) {
  CUdevice device;
  CUcontext context;
  int major, minor;
  step(cuInit(0));
  step(cuDeviceGet(&device, 0));
  step(cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device));
  step(cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device));
  step(cuDevicePrimaryCtxRetain(&context, device));
  step(cuCtxSetCurrent(context));

  char target[32];
  snprintf(target, sizeof target, "-arch=sm_%d%d", major, minor);
  const char* options[] = {target, "--no-cache"};
  nvrtcProgram program;
  size_t size;
  step(nvrtcCreateProgram(&program, "extern \"C\" __global__ void k(int* p) { *p = 42; }", "k.cu", 0, NULL, NULL));
  step(nvrtcCompileProgram(program, 2, options));
  step(nvrtcGetCUBINSize(program, &size));
  char* cubin = malloc(size);
  step(nvrtcGetCUBIN(program, cubin));

  CUmodule module;
  CUfunction function;
  CUdeviceptr memory;
  void* arguments[] = {&memory};
  int value = 0;
  step(cuModuleLoadData(&module, cubin));
  step(cuModuleGetFunction(&function, module, "k"));
  step(cuMemAlloc(&memory, sizeof value));
  step(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL));
  step(cuMemcpyDtoH(&value, memory, sizeof value));
  return value == 42 ? 0 : 1;
}
