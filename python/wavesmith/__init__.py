"""Compiles LLVM IR for AMD GPUs in this process, and runs kernels on an emulator.

code = wavesmith.compile(ir, "gfx1100")
wavesmith.run(code, "saxpy", [2.0, x, y], global_size=len(x))
"""

from wavesmith._compiler import Code, Compiler, compile, version
from wavesmith._errors import CompileError, LaunchError, WavesmithError
from wavesmith._launch import LaunchResult, Local, run
from wavesmith._library import Kernel

__all__ = [
    "Code",
    "CompileError",
    "Compiler",
    "Kernel",
    "LaunchError",
    "LaunchResult",
    "Local",
    "WavesmithError",
    "compile",
    "run",
    "version",
]
