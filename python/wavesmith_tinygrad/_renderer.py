"""tinygrad's renderer of LLVM IR for AMD GPUs with another compiler, and its place in the AMD device."""

import builtins
import functools
import hashlib
import subprocess
import types
from collections.abc import Callable
from typing import Any

from tinygrad.device import CompileError, Compiler
from tinygrad.helpers import DEV, Target
from tinygrad.renderer.llvmir import AMDLLVMRenderer
from tinygrad.runtime.ops_amd import AMDDevice

import wavesmith
from wavesmith._library import load

COMPILER_NAME = "AMDLLVMCompiler"


class WavesmithCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, arch: str) -> None:
        self.arch = arch
        # tinygrad's launcher expects a workgroup to stay in one compute unit.
        self._compiler = wavesmith.Compiler(arch, attributes="+cumode")
        # The key is the name of a table in SQLite.
        build = hashlib.sha256(f"{arch} {wavesmith.version()}".encode()).hexdigest()[:16]
        super().__init__(f"compile_wavesmith_{build}")

    def __reduce__(self) -> tuple[Any, ...]:
        return WavesmithCompiler, (self.arch,)

    def compile(self, src: str) -> bytes:
        try:
            return self._compiler.compile(src, name="<tinygrad>").object
        except wavesmith.CompileError as error:
            raise CompileError(f"{error}\n  note: wavesmith_tinygrad.disable() switches back") from error

    def disassemble(self, lib: bytes) -> None:
        print(subprocess.check_output([load().command, "disasm", "-"], input=lib).decode())


def with_our_compiler(initialize: types.FunctionType) -> Callable[..., None]:
    """A copy of a function whose import of tinygrad's LLVM compiler gives ours, so that LLVM need not be installed."""

    def substitute(module: str, outer: Any, inner: Any, names: tuple[str, ...] | None, level: int) -> Any:
        if names == (COMPILER_NAME,):  # Its module differs between releases.
            return types.SimpleNamespace(**{COMPILER_NAME: WavesmithCompiler})
        return __import__(module, outer, inner, names or (), level)

    scope = initialize.__globals__ | {"__builtins__": vars(builtins) | {"__import__": substitute}}
    return types.FunctionType(initialize.__code__, scope, closure=initialize.__closure__)


class WavesmithRenderer(AMDLLVMRenderer):  # type: ignore[misc]
    """tinygrad keys its programs on the renderer's class, and its compile workers import the class by its name."""

    def __init__(self, target: Target) -> None:
        with_our_compiler(AMDLLVMRenderer.__init__)(self, target)
        if not isinstance(self.compiler, WavesmithCompiler):
            raise wavesmith.WavesmithError("this version of tinygrad makes its compiler in a way that is not supported")


shared_renderer = functools.cache(WavesmithRenderer)


def renderer_of(device: AMDDevice) -> Any:
    """A renderer of other source that DEV asks for by name, such as HIP, keeps its own compiler."""
    target = DEV.target("AMD", arch=device.arch)
    return shared_renderer(target) if target.renderer in ("", "LLVM") else super(AMDDevice, device).renderer


def install() -> None:
    load()
    AMDDevice.renderer = property(renderer_of)


def uninstall() -> None:
    if is_installed():
        del AMDDevice.renderer


def is_installed() -> bool:
    return "renderer" in vars(AMDDevice)
