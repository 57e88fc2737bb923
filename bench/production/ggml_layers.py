"""llama.cpp's other layers, launched as ggml's host code does it."""

import functools
import struct

from bench.production.arguments import Argument, longs, noise, value, zeros
from bench.production.clang_kernels import Kernel
from bench.production.ggml_common import BLOCKS, ONE, divisor, quantized, size, source


def get_rows(target: str, kind: str, function: str, threads: int) -> Kernel:
    width = 2048
    args: list[Argument] = [quantized(kind, 8 * width), noise("i32", 2, 0, 8), zeros("f32", 2 * width)]
    args += [*longs(width, 1), ONE]
    args += [*longs(width, 0, 0, size(kind, width), 0, 0, 1, 0, 0)]
    return Kernel(
        f"get-rows-{kind}",
        source(target, "getrows.cu"),
        f"k_get_rows_kq<float, {function}<float>>",
        [2],
        [threads],
        args,
    )


def upscale(target: str, method: str) -> Kernel:
    args: list[Argument] = [noise("f32", 256), zeros("f32", 1024), 4, 64, 1024, 1024, 16, 16, 32, 32, 1, 1, 2.0, 2.0]
    args += [1.0, 1.0, 0.5]
    return Kernel(f"upscale-{method}", source(target, "upscale.cu"), f"upscale_f32_{method}", [4], [256], args)


def copy_quantizing(target: str, kind: str) -> Kernel:
    count, row = 4096, size(kind, 1024)
    args: list[Argument] = [noise("f32", count), zeros("u8", size(kind, count))]
    args += [*longs(count, 1024, 4, 1, 4, 4096, 16384, 16384, 1024, 4, 1, BLOCKS[kind][1], row, 4 * row, 4 * row)]
    return Kernel(
        f"copy-{kind}", source(target, "cpy.cu"), f"cpy_f32_q<cpy_blck_f32_{kind.lower()}, 32>", [2], [64], args
    )


def norms(target: str) -> list[Kernel]:
    norm, width = source(target, "norm.cu"), 4096
    rows: list[Argument] = [noise("f32", 2 * width), zeros("f32", 2 * width), width, 1, 1, *longs(width, 0, 0), 1e-5]
    operand: list[Argument] = [noise("f32", width), *longs(0, 0, 0), divisor(width), ONE, ONE, ONE]
    return [
        Kernel("norm", norm, "norm_f32<1024>", [2], [1024], rows, 256),
        Kernel(
            "rms-norm-fused", norm, "rms_norm_f32<1024, true, true>", [2], [1024], [*rows, *operand, *operand, 1.0], 128
        ),
    ]


def softmax(target: str) -> Kernel:
    width = 4096
    shape = struct.pack("<qI4x12q4f", 1, 1, width, 2, 2, width, 2, 1, 1, 2 * width, 0, 0, 1, 1, 0.5, 0, 1, 1)
    args: list[Argument] = [noise("f32", 2 * width, -8, 8), noise("f16", 2 * width), None, zeros("f32", 2 * width)]
    args += [{"value": shape.hex()}]
    return Kernel(
        "softmax",
        source(target, "softmax.cu"),
        f"soft_max_f32<true, {width}, 1024, half>",
        [2],
        [1024],
        args,
        4 * (width + 32),
    )


def rope_args(kind: str, *dimensions: int) -> list[Argument]:
    """What the rope kernels' arguments start with: two heads of 256 values for each of two tokens, with YaRN."""
    return [
        noise(kind, 1024),
        zeros(kind, 1024),
        256,
        2,
        2,
        256,
        512,
        1024,
        256,
        512,
        1024,
        *dimensions,
        noise("i32", 8, 1, 60),
        0.5,
        1.0,
        1.0,
        value("f32", 20, 80),
        0.93,
        None,
    ]


def kernels(target: str) -> list[Kernel]:
    of = functools.partial(source, target)
    tokens, state, inner = 8, 128, 8  # of the scan; a head has `inner` channels
    return [
        get_rows(target, "IQ2_XS", "dequantize_iq2_xs", 32),
        upscale(target, "bicubic"),
        copy_quantizing(target, "Q8_0"),
        softmax(target),
        *norms(target),
        Kernel(
            "rope-neox",
            of("rope.cu"),
            "rope_neox<true, false, float, float>",
            [4, 1],
            [1, 256],
            [*rope_args("f32", 256, 0), None, 0, value("u8", 0)],
        ),
        Kernel(
            "quantize-Q8_1",
            of("quantize.cu"),
            "quantize_q8_1",
            [4],
            [256],
            [noise("f32", 1024), zeros("u8", size("Q8_1", 1024)), *longs(1024, 1024, 1024, 1024, 1024), 1, ONE],
        ),
        Kernel(
            "dequantize-Q8_0",
            of("convert.cu"),
            "dequantize_block_q8_0_f16<false>",
            [2],
            [32],
            [quantized("Q8_0", 4096), zeros("f16", 4096), *longs(4096)],
        ),
        Kernel(
            "swiglu",
            of("unary.cu"),
            "unary_gated_op_kernel<op_silu, float>",
            [4],
            [256],
            [noise("f32", 1024, -4, 4), noise("f32", 1024), zeros("f32", 1024), *longs(1024, 512, 512, 512)],
        ),
        Kernel(
            "argsort",
            of("argsort.cu"),
            "k_argsort_f32_i32<GGML_SORT_ORDER_DESC>",
            [1],
            [256],
            [noise("f32", 250), zeros("i32", 250), 250, 256],
            1024,
        ),
        Kernel(
            "im2col",
            of("im2col.cu"),
            "im2col_kernel<half>",
            [2, 2],
            [128, 1],
            [
                noise("f32", 64 * 16),
                zeros("f16", 4 * 576),
                *longs(64, 4, 4, 2, 2, 3, 3, 1, 16, 16, 2, 9, 576),
                2,
                2,
                1,
                1,
                1,
                1,
            ],
        ),
        Kernel(
            "ssm-scan",
            of("ssm-scan.cu"),
            f"ssm_scan_f32_group<4, {state}>",
            [2],
            [state],
            [
                noise("f32", inner * state),
                noise("f32", tokens * inner),
                noise("f32", tokens),
                noise("f32", 1, -1, 0),
                noise("f32", tokens * state),
                noise("f32", tokens * state),
                zeros("i32", 1),
                zeros("f32", tokens * inner),
                4 * inner * state,
                0,
                4 * inner,
                0,
                4,
                0,
                4,
                4 * state,
                0,
                4 * state,
                0,
                zeros("f32", inner * state),
                *longs(4 * inner * state, 1, inner, 1, tokens, 1),
            ],
        ),
    ]
