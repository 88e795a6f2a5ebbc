#pragma once

#include <array>

#include "gpuapi/function.hpp"

namespace gpu_doctor {

struct NvmlPciInfo {
  std::array<char, 16> legacy_address;
  unsigned domain;
  unsigned bus;
  unsigned device;
  unsigned device_id;
  unsigned subsystem_id;
  std::array<char, 32> address;
};

struct NvmlMemory {
  unsigned long long total;
  unsigned long long free;
  unsigned long long used;
};

struct NvmlApi {
  using Number = Function<int(void*, unsigned*)>;

  Library library;
  Function<int()> nvmlInit{library, "nvmlInit_v2"};
  Function<int(char*, unsigned)> nvmlSystemGetDriverVersion{library, "nvmlSystemGetDriverVersion"};
  Function<int(unsigned*)> nvmlDeviceGetCount{library, "nvmlDeviceGetCount_v2"};
  Function<int(unsigned, void**)> nvmlDeviceGetHandleByIndex{library, "nvmlDeviceGetHandleByIndex_v2"};
  Function<int(void*, char*, unsigned)> nvmlDeviceGetName{library, "nvmlDeviceGetName"};
  Function<int(void*, char*, unsigned)> nvmlDeviceGetUUID{library, "nvmlDeviceGetUUID"};
  Function<int(void*, NvmlPciInfo*)> nvmlDeviceGetPciInfo{library, "nvmlDeviceGetPciInfo_v3",
                                                          "nvmlDeviceGetPciInfo_v2"};
  Function<int(void*, int*, int*)> nvmlDeviceGetCudaComputeCapability{library, "nvmlDeviceGetCudaComputeCapability"};
  Function<int(void*, NvmlMemory*)> nvmlDeviceGetMemoryInfo{library, "nvmlDeviceGetMemoryInfo"};
  Number nvmlDeviceGetComputeMode{library, "nvmlDeviceGetComputeMode"};
  Function<int(void*, unsigned*, void*)> nvmlDeviceGetComputeRunningProcesses{
      library, "nvmlDeviceGetComputeRunningProcesses_v3", "nvmlDeviceGetComputeRunningProcesses"};
  Function<int(void*, unsigned*, unsigned*)> nvmlDeviceGetMigMode{library, "nvmlDeviceGetMigMode"};
  Number nvmlDeviceGetMaxMigDeviceCount{library, "nvmlDeviceGetMaxMigDeviceCount"};
  Function<int(void*, unsigned, void**)> nvmlDeviceGetMigDeviceHandleByIndex{library,
                                                                             "nvmlDeviceGetMigDeviceHandleByIndex"};
  Function<int(void*, unsigned*, unsigned*)> nvmlDeviceGetEccMode{library, "nvmlDeviceGetEccMode"};
  Function<int(void*, int, int, unsigned long long*)> nvmlDeviceGetTotalEccErrors{library,
                                                                                  "nvmlDeviceGetTotalEccErrors"};
  Function<int(void*, unsigned*, unsigned*, unsigned*, unsigned*)> nvmlDeviceGetRemappedRows{
      library, "nvmlDeviceGetRemappedRows"};
  Number nvmlDeviceGetRetiredPagesPendingStatus{library, "nvmlDeviceGetRetiredPagesPendingStatus"};
  Function<int(void*, int, unsigned*)> nvmlDeviceGetTemperature{library, "nvmlDeviceGetTemperature"};
  Number nvmlDeviceGetPowerUsage{library, "nvmlDeviceGetPowerUsage"};
  Number nvmlDeviceGetEnforcedPowerLimit{library, "nvmlDeviceGetEnforcedPowerLimit"};
  Function<int(void*, unsigned long long*)> nvmlDeviceGetCurrentClocksEventReasons{
      library, "nvmlDeviceGetCurrentClocksEventReasons", "nvmlDeviceGetCurrentClocksThrottleReasons"};
  Number nvmlDeviceGetCurrPcieLinkGeneration{library, "nvmlDeviceGetCurrPcieLinkGeneration"};
  Number nvmlDeviceGetMaxPcieLinkGeneration{library, "nvmlDeviceGetMaxPcieLinkGeneration"};
  Number nvmlDeviceGetCurrPcieLinkWidth{library, "nvmlDeviceGetCurrPcieLinkWidth"};
  Number nvmlDeviceGetMaxPcieLinkWidth{library, "nvmlDeviceGetMaxPcieLinkWidth"};
};

}  // namespace gpu_doctor
