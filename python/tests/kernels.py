"""The tests' kernels, in Triton's language."""

import triton
import triton.language as tl
from triton.language.extra import libdevice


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


@triton.jit
def library_functions(x, N: tl.constexpr):
    at = x + tl.arange(0, N)
    value = tl.load(at)
    tl.debug_barrier()
    tl.store(at, libdevice.tanh(value) + libdevice.erf(value) + libdevice.pow(value * value, 0.75) + tl.sin(value))


@triton.jit(noinline=True)
def square(value):
    return value * value


@triton.jit
def calling(x, N: tl.constexpr):
    at = x + tl.arange(0, N)
    value = tl.load(at) * square(tl.load(x + N))
    tl.debug_barrier()
    tl.store(at, value)


@triton.jit
def printing(x, N: tl.constexpr):
    tl.device_print("value", tl.load(x + tl.arange(0, N)))


@tl.core.extern
def own_twice(value, _semantic=None):
    signatures = {(tl.float32,): ("__own_twice", tl.float32)}
    return tl.core.extern_elementwise("", "", [value], signatures, is_pure=True, _semantic=_semantic)


@triton.jit
def own_library(x, N: tl.constexpr):
    at = x + tl.arange(0, N)
    value = tl.load(at)
    tl.debug_barrier()
    tl.store(at, own_twice(value))
