#include "kernels.h"

extern "C" __global__ void count(const float* values, int* bins) {
  __shared__ int own[BINS];
  if (threadIdx.x < BINS) own[threadIdx.x] = 0;
  __syncthreads();
  int bin = min(static_cast<int>(values[blockIdx.x * blockDim.x + threadIdx.x]), BINS - 1);
  atomicAdd(&own[bin], 1);
  __syncthreads();
  if (threadIdx.x < BINS) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}
