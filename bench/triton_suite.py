"""Writes the Triton suite: IR, and launches with results from NumPy. Runs in Triton's Python, given TARGET FOLDER."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import triton
from numpy import float16 as f16
from numpy import float32 as f32
from numpy import int32 as i32

from bench.triton_case import Arguments, Case, Tensor, compile_case, without_folders, write_launch
from bench.triton_kernels import attention, axpy, histogram, layernorm, matmul, softmax

RANDOM = np.random.default_rng(1)
TRITON_TYPES = {"float16": "fp16", "float32": "fp32", "int32": "i32"}


def given(array: np.ndarray) -> Tensor:
    return Tensor(TRITON_TYPES[array.dtype.name], array.tobytes().hex())


def output(expect: np.ndarray, tolerance: float) -> Tensor:
    """An argument that starts as zeros, and must end within a tolerance of the expected values."""
    checks = {"expect": expect.ravel().tolist(), "tolerance": tolerance}
    return Tensor(TRITON_TYPES[expect.dtype.name], bytes(expect.nbytes).hex(), checks)


def named(kernel: triton.JITFunction, *values: object) -> Arguments:
    return dict(zip(kernel.arg_names, values, strict=True))


def noise(dtype: type, *shape: int) -> np.ndarray:
    return RANDOM.uniform(-1, 1, shape).astype(dtype)


def row_softmax(x: np.ndarray) -> np.ndarray:
    e = np.exp(x - x.max(1, keepdims=True))
    return e / e.sum(1, keepdims=True)


def vector_cases() -> Iterator[Case]:
    x, y = noise(f32, 3000), noise(f32, 3000)
    arguments = named(axpy, given(x), given(y), output(f32(1.5) * x + y, 1e-6), 1.5, 3000, 1024)
    yield Case("axpy", axpy, arguments, grid=(3,))
    for n, block in ((781, 1024), (4096, 4096)):
        x = noise(f32, 3, n) * 4
        yield Case(f"softmax-{n}", softmax, named(softmax, given(x), output(row_softmax(x), 1e-6), n, block), grid=(3,))
    x, gain = noise(f16, 3, 1000), noise(f32, 1000)
    centred = x.astype(f32) - x.astype(f32).mean(1, keepdims=True)
    normal = (centred / np.sqrt(centred.var(1, keepdims=True) + 1e-5) * gain).astype(f16)
    arguments = named(layernorm, given(x), given(gain), output(normal, 3e-3), 1000, 1024)
    yield Case("layernorm", layernorm, arguments, grid=(3,))
    x = RANDOM.integers(0, 1000, 1500).astype(i32)
    counts = np.bincount(x % 37, minlength=37).astype(f32)
    yield Case("histogram", histogram, named(histogram, given(x), output(counts, 0), 1500, 512), grid=(3,))


def matrix_cases() -> Iterator[Case]:
    shapes = (f16, 64, 64, 32, 4), (f16, 128, 128, 64, 4), (f16, 256, 128, 32, 8), (f32, 64, 64, 16, 4)
    for dtype, m, n, k, warps in shapes:
        a, b = noise(dtype, m, 3 * k), noise(dtype, 3 * k, 2 * n)
        product = output(a.astype(f32) @ b.astype(f32), 1e-3)
        arguments = named(matmul, given(a), given(b), product, 2 * n, 3 * k, m, n, k)
        yield Case(f"matmul-{dtype.__name__}-{m}x{n}x{k}", matmul, arguments, {"num_warps": warps}, (1, 2))
    for m, n, d in ((64, 32, 64), (128, 64, 128)):
        query, keys, values = noise(f16, m, d), noise(f16, 3 * n, d), noise(f16, 3 * n, d)
        expect = row_softmax(query.astype(f32) @ keys.astype(f32).T * f32(0.125)) @ values.astype(f32)
        arguments = named(attention, given(query), given(keys), given(values), output(expect, 2e-3), 3 * n, m, n, d)
        yield Case(f"attention-{m}x{n}x{d}", attention, arguments, {"num_stages": 1})


def cases() -> list[Case]:
    return [*vector_cases(), *matrix_cases()]


def write(case: Case, target: str, folder: Path) -> None:
    compiled = compile_case(case, target)
    ir = folder / f"{case.name}.ll"
    ir.write_text(without_folders(compiled.asm["llir"]))
    write_launch(case, compiled, ir)


if __name__ == "__main__":
    for each_case in cases():
        write(each_case, sys.argv[1], Path(sys.argv[2]))
