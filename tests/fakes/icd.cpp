// An OpenCL implementation with one AMD GPU, for the real ICD loader. It computes our kernel on the CPU.
#define CL_TARGET_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <CL/cl_icd.h>

#include <cstring>
#include <vector>

#include "settings.hpp"

namespace {

cl_icd_dispatch table;
/// Every object starts with the dispatch table, and ours have nothing else.
struct Object {
  cl_icd_dispatch* dispatch = &table;
} object;
std::vector<cl_uint> buffer;
cl_uint factor = 0;

template <class Handle>
Handle handle(cl_int* code = nullptr) {
  if (code != nullptr) {
    *code = CL_SUCCESS;
  }
  return reinterpret_cast<Handle>(&object);
}

cl_int give(const std::string& bytes, std::size_t room, void* out, std::size_t* size) {
  if (size != nullptr) {
    *size = bytes.size();
  }
  if (out != nullptr) {
    std::memcpy(out, bytes.data(), std::min(room, bytes.size()));
  }
  return CL_SUCCESS;
}

cl_int platform_info(cl_platform_id /*platform*/, cl_platform_info name, std::size_t room, void* out,
                     std::size_t* size) {
  const auto text = name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
                    : name == CL_PLATFORM_VERSION  ? "OpenCL 1.2 fake"
                                                   : fake::text("platform", "Fake");
  return give(text + '\0', room, out, size);
}

cl_int device_info(cl_device_id /*device*/, cl_device_info name, std::size_t room, void* out, std::size_t* size) {
  std::string bytes(8, '\0');
  bytes[0] = static_cast<char>(name == CL_DEVICE_TYPE               ? CL_DEVICE_TYPE_GPU
                               : name == CL_DEVICE_DOUBLE_FP_CONFIG ? fake::number("fp64", 63)
                                                                    : 0);
  if (name == CL_DEVICE_NAME || name == CL_DEVICE_VENDOR || name == CL_DEVICE_VERSION) {
    bytes = name == CL_DEVICE_NAME     ? "Fake Radeon"
            : name == CL_DEVICE_VENDOR ? "Advanced Micro Devices, Inc."
                                       : "OpenCL 1.2";
  }
  return name == CL_DEVICE_MAX_SAMPLERS ? CL_OUT_OF_RESOURCES : give(bytes, room, out, size);
}

template <class Handle>
cl_int list(Handle* handles, cl_uint* count) {
  if (handles != nullptr) {
    *handles = handle<Handle>();
  }
  if (count != nullptr) {
    *count = 1;
  }
  return CL_SUCCESS;
}

void fill_table() {
  table.clGetPlatformInfo = platform_info;
  table.clGetDeviceInfo = device_info;
  table.clGetDeviceIDs = [](auto, auto, auto, cl_device_id* devices, cl_uint* count) {
    return fake::number("no_cl_device") != 0 ? CL_DEVICE_NOT_FOUND : list(devices, count);
  };
  table.clCreateContext = [](auto, auto, auto, auto, auto, cl_int* code) { return handle<cl_context>(code); };
  table.clCreateCommandQueue = [](auto, auto, auto, cl_int* code) { return handle<cl_command_queue>(code); };
  table.clCreateProgramWithSource = [](auto, auto, auto, auto, cl_int* code) { return handle<cl_program>(code); };
  table.clBuildProgram = [](auto...) { return fake::answer("clBuildProgram"); };
  table.clGetProgramBuildInfo = [](auto, auto, auto, std::size_t room, void* out, std::size_t* size) {
    return give("error: no code generator", room, out, size);
  };
  table.clCreateKernel = [](auto, auto, cl_int* code) { return handle<cl_kernel>(code); };
  table.clCreateBuffer = [](auto, auto, std::size_t bytes, void* values, cl_int* code) {
    buffer.assign(static_cast<cl_uint*>(values), static_cast<cl_uint*>(values) + bytes / sizeof(cl_uint));
    return handle<cl_mem>(code);
  };
  table.clSetKernelArg = [](auto, cl_uint index, auto, const void* value) {
    factor = index == 1 ? *static_cast<const cl_uint*>(value) : factor;
    return CL_SUCCESS;
  };
  table.clEnqueueNDRangeKernel = [](auto...) {
    for (cl_uint i = 0; i < buffer.size(); ++i) {
      buffer[i] = buffer[i] * factor + i + static_cast<cl_uint>(fake::number("cl_wrong"));
    }
    return CL_SUCCESS;
  };
  table.clEnqueueReadBuffer = [](auto, auto, auto, auto, std::size_t bytes, void* out, auto, auto, auto) {
    std::memcpy(out, buffer.data(), bytes);
    return CL_SUCCESS;
  };
}

cl_int list_platforms(cl_uint /*room*/, cl_platform_id* platforms, cl_uint* count) {
  fill_table();
  fake::answer("icd");
  return list(platforms, count);
}

}  // namespace

extern "C" void* clGetExtensionFunctionAddress(const char* name) {
  if (std::strcmp(name, "clGetPlatformInfo") == 0) {
    return reinterpret_cast<void*>(platform_info);
  }
  return std::strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? reinterpret_cast<void*>(list_platforms) : nullptr;
}
