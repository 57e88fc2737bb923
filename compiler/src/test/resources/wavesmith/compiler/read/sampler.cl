// Uses a little of everything that the readers handle. Lane i stores what ReadersAgreeTest.expected(i) computes.
typedef struct { int id; short weights[3]; double scale; } Item;

constant Item items[2] = {{7, {1, 2, 3}, 0.5}, {9, {4, 5, 6}, 2.0}};
constant char letters[] = "wavesmith";

__attribute__((noinline)) static int weigh(Item item, int which) {
    return (int) (item.weights[which] * item.scale) + item.id;
}

static int classify(int x) {
    switch (x) {
    case 0: return 11;
    case 2: case 3: return 13 * x;
    case 6: return -1;
    default: return x / 3;
    }
}

__attribute__((reqd_work_group_size(8, 1, 1)))
kernel void sampler(global int *restrict out, float gain) {
    local int shared[8];
    int lane = __builtin_amdgcn_workitem_id_x();
    shared[lane] = letters[lane];
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");

    int powers[5] = {1};
    for (int i = 1; i <= lane % 5; i++) {
        powers[i] = powers[i - 1] * 3;
    }
    float4 mixed = ((float4)(1.0f, 2.0f, lane, 4.0f) * gain).zyxw;
    unsigned __int128 wide = ((unsigned __int128) lane << 70) + 5;
    int doubled;
    __asm__("v_lshlrev_b32 %0, 1, %1" : "=v"(doubled) : "v"(lane));

    int sum = shared[7 - lane] + weigh(items[lane & 1], lane % 3) + classify(lane) + powers[lane % 5];
    sum += (int) __builtin_amdgcn_ldexpf(mixed.x, 1) + (int) (wide >> 70) + doubled + __builtin_amdgcn_alignbit(1, 0, 30);
    __sync_fetch_and_add(out + lane, sum);
}
