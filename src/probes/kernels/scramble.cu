// The test kernel for NVRTC. scramble.ptx and scramble.cl compute the same.
extern "C" __global__ void scramble(unsigned* values, unsigned factor) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  values[index] = values[index] * factor + index;
}
