"""Large matrix products, in Triton's language."""

import triton
import triton.language as tl


@triton.jit
def tile(M, N, BLOCK_SIZE_M: tl.constexpr, BLOCK_SIZE_N: tl.constexpr, GROUP_SIZE_M: tl.constexpr):
    """This workgroup's rows and columns. Neighbouring workgroups share columns, for the cache's sake."""
    group = GROUP_SIZE_M * tl.cdiv(N, BLOCK_SIZE_N)
    first, place = tl.program_id(0) // group * GROUP_SIZE_M, tl.program_id(0) % group
    height = min(tl.cdiv(M, BLOCK_SIZE_M) - first, GROUP_SIZE_M)
    return (
        (first + place % height) * BLOCK_SIZE_M + tl.arange(0, BLOCK_SIZE_M),
        place // height * BLOCK_SIZE_N + tl.arange(0, BLOCK_SIZE_N),
    )


@triton.jit
def gemm(
    a_ptr,
    b_ptr,
    c_ptr,
    M,
    N,
    K,
    stride_am,
    stride_bn,
    stride_cm,
    BLOCK_SIZE_M: tl.constexpr,
    BLOCK_SIZE_N: tl.constexpr,
    BLOCK_SIZE_K: tl.constexpr,
    GROUP_SIZE_M: tl.constexpr,
):
    rows, columns = tile(M, N, BLOCK_SIZE_M, BLOCK_SIZE_N, GROUP_SIZE_M)
    inner = tl.arange(0, BLOCK_SIZE_K)
    left = a_ptr + (rows[:, None] % M * stride_am + inner[None, :])
    right = b_ptr + (columns[None, :] % N * stride_bn + inner[:, None])
    total = tl.zeros((BLOCK_SIZE_M, BLOCK_SIZE_N), tl.float32)
    for _ in range(tl.cdiv(K, BLOCK_SIZE_K)):
        total = tl.dot(tl.load(left), tl.load(right), total)
        left += BLOCK_SIZE_K
        right += BLOCK_SIZE_K
    tl.store(
        c_ptr + (rows[:, None] * stride_cm + columns[None, :]), total, mask=(rows[:, None] < M) & (columns[None, :] < N)
    )


@triton.jit
def microscaled_gemm(
    a_ptr,
    b_ptr,
    c_ptr,
    a_scales,
    b_scales,
    M,
    N,
    K,
    stride_am,
    stride_bn,
    stride_cm,
    stride_scales,
    FORMAT: tl.constexpr,
    PER_SCALE: tl.constexpr,
    BLOCK_SIZE_M: tl.constexpr,
    BLOCK_SIZE_N: tl.constexpr,
    BLOCK_SIZE_K: tl.constexpr,
    GROUP_SIZE_M: tl.constexpr,
):
    """K, BLOCK_SIZE_K and PER_SCALE count bytes."""
    rows, columns = tile(M, N, BLOCK_SIZE_M, BLOCK_SIZE_N, GROUP_SIZE_M)
    inner, groups = tl.arange(0, BLOCK_SIZE_K), tl.arange(0, BLOCK_SIZE_K // PER_SCALE)
    left = a_ptr + (rows[:, None] % M * stride_am + inner[None, :])
    right = b_ptr + (columns[None, :] % N * stride_bn + inner[:, None])
    left_scales = a_scales + (rows[:, None] % M * stride_scales + groups[None, :])
    right_scales = b_scales + (columns[:, None] % N * stride_scales + groups[None, :])
    total = tl.zeros((BLOCK_SIZE_M, BLOCK_SIZE_N), tl.float32)
    for _ in range(tl.cdiv(K, BLOCK_SIZE_K)):
        total = tl.dot_scaled(
            tl.load(left), tl.load(left_scales), FORMAT, tl.load(right), tl.load(right_scales), FORMAT, total
        )
        left += BLOCK_SIZE_K
        right += BLOCK_SIZE_K
        left_scales += BLOCK_SIZE_K // PER_SCALE
        right_scales += BLOCK_SIZE_K // PER_SCALE
    tl.store(
        c_ptr + (rows[:, None] * stride_cm + columns[None, :]), total, mask=(rows[:, None] < M) & (columns[None, :] < N)
    )
