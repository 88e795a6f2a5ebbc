// The trial compile. It is C++03, so that every standard and every toolkit takes it, and it includes <functional>,
// where most bad pairs of compiler and toolkit break. Its argument is the device to run on.
#include <cstdio>
#include <cstdlib>
#include <functional>

__global__ void scramble(unsigned* values, unsigned factor) {
  values[threadIdx.x] = values[threadIdx.x] * factor + threadIdx.x;
}

static void step(const char* call, cudaError_t code) {
  if (code != cudaSuccess) {
    std::printf("trial: %s %d\n", call, static_cast<int>(code));
    std::exit(1);
  }
}

int main(int argc, char** argv) {
  const unsigned count = 64;
  const unsigned factor = 40503;
  unsigned values[count];
  for (unsigned i = 0; i < count; ++i) {
    values[i] = i * i + 1;
  }
  void* memory = NULL;
  step("cudaSetDevice", cudaSetDevice(argc > 1 ? std::atoi(argv[1]) : 0));
  step("cudaMalloc", cudaMalloc(&memory, sizeof values));
  step("cudaMemcpy", cudaMemcpy(memory, values, sizeof values, cudaMemcpyHostToDevice));
  scramble<<<1, count>>>(static_cast<unsigned*>(memory), factor);
  step("cudaLaunchKernel", cudaGetLastError());
  step("cudaMemcpy", cudaMemcpy(values, memory, sizeof values, cudaMemcpyDeviceToHost));
  unsigned wrong = 0;
  for (unsigned i = 0; i < count; ++i) {
    wrong += values[i] == (i * i + 1) * factor + i ? 0U : 1U;
  }
  std::printf("trial: wrong %u\n", wrong);
  return 0;
}
