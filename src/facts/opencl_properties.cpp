#include "facts/opencl_properties.hpp"

namespace gpu_doctor {
namespace {

using enum OpenclProperty::Kind;

constexpr OpenclNames k_device_type{"CL_DEVICE_TYPE_", "DEFAULT CPU GPU ACCELERATOR CUSTOM"};
constexpr OpenclNames k_affinity{"CL_DEVICE_AFFINITY_DOMAIN_",
                                 "NUMA L4_CACHE L3_CACHE L2_CACHE L1_CACHE NEXT_PARTITIONABLE"};
constexpr OpenclNames k_floating_point{"CL_FP_",
                                       "DENORM INF_NAN ROUND_TO_NEAREST ROUND_TO_ZERO ROUND_TO_INF FMA SOFT_FLOAT"};
// The standard defines the last bit for single precision only.
constexpr OpenclNames k_single_precision{
    "CL_FP_",
    "DENORM INF_NAN ROUND_TO_NEAREST ROUND_TO_ZERO ROUND_TO_INF FMA SOFT_FLOAT CORRECTLY_ROUNDED_DIVIDE_SQRT"};
constexpr OpenclNames k_svm{"CL_DEVICE_SVM_", "COARSE_GRAIN_BUFFER FINE_GRAIN_BUFFER FINE_GRAIN_SYSTEM ATOMICS"};
constexpr OpenclNames k_atomics{
    "CL_DEVICE_ATOMIC_",
    "ORDER_RELAXED ORDER_ACQ_REL ORDER_SEQ_CST SCOPE_WORK_ITEM SCOPE_WORK_GROUP SCOPE_DEVICE SCOPE_ALL_DEVICES"};
constexpr OpenclNames k_queue{"CL_QUEUE_", "OUT_OF_ORDER_EXEC_MODE_ENABLE PROFILING_ENABLE"};
constexpr OpenclNames k_enqueue{"CL_DEVICE_QUEUE_", "SUPPORTED REPLACEABLE_DEFAULT"};
constexpr OpenclNames k_command_buffer{
    "CL_COMMAND_BUFFER_CAPABILITY_", "KERNEL_PRINTF_KHR DEVICE_SIDE_ENQUEUE_KHR SIMULTANEOUS_USE_KHR OUT_OF_ORDER_KHR"};
constexpr OpenclNames k_execution{"CL_EXEC_", "KERNEL NATIVE_KERNEL"};
constexpr OpenclNames k_cache{"CL_", "NONE READ_ONLY_CACHE READ_WRITE_CACHE"};
constexpr OpenclNames k_local_memory{"CL_", "NONE LOCAL GLOBAL"};
constexpr OpenclNames k_partition{"CL_DEVICE_PARTITION_", "EQUALLY BY_COUNTS BY_AFFINITY_DOMAIN", 0x1086};

constexpr OpenclProperty k_platform[] = {
    {"CL_PLATFORM_NAME", 0x0902, text},
    {"CL_PLATFORM_VENDOR", 0x0903, text},
    {"CL_PLATFORM_VERSION", 0x0901, text},
    {"CL_PLATFORM_PROFILE", 0x0900, text},
    {"CL_PLATFORM_EXTENSIONS", 0x0904, text},
    {"CL_PLATFORM_EXTENSIONS_WITH_VERSION", 0x0907, named_versions, "3.0"},
    {"CL_PLATFORM_NUMERIC_VERSION", 0x0906, hex, "3.0"},
    {"CL_PLATFORM_ICD_SUFFIX_KHR", 0x0920, text, "cl_khr_icd"},
    {"CL_PLATFORM_HOST_TIMER_RESOLUTION", 0x0905, number, "2.1"},
};

constexpr OpenclProperty k_device[] = {
    {"CL_DEVICE_NAME", 0x102B, text},
    {"CL_DEVICE_VENDOR", 0x102C, text},
    {"CL_DEVICE_VENDOR_ID", 0x1001, hex},
    {"CL_DEVICE_VERSION", 0x102F, text},
    {"CL_DEVICE_NUMERIC_VERSION", 0x105E, hex, "3.0"},
    {"CL_DRIVER_VERSION", 0x102D, text},
    {"CL_DEVICE_OPENCL_C_VERSION", 0x103D, text, "1.1"},
    {"CL_DEVICE_OPENCL_C_ALL_VERSIONS", 0x1066, named_versions, "3.0"},
    {"CL_DEVICE_OPENCL_C_FEATURES", 0x106F, named_versions, "3.0"},
    {"CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED", 0x1072, text, "3.0"},
    {"CL_DEVICE_TYPE", 0x1000, flags, "", k_device_type},
    {"CL_DEVICE_PROFILE", 0x102E, text},
    {"CL_DEVICE_AVAILABLE", 0x1027, truth},
    {"CL_DEVICE_COMPILER_AVAILABLE", 0x1028, truth},
    {"CL_DEVICE_LINKER_AVAILABLE", 0x103E, truth, "1.2"},
    {"CL_DEVICE_MAX_COMPUTE_UNITS", 0x1002, number},
    {"CL_DEVICE_MAX_CLOCK_FREQUENCY", 0x100C, number},
    {"CL_DEVICE_PARTITION_MAX_SUB_DEVICES", 0x1043, number, "1.2"},
    {"CL_DEVICE_PARTITION_PROPERTIES", 0x1044, choices, "1.2", k_partition},
    {"CL_DEVICE_PARTITION_AFFINITY_DOMAIN", 0x1045, flags, "1.2", k_affinity},
    {"CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS", 0x1003, number},
    {"CL_DEVICE_MAX_WORK_ITEM_SIZES", 0x1005, sizes},
    {"CL_DEVICE_MAX_WORK_GROUP_SIZE", 0x1004, number},
    {"CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", 0x1067, number, "3.0"},
    {"CL_DEVICE_MAX_NUM_SUB_GROUPS", 0x105C, number, "2.1"},
    {"CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR", 0x1006, number},
    {"CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR", 0x1036, number, "1.1"},
    {"CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT", 0x1007, number},
    {"CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT", 0x1037, number, "1.1"},
    {"CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT", 0x1008, number},
    {"CL_DEVICE_NATIVE_VECTOR_WIDTH_INT", 0x1038, number, "1.1"},
    {"CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG", 0x1009, number},
    {"CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG", 0x1039, number, "1.1"},
    {"CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF", 0x1034, number, "1.1"},
    {"CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF", 0x103C, number, "1.1"},
    {"CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT", 0x100A, number},
    {"CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT", 0x103A, number, "1.1"},
    {"CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE", 0x100B, number},
    {"CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE", 0x103B, number, "1.1"},
    {"CL_DEVICE_HALF_FP_CONFIG", 0x1033, flags, "cl_khr_fp16", k_floating_point},
    {"CL_DEVICE_SINGLE_FP_CONFIG", 0x101B, flags, "", k_single_precision},
    {"CL_DEVICE_DOUBLE_FP_CONFIG", 0x1032, flags, "1.2", k_floating_point},
    {"CL_DEVICE_ADDRESS_BITS", 0x100D, number},
    {"CL_DEVICE_ENDIAN_LITTLE", 0x1026, truth},
    {"CL_DEVICE_GLOBAL_MEM_SIZE", 0x101F, bytes},
    {"CL_DEVICE_ERROR_CORRECTION_SUPPORT", 0x1024, truth},
    {"CL_DEVICE_MAX_MEM_ALLOC_SIZE", 0x1010, bytes},
    {"CL_DEVICE_HOST_UNIFIED_MEMORY", 0x1035, truth, "1.1"},
    {"CL_DEVICE_SVM_CAPABILITIES", 0x1053, flags, "2.0", k_svm},
    {"CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE", 0x101A, number},
    {"CL_DEVICE_MEM_BASE_ADDR_ALIGN", 0x1019, number},
    {"CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT", 0x1058, number, "2.0"},
    {"CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT", 0x1059, number, "2.0"},
    {"CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT", 0x105A, number, "2.0"},
    {"CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES", 0x1063, flags, "3.0", k_atomics},
    {"CL_DEVICE_ATOMIC_FENCE_CAPABILITIES", 0x1064, flags, "3.0", k_atomics},
    {"CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE", 0x104D, bytes, "2.0"},
    {"CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE", 0x1054, bytes, "2.0"},
    {"CL_DEVICE_GLOBAL_MEM_CACHE_TYPE", 0x101C, choices, "", k_cache},
    {"CL_DEVICE_GLOBAL_MEM_CACHE_SIZE", 0x101E, bytes},
    {"CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE", 0x101D, bytes},
    {"CL_DEVICE_IMAGE_SUPPORT", 0x1016, truth},
    {"CL_DEVICE_MAX_SAMPLERS", 0x1018, number},
    {"CL_DEVICE_IMAGE_MAX_BUFFER_SIZE", 0x1040, number, "1.2"},
    {"CL_DEVICE_IMAGE_MAX_ARRAY_SIZE", 0x1041, number, "1.2"},
    {"CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT", 0x104B, number, "2.0"},
    {"CL_DEVICE_IMAGE_PITCH_ALIGNMENT", 0x104A, number, "2.0"},
    {"CL_DEVICE_IMAGE2D_MAX_HEIGHT", 0x1012, number},
    {"CL_DEVICE_IMAGE2D_MAX_WIDTH", 0x1011, number},
    {"CL_DEVICE_IMAGE3D_MAX_HEIGHT", 0x1014, number},
    {"CL_DEVICE_IMAGE3D_MAX_WIDTH", 0x1013, number},
    {"CL_DEVICE_IMAGE3D_MAX_DEPTH", 0x1015, number},
    {"CL_DEVICE_MAX_READ_IMAGE_ARGS", 0x100E, number},
    {"CL_DEVICE_MAX_WRITE_IMAGE_ARGS", 0x100F, number},
    {"CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS", 0x104C, number, "2.0"},
    {"CL_DEVICE_PIPE_SUPPORT", 0x1071, truth, "3.0"},
    {"CL_DEVICE_MAX_PIPE_ARGS", 0x1055, number, "2.0"},
    {"CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS", 0x1056, number, "2.0"},
    {"CL_DEVICE_PIPE_MAX_PACKET_SIZE", 0x1057, bytes, "2.0"},
    {"CL_DEVICE_LOCAL_MEM_TYPE", 0x1022, choices, "", k_local_memory},
    {"CL_DEVICE_LOCAL_MEM_SIZE", 0x1023, bytes},
    {"CL_DEVICE_MAX_CONSTANT_ARGS", 0x1021, number},
    {"CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", 0x1020, bytes},
    {"CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT", 0x1069, truth, "3.0"},
    {"CL_DEVICE_MAX_PARAMETER_SIZE", 0x1017, bytes},
    {"CL_DEVICE_QUEUE_ON_HOST_PROPERTIES", 0x102A, flags, "", k_queue},
    {"CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES", 0x1070, flags, "3.0", k_enqueue},
    {"CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES", 0x104E, flags, "2.0", k_queue},
    {"CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE", 0x104F, bytes, "2.0"},
    {"CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE", 0x1050, bytes, "2.0"},
    {"CL_DEVICE_MAX_ON_DEVICE_QUEUES", 0x1051, number, "2.0"},
    {"CL_DEVICE_MAX_ON_DEVICE_EVENTS", 0x1052, number, "2.0"},
    {"CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR", 0x12A9, flags, "cl_khr_command_buffer", k_command_buffer},
    {"CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR", 0x12AA, flags, "cl_khr_command_buffer", k_queue},
    {"CL_DEVICE_PREFERRED_INTEROP_USER_SYNC", 0x1048, truth, "1.2"},
    {"CL_DEVICE_PROFILING_TIMER_RESOLUTION", 0x1025, number},
    {"CL_DEVICE_EXECUTION_CAPABILITIES", 0x1029, flags, "", k_execution},
    {"CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT", 0x1065, truth, "3.0"},
    {"CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT", 0x1068, truth, "3.0"},
    {"CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS", 0x105D, truth, "2.1"},
    {"CL_DEVICE_IL_VERSION", 0x105B, text, "2.1"},
    {"CL_DEVICE_ILS_WITH_VERSION", 0x1061, named_versions, "3.0"},
    {"CL_DEVICE_SPIR_VERSIONS", 0x40E0, text, "cl_khr_spir"},
    {"CL_DEVICE_PRINTF_BUFFER_SIZE", 0x1049, bytes, "1.2"},
    {"CL_DEVICE_BUILT_IN_KERNELS", 0x103F, text, "1.2"},
    {"CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION", 0x1062, named_versions, "3.0"},
    {"CL_DEVICE_EXTENSIONS", 0x1030, text},
    {"CL_DEVICE_EXTENSIONS_WITH_VERSION", 0x1060, named_versions, "3.0"},
    {"CL_DEVICE_UUID_KHR", 0x106A, uuid, "cl_khr_device_uuid"},
    {"CL_DEVICE_PCI_BUS_INFO_KHR", 0x410F, pci_address, "cl_khr_pci_bus_info"},
    {"CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV", 0x4000, number, "cl_nv_device_attribute_query"},
    {"CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV", 0x4001, number, "cl_nv_device_attribute_query"},
    {"CL_DEVICE_REGISTERS_PER_BLOCK_NV", 0x4002, number, "cl_nv_device_attribute_query"},
    {"CL_DEVICE_WARP_SIZE_NV", 0x4003, number, "cl_nv_device_attribute_query"},
    {"CL_DEVICE_GPU_OVERLAP_NV", 0x4004, truth, "cl_nv_device_attribute_query"},
    {"CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV", 0x4005, truth, "cl_nv_device_attribute_query"},
    {"CL_DEVICE_INTEGRATED_MEMORY_NV", 0x4006, truth, "cl_nv_device_attribute_query"},
    {"CL_DEVICE_BOARD_NAME_AMD", 0x4038, text, "cl_amd_device_attribute_query"},
    {"CL_DEVICE_WAVEFRONT_WIDTH_AMD", 0x4043, number, "cl_amd_device_attribute_query"},
    {"CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD", 0x4040, number, "cl_amd_device_attribute_query"},
};

}  // namespace

std::span<const OpenclProperty> opencl_platform_properties() {
  return k_platform;
}

std::span<const OpenclProperty> opencl_device_properties() {
  return k_device;
}

}  // namespace gpu_doctor
