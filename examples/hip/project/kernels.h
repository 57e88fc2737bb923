#pragma once

#include <hip/hip_runtime.h>

constexpr int BINS = 4;
constexpr int THREADS = 64;

// Multiplies each value by a factor, and takes the square root.
extern "C" __global__ void scale(float factor, float* values);

// Counts the values by their whole part; the last bin also takes all larger ones.
extern "C" __global__ void count(const float* values, int* bins);
