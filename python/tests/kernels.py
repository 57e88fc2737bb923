"""The tests' kernels, in Triton's language."""

import triton
import triton.language as tl


@triton.jit
def multiply_add(x, N: tl.constexpr):
    at = x + tl.arange(0, N)
    value = tl.load(at)
    tl.debug_barrier()  # Several warps may hold the same element.
    tl.store(at, value * value - 1.0)


@triton.jit
def unknown_instruction(x, N: tl.constexpr):
    at = x + tl.arange(0, N)
    tl.store(at, tl.inline_asm_elementwise("v_frobnicate $0, $1", "=v,v", [tl.load(at)], tl.float32, True, 1))
