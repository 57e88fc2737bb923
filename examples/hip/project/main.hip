#include <cstdio>

#include "kernels.h"

int main() {
  float* values;
  int* bins;
  if (hipMallocManaged(&values, THREADS * sizeof(float)) != hipSuccess ||
      hipMallocManaged(&bins, BINS * sizeof(int)) != hipSuccess) {
    std::fputs("There is no GPU; 'wavesmith run histogram.json' runs the kernels on the emulator.\n", stderr);
    return 1;
  }
  for (int i = 0; i < THREADS; i++) values[i] = i;
  for (int bin = 0; bin < BINS; bin++) bins[bin] = 0;
  scale<<<1, THREADS>>>(0.25f, values);
  count<<<1, THREADS>>>(values, bins);
  if (hipDeviceSynchronize() != hipSuccess) return 1;
  for (int bin = 0; bin < BINS; bin++) std::printf("%d: %d\n", bin, bins[bin]);
}
