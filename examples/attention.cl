// Attention with a running softmax, one query to a work item. It asks for more
// registers than workgroups of 1024 leave, so that there is something to explain.
#define DEPTH 56
#define TILE 8
#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < count; i++)

__attribute__((reqd_work_group_size(1024, 1, 1)))
kernel void attention(global const float *queries, global const float *keys,
                      global const float *values, global float *out, int length) {
  local float key[TILE][DEPTH], value[TILE][DEPTH];
  int item = __builtin_amdgcn_workitem_id_x();
  int row = (__builtin_amdgcn_workgroup_id_x() * 1024 + item) * DEPTH;
  float query[DEPTH], sum[DEPTH] = {0}, largest = -INFINITY, total = 0;
  EACH(d, DEPTH) query[d] = queries[row + d];

  for (int start = 0; start < length; start += TILE) {
    __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "workgroup");
    __builtin_amdgcn_s_barrier();
    if (item < TILE * DEPTH) {
      key[item / DEPTH][item % DEPTH] = keys[start * DEPTH + item];
      value[item / DEPTH][item % DEPTH] = values[start * DEPTH + item];
    }
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");

    float score[TILE] = {0}, before = largest;
    EACH(k, TILE) {
      EACH(d, DEPTH) score[k] += query[d] * key[k][d];
      largest = __builtin_fmaxf(largest, score[k]);
    }
    float scale = __builtin_amdgcn_exp2f(before - largest);
    total *= scale;
    EACH(d, DEPTH) sum[d] *= scale;
    EACH(k, TILE) {
      float weight = __builtin_amdgcn_exp2f(score[k] - largest);
      total += weight;
      EACH(d, DEPTH) sum[d] += weight * value[k][d];
    }
  }
  EACH(d, DEPTH) out[row + d] = sum[d] / total;
}
