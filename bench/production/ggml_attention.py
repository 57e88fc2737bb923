"""llama.cpp's flash attention and linear attention, launched as ggml's host code does it."""

from bench.agreement import TOLERANCES
from bench.launches import Json
from bench.objects import wave_size
from bench.production.arguments import Argument, longs, noise, zeros
from bench.production.clang_kernels import FULL, Kernel
from bench.production.ggml_common import ALL_LDS, divisor, quantized, size, source


def summed_in_halves(count: int, peak: float) -> Json:
    """An f32 result that has only the precision of f16, and values up to about `peak`.

    The error allowed is in proportion to a buffer's largest value, so one more element, never written, widens it.
    """
    return {"type": "f32", "buffer": {"fill": peak * TOLERANCES["f16"] / TOLERANCES["f32"], "shape": count + 1}}


def attention_args(
    depth: int, queries: int, heads: int, keys: int, cache: str = "F16", peak: float = 0.15
) -> list[Argument]:
    """Heads that share one head of keys and values, with a mask."""
    row, count, scale = size(cache, depth), depth * queries * heads, depth**-0.5 / (1 if cache == "F16" else 16)
    strides: list[Argument] = [row, row * keys, *longs(row * keys)]
    args: list[Argument] = [noise("f32", count), quantized(cache, keys * depth), quantized(cache, keys * depth)]
    args += [noise("f16", 64 * keys)]
    args += [None, None, summed_in_halves(count, peak), zeros("f32", 4096), scale, 0.0, 1.0, 1.0, 1, 0.0]
    args += [depth, divisor(queries), heads, 1, 4 * depth, 4 * depth * queries, 4 * count, depth, keys, 1, 1]
    args += [*strides, *strides, 64, 1, 1, 2 * keys, 128 * keys, *longs(128 * keys)]
    return args


def attention_vec(target: str, depth: int, cache: str, peak: float) -> Kernel:
    return Kernel(
        f"attention-vec-{cache}-{depth}",
        source(target, "fattn-vec.cuh"),
        f"flash_attn_ext_vec<{depth}, 1, GGML_TYPE_{cache}, GGML_TYPE_{cache}, false>",
        [1, 1],
        [32, FULL],
        attention_args(depth, 1, 1, 512, cache, peak),
    )


def attention_tile(target: str, depth: int, queries: int, heads: int) -> Kernel:
    return Kernel(
        f"attention-tile-{depth}-{queries}x{heads}",
        source(target, "fattn-tile.cuh"),
        f"flash_attn_tile<{depth}, {depth}, {queries}, {heads}, false>",
        [1, 1],
        [32, FULL],
        attention_args(depth, queries, heads, 256),
    )


def attention_mma(target: str, depth: int, queries: int, heads: int) -> Kernel:
    return Kernel(
        f"attention-mma-{depth}-{queries}x{heads}",
        source(target, "fattn-mma-f16.cuh"),
        f"flash_attn_ext_f16<{depth}, {depth}, {queries}, {heads}, false, false, false>",
        [1, 1],
        [wave_size(target), FULL],
        attention_args(depth, queries, heads, 512),
        ALL_LDS,
    )


def recurrent(target: str, file: str, function: str, head: int, inputs: int, *scale: float) -> Kernel:
    """One head of a linear attention over eight tokens. Its state stays in registers."""
    args: list[Argument] = [1, 8, head, 1, *scale, *[noise("f32", 8 * head, -0.25, 0.25)] * inputs]
    args += [noise("f32", head * head)]
    args += [zeros("f32", (8 + head) * head)]
    return Kernel(
        f"{function.removesuffix('_f32')}-{head}", source(target, file), f"{function}<{head}>", [1], [head], args
    )


def kernels(target: str) -> list[Kernel]:
    # With a cache of halves on gfx942, LLVM leaves out the wait states after ggml's v_dot2_f32_f16 in inline assembly.
    caches = [("Q4_0", 0.4)] + [("F16", 0.1)] * (target != "gfx942")
    return [
        *(attention_vec(target, 128, *cache) for cache in caches),
        attention_tile(target, 128, 8, 4),
        attention_mma(target, 128, 16, 4),
        *(recurrent(target, "gla.cu", "gated_linear_attn_f32", head, 4, 0.5) for head in (64, 128)),
        recurrent(target, "wkv.cu", "rwkv_wkv7_f32", 64, 6),
    ]
