// Inline assembly as libraries write it. Each kernel stores what a statement gives beside what plain C gives.
typedef unsigned u32;
typedef unsigned long u64;
typedef u32 u32x2 __attribute__((ext_vector_type(2)));
typedef u32 u32x4 __attribute__((ext_vector_type(4)));
typedef float f32x4 __attribute__((ext_vector_type(4)));
typedef _Float16 f16x2 __attribute__((ext_vector_type(2)));

#define DEVICE static inline __attribute__((device))
#define SHARED __attribute__((shared))
#define BITS(type, value) __builtin_bit_cast(type, value)
#define IDIOM(name) \
    DEVICE u32x2 name##_of(const u32 *in, u32 id, u32 a, u32 b, u32 three); \
    extern "C" __attribute__((global)) void name(u32x2 *out, const u32 *in, u32 three) { \
        u32 id = __builtin_amdgcn_workitem_id_x(); \
        out[id] = name##_of(in, id, in[id], in[id + 128], three); \
    } \
    DEVICE u32x2 name##_of(const u32 *in, u32 id, u32 a, u32 b, u32 three)

#ifdef __GFX9__
#define WAVE 64
#define ADD "v_add_u32"
#define NO_OFFSET "0"
#define MOVE_MASK "s_mov_b64"
#define EXEC "exec"
#define BUFFER_FORMAT 0x20000
typedef u64 mask;
#else
#define WAVE 32
#define ADD "v_add_nc_u32"
#define NO_OFFSET "null"
#define MOVE_MASK "s_mov_b32"
#define EXEC "exec_lo"
#define BUFFER_FORMAT 0x31014000
typedef u32 mask;
#endif

DEVICE u32x4 descriptor(const u32 *base, u32 bytes) {
    return {(u32)(u64)base, (u32)((u64)base >> 32), bytes, BUFFER_FORMAT};
}

IDIOM(rotate_and_permute) {
    u32 rotated, mixed;
    asm("V_ALIGNBIT_B32 %0, %1, %1, %2;" : "=v"(rotated) : "v"(a), "I"(7));
    asm("V_PERM_B32 %0, %1, %2, %3;" : "=v"(mixed) : "v"(rotated), "v"(b), "v"(0x07060100));
    return {mixed, (__builtin_rotateright32(a, 7) & 0xffff0000) | (b & 0xffff)};
}

IDIOM(carry_chain) {
    u32 low = a, high = id;
#ifdef __GFX9__
    asm("v_add_co_u32 %0, vcc, %0, %2\n v_addc_co_u32 %1, vcc, 0, %1, vcc" : "+v"(low), "+v"(high) : "v"(b) : "vcc");
#else
    mask carry;
    asm("v_add_co_u32 %0, %2, %0, %3\n v_add_co_ci_u32 %1, %2, 0, %1, %2" : "+v"(low), "+v"(high), "=&s"(carry) : "v"(b));
#endif
    return {low ^ high, (a + b) ^ (id + (a + b < a))};
}

IDIOM(optimization_barriers) {
    u32 x = a * three, y = three;
    u64 wide = (u64)a << 32 | b;
    asm volatile("" : "+r"(x));
    asm volatile("" : "+r"(y), "+r"(wide) : : "memory");
    asm volatile("" : "+r,m"(x) : : "memory");
    asm volatile("" : : "g"(x), "X"(y), "m"(in[id]));
    asm volatile("" : "+m"(y));
    return {x + y + (u32)(wide >> 32), a * 4 + 3};
}

IDIOM(row_sum) {
    u32 sum = a;
    asm volatile(".irp n, 1, 2, 4, 8\n" ADD "_dpp %0, %0, %0 row_ror:\\n row_mask:0xf bank_mask:0xf\n.endr" : "+v"(sum));
    u32 expected = 0;
    for (u32 i = 0; i < 16; i++) expected += in[(id & ~15) + i];
    return {sum, expected};
}

IDIOM(lane_of_the_wave_number) {
    u32 value;
    asm volatile("v_readlane_b32 %0, %1, %2" : "=s"(value) : "v"(a), "s"(id / WAVE));
    return {value, in[id / WAVE * WAVE + id / WAVE]};
}

IDIOM(scalar_load_for_each_wave) {
    u32 value;
    asm volatile("s_load_dword %0, %1, %2" : "=s"(value) : "s"(in + id / WAVE), "n"(8) : "memory");
    return {value, in[id / WAVE + 2]};
}

IDIOM(buffer_load_with_a_descriptor_for_each_row) {
    u32 value;
    asm volatile("buffer_load_dword %0, %1, %2, " NO_OFFSET " offen offset:%3"
                 : "=v"(value) : "v"(id % 16 * 4), "s"(descriptor(in + id / 16, 40)), "n"(4) : "memory");
    return {value, id % 16 < 9 ? in[id / 16 + id % 16 + 1] : 0};
}

IDIOM(buffer_load_under_a_flag) {
    u32 value = 77;
    mask saved = __builtin_amdgcn_read_exec();
    asm volatile("v_cmpx_le_u32 "
#ifdef __GFX9__
                 "exec, "
#endif
                 "1, %[flag]\n buffer_load_dword %[value], %[offset], %[buffer], " NO_OFFSET " offen\n"
                 MOVE_MASK " " EXEC ", %[saved]"
                 : [value] "+v"(value)
                 : [offset] "v"(id * 4), [buffer] "s"(descriptor(in + id / WAVE, 1000)), [flag] "v"(a & 1), [saved] "s"(saved)
                 : "memory");
    return {value, a & 1 ? in[id / WAVE + id] : 77};
}

IDIOM(lds_by_hand) {
    static SHARED u32 tile[256];
    u32 address = (u32)(u64)(__attribute__((address_space(3))) u32 *)&tile[id ^ 1];
    u32x2 pair;
    tile[id] = a;
    asm volatile("ds_write_b32 %0, %1 offset:%c2" : : "v"(address), "v"(b), "i"(512) : "memory");
    asm volatile("ds_read2st64_b32 %0, %1 offset1:2" : "=v"(pair) : "v"(address) : "memory");
    return {pair.x - pair.y, in[id ^ 1] - b};
}

IDIOM(packed_halves) {
    f16x2 x = {(_Float16)(a & 63), (_Float16)(b & 63)}, y;
    _Float16 narrow;
    float dot = 1;
    asm("v_pk_mul_f16 %0, %1, %2 op_sel_hi:[1,0]" : "=v"(y) : "v"(x), "A"((_Float16)2));
    asm("v_dot2_f32_f16 %0, %1, %2, %0" : "+v"(dot) : "v"(x), "v"(y));
    asm("v_cvt_f16_f32 %0, %1" : "=v"(narrow) : "v"((float)id));
    return {(u32)(dot + narrow), 1 + 2 * ((a & 63) * (a & 63) + (b & 63) * (b & 63)) + id};
}

IDIOM(dot_of_small_bytes) {
    u32 x = a & 0x7f7f7f7f, y = b & 0x7f7f7f7f, sum = three, expected = 3;
    asm("v_dot4_i32_i8 %0, %1, %2, %0" : "+v"(sum) : "v"(x), "v"(y));
    for (u32 i = 0; i < 32; i += 8) expected += (x >> i & 255) * (y >> i & 255);
    return {sum, expected};
}

IDIOM(register_variables) {
    register u32 x asm("v40") = a;
    register u32 y asm("s20") = three;
    asm volatile(ADD " v40, s20, v40" : "+v"(x) : "s"(y));
    return {x, a + 3};
}

IDIOM(macro_and_loop) {
    u32 x = a, count = three;
    asm volatile(".macro triple r\n v_lshl_add_u32 \\r, \\r, 1, \\r\n.endm");
    asm volatile("again%=: triple %0\n s_sub_u32 %1, %1, 1\n s_cmp_lg_u32 %1, 0\n s_cbranch_scc1 again%="
                 : "+v"(x), "+s"(count) : : "scc");
    return {x, a * 27};
}

IDIOM(leave_a_divergent_loop) {
    u32 rounds = 0, twice = 0;
    for (u32 i = 0; i < (a & 7); i++, rounds++) {
        asm goto("v_lshlrev_b32 %0, 1, %3\n s_cmp_eq_u32 %1, %2\n s_cbranch_scc1 %l[out]"
                 : "=v"(twice) : "s"(i), "s"(three), "v"(b) : "scc" : out);
    }
    return {rounds, a & 7};
out:
    return {rounds + twice, 3 + 2 * b};
}

#if defined __gfx90a__ || defined __gfx942__
IDIOM(accumulators) {
    f32x4 sums = {1, 1, 1, 1};
    u32 kept;
    asm volatile("v_accvgpr_write_b32 a7, %1\n v_accvgpr_read_b32 %0, a7" : "=v"(kept) : "v"(a) : "a7");
    asm volatile("v_mfma_f32_16x16x4f32 %0, %1, %2, %0" : "+a"(sums) : "v"(2.0f), "a"((float)three));
    return {kept + (u32)sums.w, a + 25};
}
#endif

#if defined __GFX11__ || defined __GFX12__
IDIOM(register_halves) {
    register unsigned short low asm("v30") = a;
    u32 both = b;
    asm("v_mov_b16 %0.h, v30.l\n v_swap_b16 %0.l, %0.h" : "+v"(both) : "v"(low));
    return {both, b << 16 | (a & 0xffff)};
}
#endif
