#include "kernels.h"

extern "C" __global__ void scale(float factor, float* values) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] = sqrtf(factor * values[i]);
}
