// Adds up the areas of some shapes: templates, virtual calls, shared memory and shuffles in HIP C++.
#include <hip/hip_runtime.h>

struct Shape {
  __device__ virtual int area() const { return 0; }
};

struct Square : Shape {
  int side;
  __device__ explicit Square(int side) : side(side) {}
  __device__ int area() const override { return side * side; }
};

struct Triangle : Shape {
  int base, height;
  __device__ Triangle(int base, int height) : base(base), height(height) {}
  __device__ int area() const override { return base * height / 2; }
};

// Kept out of line so that the call stays virtual, and lanes of one wave go to different functions.
__device__ __noinline__ int areaOf(const Shape& shape) { return shape.area(); }

template <typename T>
__device__ T waveSum(T value) {
  for (int distance = warpSize / 2; distance > 0; distance /= 2) value += __shfl_xor(value, distance);
  return value;
}

template <typename T, int Threads>
__device__ T blockSum(T value) {
  __shared__ T partial[Threads / 32];
  T sum = waveSum(value);
  if (threadIdx.x % warpSize == 0) partial[threadIdx.x / warpSize] = sum;
  __syncthreads();
  T total = 0;
  for (int wave = 0; wave < Threads / warpSize; wave++) total += partial[wave];
  return total;
}

// Work item i has a square of side i if i is even, and otherwise a triangle of base i and the given height.
extern "C" __global__ void __launch_bounds__(128) totalArea(int height, int* total) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  Square square(i);
  Triangle triangle(i, height);
  int sum = blockSum<int, 128>(areaOf(i % 2 == 0 ? static_cast<const Shape&>(square) : triangle));
  if (threadIdx.x == 0) atomicAdd(total, sum);
}
