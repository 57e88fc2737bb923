// Device printf and assert in HIP C++.
#include <hip/hip_runtime.h>

#include <cassert>

extern "C" __global__ void greet(int limit) {
  int item = threadIdx.x;
  printf("%s from item %d, at %.2f\n", "hello", item, item / 4.0);
  assert(item < limit);
}
