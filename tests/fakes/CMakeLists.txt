# Fake vendor libraries, for faults that cannot be produced. Each has a folder of its own, for LD_LIBRARY_PATH.
function(add_fake name file_name)
  add_library(fake_${name} MODULE ${name}.cpp)
  target_link_libraries(fake_${name} PRIVATE gpu_doctor_options)
  set_target_properties(fake_${name} PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME ${file_name}
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_dependencies(gpu-doctor-tests fake_${name})
endfunction()

add_fake(cuda libcuda.so.1)
add_fake(cudart libcudart.so.13)
add_fake(nvml libnvidia-ml.so.1)
find_path(OPENCL_INCLUDE_DIR CL/cl_icd.h)
if(OPENCL_INCLUDE_DIR)
  add_fake(icd libfake-opencl.so)
endif()
