"""Triton's AMD back end with LLVM's work replaced, and its place in Triton's table of back ends."""

import dataclasses
import functools
import gc
import re
import types
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

import triton
from triton.backends import backends
from triton.backends.amd import compiler as amd
from triton.runtime.cache import get_cache_manager

import wavesmith
from wavesmith import CompileError, WavesmithError

TESTED_TRITON = "3.6."
KERNEL_NAME = re.compile(r"\ndefine [^@\n]*\bamdgpu_kernel void @([\w$.]+)")
DEVICE_LIBRARIES = ("ocml", "ockl")
ORIGINAL = backends["amd"]


def without_llvm_passes(make_llir: Callable[..., str]) -> Callable[..., str]:
    """A copy of Triton's function that sees an `llvm` which neither links nor optimizes. The original is untouched."""
    skipped = dict.fromkeys(("link_extern_libs", "optimize_module"), lambda *_, **__: None)
    llvm = types.SimpleNamespace(**vars(amd.llvm) | skipped)
    return types.FunctionType(make_llir.__code__, vars(amd) | {"llvm": llvm})


class WavesmithBackend(amd.HIPBackend):  # type: ignore[misc]
    """Triton makes an instance for each compile, so a switch in another thread never mixes keys and stages."""

    command: ClassVar[str]
    build: ClassVar[str]
    code: wavesmith.Code | None = None

    make_llir = staticmethod(without_llvm_passes(amd.HIPBackend.make_llir))

    def hash(self) -> str:
        return f"{self.target}-{self.build}"

    def add_stages(self, stages: dict[str, Any], options: amd.HIPOptions, language: Any) -> None:
        if triton.knobs.compilation.enable_asan:
            raise WavesmithError("Wavesmith has no address sanitizer; unset TRITON_ENABLE_ASAN, or call disable()")
        super().add_stages(stages, options, language)

    def make_amdgcn(self, ir: str, metadata: dict[str, Any], options: amd.HIPOptions) -> str:
        names = KERNEL_NAME.findall(f"\n{ir}")
        if len(names) != 1:
            raise WavesmithError(f"Triton expects one kernel in a module, and this one has {len(names)}")
        metadata["name"] = names[0]
        file = f"{names[0]}.llir"
        try:
            self.code = self.compiler_for(options, ir).compile(ir, name=file, assembly=True)
        except CompileError as error:
            kept = get_cache_manager(metadata["hash"]).get_file(file)
            where = f"  note: the IR is in {kept}\n" if kept else ""
            error.args = (f"{error}\n{where}  note: wavesmith_triton.disable() switches back to LLVM",)
            raise
        if triton.knobs.amd.dump_amdgcn:
            print(self.code.assembly)
        return self.code.assembly

    def make_hsaco(self, assembly: str, metadata: dict[str, Any], options: amd.HIPOptions) -> bytes:
        """The text differs from the last stage's only if the user has overridden it."""
        if self.code and self.code.assembly == assembly:
            return self.code.object
        return self.compiler_for(options, "").assemble(assembly, name=f"{metadata['name']}.amdgcn")

    def compiler_for(self, options: amd.HIPOptions, ir: str) -> wavesmith.Compiler:
        """As in Triton, a user's library is linked only if the IR mentions its name. One that changes is read again."""
        libraries = dict(options.extern_libs)
        own = [Path(path) for name, path in libraries.items() if name not in DEVICE_LIBRARIES and name in ir]
        stamped = tuple((path.absolute(), path.exists() and path.stat().st_mtime_ns) for path in own)
        folder = Path(libraries["ocml"]).parent
        return shared_compiler(self.command, options.arch, options.enable_fp_fusion, folder, stamped)


@functools.lru_cache(maxsize=16)
def shared_compiler(
    command: str, target: str, fuses: bool, device_libs: Path, libraries: tuple[tuple[Path, int], ...]
) -> wavesmith.Compiler:
    link = [path for path, _ in libraries]
    try:
        contraction = "fast" if fuses else "on"
        return wavesmith.Compiler(target, fp_contract=contraction, link=link, device_libs=device_libs, command=command)
    except ValueError as error:
        raise WavesmithError(f"{error}\n  note: wavesmith_triton.disable() switches back to LLVM") from None


def install(command: str) -> None:
    if not triton.__version__.startswith(TESTED_TRITON):
        warnings.warn(
            f"wavesmith_triton is tested with Triton {TESTED_TRITON}x, not {triton.__version__}", stacklevel=3
        )
    settings = {"command": command, "build": wavesmith.version(command)}
    switch_to(dataclasses.replace(ORIGINAL, compiler=type(WavesmithBackend.__name__, (WavesmithBackend,), settings)))


def uninstall() -> None:
    if is_installed():
        switch_to(ORIGINAL)


def is_installed() -> bool:
    return backends["amd"] is not ORIGINAL


def switch_to(backend: Any) -> None:
    """Functions keep their compiled kernels whatever the back end is, and Triton has no list of functions."""
    backends["amd"] = backend
    for each in gc.get_referrers(*with_subclasses(triton.JITFunction)):  # An object refers to its class.
        if issubclass(type(each), triton.JITFunction):
            getattr(each, "device_caches", {}).clear()


def with_subclasses(kind: type) -> list[type]:
    return [kind, *(each for subclass in kind.__subclasses__() for each in with_subclasses(subclass))]
