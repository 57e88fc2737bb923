// The source of typical.ll and unoptimized.ll, which are compiled but never run. To make them again:
//
//   emit="clang-22 -x hip --cuda-device-only --offload-arch=gfx1100 -nogpulib -nogpuinc -fuse-cuid=none -fno-ident -O3 -S -emit-llvm"
//   any_target='s/ "target-cpu"="[^"]*"|,.wavefrontsize32//g'
//   $emit -gline-tables-only -fdebug-compilation-dir=. -fno-unroll-loops typical.hip -o - | sed -E "$any_target" > typical.ll
//   $emit -Xclang -disable-llvm-passes typical.hip -o - | sed -E "$any_target" > unoptimized.ll
#define DEVICE __attribute__((device))
#define KERNEL extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 256))) void

typedef float Pixel __attribute__((ext_vector_type(4)));

struct Index {
  int x, y;
};

struct Moments {
  float sum, squares;
  DEVICE void add(float value) {
    sum += value;
    squares += value * value;
  }
};

template <typename T> static DEVICE T clamp(const T &value, T low, T high) {
  return value < low ? low : value > high ? high : value;
}

static DEVICE Index place() {
  return {int(__builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x() + __builtin_amdgcn_workitem_id_x()),
          int(__builtin_amdgcn_workgroup_id_y())};
}

static DEVICE void barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

static DEVICE float weigh(const Pixel *__restrict__ in, Pixel *__restrict__ total, Pixel centre, float sharpness) {
  Pixel step = *in - centre;
  float weight = __builtin_amdgcn_exp2f(-sharpness * (step.x * step.x + step.y * step.y + step.z * step.z));
  *total += *in * weight;
  return weight;
}

KERNEL smooth(const Pixel *in, Pixel *out, Index size, int radius, float sharpness, int keepsEdges) {
  Index at = place();
  if (at.x >= size.x || at.y >= size.y)
    return;
  Pixel centre = in[at.y * size.x + at.x], total = 0;
  float weights = 0;
  for (int i = -radius; i <= radius; i++) {
    const Pixel *other = in + at.y * size.x + clamp(at.x + i, 0, size.x - 1);
    if (keepsEdges) {
      weights += weigh(other, &total, centre, sharpness);
    } else {
      total += *other;
      weights += 1;
    }
  }
  out[at.y * size.x + at.x] = weights > 1e-6f ? total / weights : centre;
}

KERNEL multiply(const signed char *__restrict__ a, const _Float16 *__restrict__ b, float *__restrict__ c, int depth, int stride) {
  __attribute__((shared)) float tile[256 + 4];
  Index at = place();
  unsigned lane = __builtin_amdgcn_workitem_id_x();
  float sums[4] = {};
  for (int k = 0; k < depth; k += 2) {
    tile[lane] = b[k * stride + at.x];
    barrier();
#pragma unroll
    for (int row = 0; row < 4; row++) {
      const signed char *pair = a + long(at.y * 4 + row) * depth + k;
      sums[row] += tile[lane + row] * (pair[0] & 15) + tile[lane + row + 1] * (pair[1] >> 4);
    }
    barrier();
  }
  for (int row = 0; row < 4; row++)
    c[(at.y * 4 + row) * stride + at.x] = sums[row];
}

KERNEL normalize(float *values, const float *gains, int *counts, int length) {
  Index at = place();
  float *row = values + long(at.y) * length;
  Moments moments = {};
  for (int i = at.x; i < length; i += 256)
    moments.add(row[i]);
  float scale = __builtin_amdgcn_rsqf(moments.squares / length - moments.sum * moments.sum);
  for (int i = 0; i < length; i++) {
    row[i] *= scale * gains[i];
    counts[at.x] += row[i] > 1;
  }
}

struct Block {
  _Float16 scale, least;
  unsigned char nibbles[60];
};

static DEVICE Moments measure(const float *window, int count) {
  if (count < 2)
    return {window[0], 0};
  Moments moments = {};
  for (int i = 0; i < 8; i++)
    moments.add(window[i]);
  return moments;
}

static DEVICE void blend(float *__restrict__ to, const float *__restrict__ from, float share) {
  to[0] += share * from[0];
  to[2] += share * from[2];
}

KERNEL unpack(const Block *__restrict__ blocks, const float *__restrict__ weights, _Float16 *out, Moments *summary, int count) {
  static constexpr int shifts[4] = {0, 4, 2, 6};
  Index at = place();
  float window[8] = {};
  for (int i = 0; i < 200; i++)
    window[0] += weights[at.x + i * 2048] * weights[at.y];
  const Block &block = blocks[at.x / 3];
  for (int i = 0; i < 4; i++) {
    window[(at.x + i) & 7] += block.nibbles[i] >> shifts[i] & 3;
    out[4 * at.x + i] = block.scale * _Float16(window[i]) + block.least;
  }
  Moments copy = measure(window, count);
  summary[at.x] = copy;
  blend(&summary[at.y].sum, &summary[count].squares, copy.sum);
}
