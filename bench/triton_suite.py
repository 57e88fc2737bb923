"""Writes the Triton suite: IR, and launches with results from NumPy. Runs in Triton's Python, given TARGET FOLDER."""

import json
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import triton
from numpy import float16 as f16
from numpy import float32 as f32
from numpy import int32 as i32
from triton.backends.compiler import GPUTarget

from bench.triton_kernels import attention, axpy, histogram, layernorm, matmul, softmax

RANDOM = np.random.default_rng(1)
TRITON_TYPES = {"float16": "fp16", "float32": "fp32", "int32": "i32"}


@dataclass(frozen=True)
class Output:
    """An argument that starts as zeros, and must end within a tolerance of the expected values."""

    expect: np.ndarray
    tolerance: float


@dataclass(frozen=True)
class Case:
    name: str
    kernel: triton.JITFunction
    grid: list[int]
    arguments: list[Output | np.ndarray | np.generic]
    constants: dict[str, int]
    options: dict[str, int] = field(default_factory=dict)


def noise(dtype: type, *shape: int) -> np.ndarray:
    return RANDOM.uniform(-1, 1, shape).astype(dtype)


def row_softmax(x: np.ndarray) -> np.ndarray:
    e = np.exp(x - x.max(1, keepdims=True))
    return e / e.sum(1, keepdims=True)


def vector_cases() -> Iterator[Case]:
    x, y = noise(f32, 3000), noise(f32, 3000)
    yield Case("axpy", axpy, [3], [x, y, Output(f32(1.5) * x + y, 1e-6), f32(1.5), i32(3000)], {"BLOCK": 1024})
    for n, block in ((781, 1024), (4096, 4096)):
        x = noise(f32, 3, n) * 4
        yield Case(f"softmax-{n}", softmax, [3], [x, Output(row_softmax(x), 1e-6), i32(n)], {"BLOCK": block})
    x, gain = noise(f16, 3, 1000), noise(f32, 1000)
    centred = x.astype(f32) - x.astype(f32).mean(1, keepdims=True)
    normal = (centred / np.sqrt(centred.var(1, keepdims=True) + 1e-5) * gain).astype(f16)
    yield Case("layernorm", layernorm, [3], [x, gain, Output(normal, 3e-3), i32(1000)], {"BLOCK": 1024})
    x = RANDOM.integers(0, 1000, 1500).astype(i32)
    counts = np.bincount(x % 37, minlength=37).astype(f32)
    yield Case("histogram", histogram, [3], [x, Output(counts, 0), i32(1500)], {"BLOCK": 512})


def matrix_cases() -> Iterator[Case]:
    shapes = (f16, 64, 64, 32, 4), (f16, 128, 128, 64, 4), (f16, 256, 128, 32, 8), (f32, 64, 64, 16, 4)
    for dtype, m, n, k, warps in shapes:
        a, b = noise(dtype, m, 3 * k), noise(dtype, 3 * k, 2 * n)
        arguments = [a, b, Output(a.astype(f32) @ b.astype(f32), 1e-3), i32(2 * n), i32(3 * k)]
        name = f"matmul-{dtype.__name__}-{m}x{n}x{k}"
        yield Case(name, matmul, [1, 2], arguments, {"M": m, "N": n, "K": k}, {"num_warps": warps})
    for m, n, d in ((64, 32, 64), (128, 64, 128)):
        query, keys, values = noise(f16, m, d), noise(f16, 3 * n, d), noise(f16, 3 * n, d)
        expect = row_softmax(query.astype(f32) @ keys.astype(f32).T * f32(0.125)) @ values.astype(f32)
        arguments = [query, keys, values, Output(expect, 2e-3), i32(3 * n)]
        yield Case(f"attention-{m}x{n}x{d}", attention, [1], arguments, {"M": m, "N": n, "D": d}, {"num_stages": 1})


def source(case: Case) -> triton.compiler.ASTSource:
    """The kernel with the types and hints that Triton would take from these arguments at a launch."""
    signature: dict[str, str] = {}
    hints: dict[tuple[int], list[list[str | int]]] = {}
    for index, argument in enumerate(case.arguments):
        value = argument.expect if isinstance(argument, Output) else argument
        is_pointer = isinstance(value, np.ndarray)
        signature[case.kernel.arg_names[index]] = "*" * is_pointer + TRITON_TYPES[value.dtype.name]
        if is_pointer:
            hints[index,] = [["tt.divisibility", 16], ["tt.pointer_range", 32]]
        elif value.dtype == i32 and value % 16 == 0:
            hints[index,] = [["tt.divisibility", 16]]
    signature |= dict.fromkeys(case.constants, "constexpr")
    return triton.compiler.ASTSource(case.kernel, signature, case.constants, hints)


def launch_argument(argument: Output | np.ndarray | np.generic) -> dict[str, Any]:
    if not isinstance(argument, Output):
        return {"buffer" if isinstance(argument, np.ndarray) else "value": argument.tobytes().hex()}
    return {
        "buffer": bytes(argument.expect.nbytes).hex(),
        "type": f"{argument.expect.dtype.kind}{argument.expect.itemsize * 8}",
        "expect": argument.expect.ravel().tolist(),
        "tolerance": argument.tolerance,
    }


def cases() -> list[Case]:
    return [*vector_cases(), *matrix_cases()]


def compile_case(case: Case, target: str) -> triton.compiler.CompiledKernel:
    return triton.compile(source(case), GPUTarget("hip", target, 64 if target.startswith("gfx9") else 32), case.options)


def write_launch(case: Case, compiled: triton.compiler.CompiledKernel, code: Path) -> None:
    """Writes the case's launch file beside its code."""
    threads = compiled.metadata.num_warps * compiled.metadata.warp_size
    launch = {
        "name": case.name,
        "kernel": case.kernel.__name__,
        "global": [case.grid[0] * threads, *case.grid[1:]],
        "local": [threads] + [1] * (len(case.grid) - 1),
        "dynamic_lds": compiled.metadata.shared,
        "args": [*map(launch_argument, case.arguments), None, None],  # Triton appends two scratch pointers.
    }
    text = json.dumps({"code": code.name, "target": compiled.metadata.arch, "launches": [launch]})
    code.with_suffix(".json").write_text(text)


def write(case: Case, target: str, folder: Path) -> None:
    compiled = compile_case(case, target)
    ir = folder / f"{case.name}.ll"
    # Debug locations hold this file's folder, which differs from machine to machine.
    ir.write_text(re.sub(r'directory: "[^"]*"', 'directory: "."', compiled.asm["llir"]))
    write_launch(case, compiled, ir)


if __name__ == "__main__":
    for each_case in cases():
        write(each_case, sys.argv[1], Path(sys.argv[2]))
