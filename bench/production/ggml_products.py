"""llama.cpp's matrix products, launched as ggml's host code does it."""

from bench.objects import wave_size
from bench.production.arguments import Argument, noise, zeros
from bench.production.clang_kernels import FULL, Kernel
from bench.production.ggml_common import ALL_LDS, BLOCKS, ONE, divisor, quantized, source

NO_FUSION = {"value": bytes(80).hex()}
ONE_MATRIX: list[Argument] = [ONE, 0, 0, 0, ONE, 0, 0, 0]  # ratios and strides of channels and samples


def mmq(target: str, kind: str, columns: int) -> Kernel:
    """One tile of a quantized product, on matrix instructions."""
    depth, rows = 1024, 128
    blocks = depth // BLOCKS[kind][0]
    args: list[Argument] = [quantized(kind, rows * depth), quantized("Q8_1", (columns + 16) * depth), None, None]
    args += [zeros("f32", rows * columns), None, None, divisor(blocks), rows, columns, blocks, columns, rows]
    args += [ONE, ONE, 0, 0, 0, ONE, ONE, 0, 0, 0, ONE]
    return Kernel(
        f"mmq-{kind}-{columns}",
        source(target, "mmq.cuh"),
        f"mul_mat_q<GGML_TYPE_{kind}, {columns}, false, GGML_PREC_Q8>",
        [1, 1],
        [wave_size(target), FULL],
        args,
        ALL_LDS,
    )


def mmvq(target: str, kind: str, columns: int) -> Kernel:
    """A quantized matrix times a few vectors, as in generating tokens."""
    depth = 16384 if columns == 1 else 8192
    args: list[Argument] = [quantized(kind, 4 * depth), quantized("Q8_1", columns * depth), None, NO_FUSION]
    args += [zeros("f32", 4 * columns), depth, ONE, depth // BLOCKS[kind][0], depth // 32, 4, *ONE_MATRIX, 0]
    return Kernel(
        f"mmvq-{kind}-{columns}",
        source(target, "mmvq.cu"),
        f"mul_mat_vec_q<GGML_TYPE_{kind}, {columns}, false>",
        [2, 1],
        [wave_size(target), FULL],
        args,
    )


def mmvf(target: str, name: str, types: str, columns: int) -> Kernel:
    depth = 4096
    args: list[Argument] = [noise("f16", 2 * depth), noise("f32", columns * depth), None, NO_FUSION]
    args += [zeros("f32", 2 * columns), depth // 2, ONE, depth, depth // 2, 2, *ONE_MATRIX, 0]
    return Kernel(
        f"mmvf-{name}-{columns}",
        source(target, "mmvf.cu"),
        f"mul_mat_vec_f<{types}, {columns}, 256>",
        [2],
        [256],
        args,
        256,
    )


def mmf(target: str, name: str, pair: str, columns: int) -> Kernel:
    rows, pairs = wave_size(target), 1024
    args: list[Argument] = [noise("f16", 2 * rows * pairs), noise("f32", 2 * columns * pairs), None]
    args += [zeros("f32", rows * columns), pairs, columns, 1, pairs, pairs, rows, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]
    return Kernel(
        f"mmf-{name}-{columns}",
        source(target, "mmf.cuh"),
        f"mul_mat_f<{pair}, {rows}, {columns}, 4, false>",
        [1, 1],
        [wave_size(target), 4],
        args,
        ALL_LDS,
    )


def kernels(target: str) -> list[Kernel]:
    widest = 128 if wave_size(target) == 32 else 64
    return [
        *(mmq(target, *case) for case in (("Q4_0", widest), ("Q4_K", 64), ("Q6_K", 64), ("Q8_0", 32), ("Q4_K", 16))),
        *(mmvq(target, kind, 1) for kind in ("Q4_0", "Q8_0", "Q4_K", "Q6_K", "IQ2_XXS", "MXFP4")),
        mmvq(target, "Q4_0", 8),
        mmvq(target, "Q4_K", 4),
        mmvf(target, "f16", "half, float", 1),
        mmf(target, "f16", "half2", 16),
    ]
