"""Turns HIP and OpenCL kernels into a suite's files: one module and one launch for each kernel."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench import debian, launches
from bench.conda import device_libraries
from bench.launches import Json
from bench.layout import raw_ir
from bench.objects import wave_size
from bench.production.arguments import Argument, spelled_out
from bench.tools import clang, each, must

FULL = 0  # As a workgroup's last dimension: whatever reaches the kernel's launch bounds.


@dataclass(frozen=True)
class Source:
    language: str
    text: str
    command: tuple[str, ...]


@dataclass(frozen=True)
class Kernel:
    name: str
    source: Source
    symbol: str  # in HIP, with its template arguments
    groups: Sequence[int]
    local: Sequence[int]
    args: Sequence[Argument]
    dynamic_lds: int = 0


def hip(target: str, text: str, *options: str) -> Source:
    rocm = debian.binary("libamdhip64-dev", "trixie")
    command = ["clang-22", "-w", "--cuda-device-only", f"--offload-arch={target}", f"--rocm-path={rocm}"]
    command += [f"-I{rocm}/include", "-std=c++17", f"-D__AMDGCN_WAVEFRONT_SIZE={wave_size(target)}", "-DNDEBUG"]
    return Source("hip", f"#include <hip/hip_runtime.h>\n{text}\n", (*command, *options))


def opencl(target: str, text: str, *defines: str) -> Source:
    return Source("cl", text, (*clang(target), "-cl-std=CL1.2", *(f"-D{define}" for define in defines)))


def front_end(source: Source, appendix: str = "") -> str:
    """The source's IR before the optimizer, with the device libraries in it."""
    options = ["-x", source.language, f"--rocm-device-lib-path={device_libraries()}"]
    options += ["-O3", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm"]
    return must(*source.command, *options, "-", "-o", "-", stdin=source.text + appendix)


def instantiate(source: Source, symbols: list[str]) -> tuple[str, list[str]]:
    """IR that holds these kernels, and their names there. In HIP, a probe that takes a kernel's address tells both."""
    if source.language != "hip":
        return front_end(source), symbols
    probe = 'extern "C" __device__ void *probe{}() {{ return (void *)&{}; }}\n'
    ir = front_end(source, "".join(probe.format(index, symbol) for index, symbol in enumerate(symbols)))
    mangled = dict(re.findall(r"^define .*@probe(\d+)\([^@]*@(\w+)", ir, re.M))
    return ir, [mangled[str(index)] for index in range(len(symbols))]


def launch(kernel: Kernel, symbol: str, ir: str) -> Json:
    local = list(kernel.local)
    if local[-1] == FULL:
        bound = re.findall(r'"amdgpu-flat-work-group-size"="\d+,(\d+)"', ir)[0]
        local[-1] = int(bound) // math.prod(local[:-1])
    return {
        "name": kernel.name,
        "kernel": symbol,
        "global": [groups * size for groups, size in zip(kernel.groups, local, strict=True)],
        "local": local,
        "dynamic_lds": kernel.dynamic_lds,
        "args": [spelled_out(argument) for argument in kernel.args],
    }


def write(target: str, folder: Path, kernel: Kernel, symbol: str, whole: str) -> None:
    """Cuts the kernel out of its source's IR, and writes it before and after the optimizer."""
    ir = folder / f"{kernel.name}.ll"
    raw = raw_ir(ir)
    raw.parent.mkdir(exist_ok=True)
    keep = f"-internalize-public-api-list={symbol}"
    must("opt-22", "-passes=internalize,globaldce", keep, "-S", "-o", raw, stdin=whole)
    must(*clang(target), "-nogpulib", "-O3", "-S", "-emit-llvm", raw.relative_to(folder), "-o", ir, folder=folder)
    launches.write(ir, target, [launch(kernel, symbol, raw.read_text())])


def build(libraries: Sequence[Callable[[str], list[Kernel]]], target: str, folder: Path) -> None:
    """Each library gives its kernels for the target. Kernels of one source share a run of the front end."""
    kernels = [kernel for library in libraries for kernel in library(target)]

    def build_source(source: Source) -> None:
        its = [kernel for kernel in kernels if kernel.source == source]
        whole, symbols = instantiate(source, [kernel.symbol for kernel in its])
        for kernel, symbol in zip(its, symbols, strict=True):
            write(target, folder, kernel, symbol, whole)

    device_libraries()  # fetched before the threads ask for them
    each(build_source, dict.fromkeys(kernel.source for kernel in kernels))
