"""The arguments and options of the serving kernels, in short."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from bench.production import arguments
from bench.triton_case import Arguments, Tensor

RANDOM = np.random.default_rng(1)


def is_cdna(target: str) -> bool:
    return target.startswith("gfx9")


def fp8(target: str) -> tuple[str, float]:
    """The target's 8-bit float with four exponent bits, and its largest value."""
    return ("fp8e4b8", 240.0) if target == "gfx942" else ("fp8e4nv", 448.0)


def table(values: Iterable[float], kind: str = "i32") -> Tensor:
    if kind == "bf16":
        return Tensor(kind, (np.asarray(values, "f4").view("u4") >> 16).astype("u2"))
    return Tensor(kind, np.asarray(values, {"i32": "i4", "i64": "i8", "fp32": "f4"}[kind]))


def noise(kind: str, size: int, low: float = -1, high: float = 1) -> Tensor:
    """Uniform numbers, except in fp8: those have either sign and a size of about 1/8 to 2, whatever the bounds."""
    if kind == "bf16":
        return table(RANDOM.uniform(low, high, size), kind)
    if kind.startswith("fp8"):
        return Tensor(kind, (RANDOM.integers(0x20, 0x40, size) | RANDOM.integers(0, 2, size) << 7).astype("u1"))
    return Tensor(kind, arguments.noise(kind, size, low, high)["buffer"])


def zeros(kind: str, size: int) -> Tensor:
    return Tensor(kind, arguments.zeros(kind, size)["buffer"])


def large(tensor: Tensor) -> Tensor:
    return replace(tensor, large=True)


def strides(pattern: str, names: str, stride: int) -> Arguments:
    return {pattern.format(name): stride for name in names.split()}


def tuned(warps: int, stages: int, waves: int = 0, mfma: int = 0, kpack: int = 1) -> dict[str, int]:
    return {
        "num_warps": warps,
        "num_stages": stages,
        "waves_per_eu": waves,
        "matrix_instr_nonkdim": mfma,
        "kpack": kpack,
    }
