__kernel void scramble(__global uint* values, uint factor) {
  const uint index = (uint)get_global_id(0);
  values[index] = values[index] * factor + index;
}
