// A libcudart, since the real one needs more of the driver than the fake libcuda has.
#include "settings.hpp"

extern "C" {

int cudaRuntimeGetVersion(int* version) {
  *version = fake::number("runtime", 13000);
  return 0;
}
int cudaGetDeviceCount(int* count) {
  *count = 1;
  return fake::answer("cudaGetDeviceCount");
}
}
