"""A Triton kernel with its arguments, compiled as Triton's launcher would have it. Runs in Triton's Python."""

import re
import struct
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import triton
from triton.backends.compiler import GPUTarget
from triton.runtime.jit import KernelParam

from bench import launches
from bench.launches import Json
from bench.objects import wave_size

Arguments = dict[str, Any]


@dataclass(frozen=True)
class Tensor:
    kind: str  # as Triton names it
    content: Json | str | np.ndarray  # a launch file's buffer, or an array to save beside it
    checks: Json = field(default_factory=dict)  # further keys of the launch file's argument
    large: bool = False  # beyond 2 GiB in real use, where Triton cannot use buffer instructions


@dataclass(frozen=True)
class Case:
    """Arguments that are left out are false if they are constants, zero if strides, and otherwise None."""

    name: str
    kernel: triton.JITFunction
    arguments: Arguments
    options: dict[str, int] = field(default_factory=dict)
    grid: tuple[int, ...] = (1,)
    environment: dict[str, str] = field(default_factory=dict)

    def value(self, parameter: KernelParam) -> Any:
        if parameter.name in self.arguments or parameter.has_default:
            return self.arguments.get(parameter.name, parameter.default)
        if parameter.is_constexpr:
            return False
        return 0 if "stride" in parameter.name else None


def is_known_integer(parameter: KernelParam, value: object) -> bool:
    return type(value) is int and not parameter.do_not_specialize


def triton_type(parameter: KernelParam, value: object) -> str:
    is_one = is_known_integer(parameter, value) and value == 1 and not parameter.annotation_type
    if parameter.is_constexpr or value is None or is_one:
        return "constexpr"
    if isinstance(value, Tensor):
        return f"*{value.kind}"
    return parameter.annotation_type or ("fp32" if isinstance(value, float) else "i32")


def source(case: Case) -> triton.compiler.ASTSource:
    """The kernel with the types, constants and hints that Triton would take from these arguments at a launch."""
    signature, constants = {}, {}
    hints: dict[tuple[int], list[list[str | int]]] = {}
    for index, parameter in enumerate(case.kernel.params):
        value = case.value(parameter)
        signature[parameter.name] = triton_type(parameter, value)
        if signature[parameter.name] == "constexpr":
            constants[parameter.name] = value
        elif isinstance(value, Tensor) and not value.large:
            hints[index,] = [["tt.divisibility", 16], ["tt.pointer_range", 32]]
        elif isinstance(value, Tensor) or (is_known_integer(parameter, value) and value % 16 == 0):
            hints[index,] = [["tt.divisibility", 16]]
    return triton.compiler.ASTSource(case.kernel, signature, constants, hints)


def compile_case(case: Case, target: str) -> triton.compiler.CompiledKernel:
    return triton.compile(source(case), GPUTarget("hip", target, wave_size(target)), case.options)


def without_folders(ir: str) -> str:
    """Debug locations hold the kernel's folder, which differs from machine to machine."""
    return re.sub(r'directory: "[^"]*"', 'directory: "."', ir)


def launch_type(kind: str) -> str:
    """Launch files hold bf16 and fp8 as their bits."""
    return "u8" if kind.startswith("fp8") else {"bf16": "u16"}.get(kind, kind.replace("fp", "f"))


def tensor_argument(tensor: Tensor, file: Path) -> Json:
    buffer = tensor.content
    if isinstance(buffer, np.ndarray):
        np.save(file, buffer)
        buffer = {"npy": file.name}
    meaning = {launches.COMPARE_AS: "bf16"} if tensor.kind == "bf16" else {}
    return {"type": launch_type(tensor.kind), "buffer": buffer, **meaning, **tensor.checks}


def write_launch(case: Case, compiled: triton.compiler.CompiledKernel, code: Path) -> None:
    """Writes the case's launch file beside its code."""
    arguments = []
    for parameter in case.kernel.params:
        value = case.value(parameter)
        kind = triton_type(parameter, value)
        if isinstance(value, Tensor):
            arguments.append(tensor_argument(value, code.with_name(f"{case.name}-{parameter.name}.npy")))
        elif kind != "constexpr":
            arguments.append({"value": struct.pack("<" + launches.PACK[launch_type(kind)], value).hex()})
    threads = compiled.metadata.num_warps * compiled.metadata.warp_size
    launch = {
        "name": case.name,
        "kernel": compiled.metadata.name,
        "global": [case.grid[0] * threads, *case.grid[1:]],
        "local": [threads] + [1] * (len(case.grid) - 1),
        "dynamic_lds": compiled.metadata.shared,
        "args": [*arguments, None, None],  # Triton appends two scratch pointers.
    }
    launches.write(code, compiled.metadata.arch, [launch])
