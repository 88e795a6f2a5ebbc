// An nvcuda.dll with one sm_86 GPU that computes our kernel on the CPU, and an OpenCL implementation that crashes.
// FAKE_CUDA makes cuInit misbehave: hang, crash, abort, or spawn (start a process, then hang).
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#define EXPORT __declspec(dllexport)

static int is_told(const char* what) {
  return getenv("FAKE_CUDA") != NULL && strcmp(getenv("FAKE_CUDA"), what) == 0;
}

static int crash(void) {
  int* volatile nowhere = NULL;
  return *nowhere;
}

/// What rundll32 runs for `spawn`. The tests look for the survivor by its command line.
EXPORT void linger(void) {
  Sleep(INFINITE);
}

EXPORT int cuInit(unsigned flags) {
  if (is_told("spawn")) {
    char line[200];
    snprintf(line, sizeof line, "rundll32.exe nvcuda.dll,linger %s", getenv("FAKE_MARK"));
    STARTUPINFOA startup = {.cb = sizeof startup};
    PROCESS_INFORMATION process;
    CreateProcessA(NULL, line, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &process);
  }
  if (is_told("hang") || is_told("spawn")) {
    linger();
  } else if (is_told("abort")) {
    abort();
  }
  return is_told("crash") ? crash() : 0;
}

EXPORT int cuDriverGetVersion(int* version) {
  *version = 13000;
  return 0;
}
EXPORT int cuDeviceGetCount(int* count) {
  *count = 1;
  return 0;
}
EXPORT int cuDeviceGet(int* device, int ordinal) {
  *device = ordinal;
  return 0;
}
EXPORT int cuDeviceGetName(char* name, int size, int device) {
  snprintf(name, size, "NVIDIA GeForce RTX 3090");
  return 0;
}
EXPORT int cuDeviceTotalMem_v2(size_t* bytes, int device) {
  *bytes = (size_t)24 << 30;
  return 0;
}
EXPORT int cuDeviceGetAttribute(int* value, int attribute, int device) {
  enum { PCI_BUS = 33, MAJOR = 75, MINOR = 76 };
  *value = attribute == MAJOR ? 8 : attribute == MINOR ? 6 : attribute == PCI_BUS;
  return 0;
}
EXPORT int cuDevicePrimaryCtxRetain(void** context, int device) {
  *context = context;
  return 0;
}
EXPORT int cuCtxSetCurrent(void* context) {
  return 0;
}
EXPORT int cuCtxSynchronize(void) {
  return 0;
}
EXPORT int cuModuleLoadData(void** module, const void* image) {
  return 0;
}
EXPORT int cuModuleGetFunction(void** function, void* module, const char* name) {
  return 0;
}
EXPORT int cuMemAlloc_v2(void** pointer, size_t bytes) {
  *pointer = malloc(bytes);
  return 0;
}
EXPORT int cuMemcpyHtoD_v2(void* to, const void* from, size_t bytes) {
  memcpy(to, from, bytes);
  return 0;
}
EXPORT int cuMemcpyDtoH_v2(void* to, const void* from, size_t bytes) {
  return cuMemcpyHtoD_v2(to, from, bytes);
}
EXPORT int cuLaunchKernel(void* function, unsigned blocks, unsigned rows, unsigned layers, unsigned threads,
                          unsigned height, unsigned depth, unsigned shared, void* stream, void** arguments,
                          void** extra) {
  unsigned* values = *(unsigned**)arguments[0];
  for (unsigned i = 0; i < blocks * threads; ++i) {
    values[i] = values[i] * *(unsigned*)arguments[1] + i;
  }
  return 0;
}

EXPORT int clGetPlatformIDs(void) {
  return crash();
}
EXPORT void* clGetExtensionFunctionAddress(const char* name) {
  return (void*)clGetPlatformIDs;
}
