"""Triton's AMD back end with its last two stages replaced, and its place in Triton's table of back ends."""

import dataclasses
import gc
import re
import warnings
from typing import Any, ClassVar

import triton
from triton.backends import backends
from triton.backends.amd.compiler import HIPBackend, HIPOptions
from triton.runtime.cache import get_cache_manager

from wavesmith_triton._command import Command, Compiled, WavesmithError

TESTED_TRITON = "3.6."
KERNEL_NAME = re.compile(r"^define [^@\n]*\bamdgpu_kernel void @([\w$.]+)", re.MULTILINE)
ORIGINAL = backends["amd"]


class WavesmithBackend(HIPBackend):  # type: ignore[misc]
    """Triton makes an instance for each compile, so a switch in another thread never mixes keys and stages."""

    command: ClassVar[Command]
    compiled: Compiled | None = None

    def hash(self) -> str:
        return f"{self.target}-{self.command.build}"

    def add_stages(self, stages: dict[str, Any], options: HIPOptions, language: Any) -> None:
        """Triton calls this only when its cache has missed, and the server can start while the first stages run."""
        if triton.knobs.compilation.enable_asan:
            raise WavesmithError("Wavesmith has no address sanitizer; unset TRITON_ENABLE_ASAN, or call disable()")
        self.command.server.start_in_background()
        super().add_stages(stages, options, language)

    def make_amdgcn(self, ir: str, metadata: dict[str, Any], options: HIPOptions) -> str:
        names = KERNEL_NAME.findall(ir)
        if len(names) != 1:
            raise WavesmithError(f"Triton expects one kernel in a module, and this one has {len(names)}")
        metadata["name"] = names[0]
        contraction = "fast" if options.enable_fp_fusion else "on"
        file = f"{names[0]}.llir"
        try:
            self.compiled = self.command.compile(file, ir, f"-mcpu={options.arch}", f"--fp-contract={contraction}")
        except WavesmithError as error:
            kept = get_cache_manager(metadata["hash"]).get_file(file)
            where = f"  note: the IR is in {kept}\n" if kept else ""
            raise WavesmithError(f"{error}\n{where}  note: wavesmith_triton.disable() switches back to LLVM") from None
        if triton.knobs.amd.dump_amdgcn:
            print(self.compiled.assembly)
        return self.compiled.assembly

    def make_hsaco(self, assembly: str, metadata: dict[str, Any], options: HIPOptions) -> bytes:
        """The text differs from the last stage's only if the user has overridden it."""
        if self.compiled and self.compiled.assembly == assembly:
            return self.compiled.code_object
        return self.command.assemble(f"{metadata['name']}.amdgcn", assembly, f"-mcpu={options.arch}")


def install(command: Command) -> None:
    if not triton.__version__.startswith(TESTED_TRITON):
        warnings.warn(
            f"wavesmith_triton is tested with Triton {TESTED_TRITON}x, not {triton.__version__}", stacklevel=3
        )
    compiler = type(WavesmithBackend.__name__, (WavesmithBackend,), {"command": command})
    switch_to(dataclasses.replace(ORIGINAL, compiler=compiler))


def uninstall() -> None:
    if is_installed():
        switch_to(ORIGINAL)


def is_installed() -> bool:
    return backends["amd"] is not ORIGINAL


def switch_to(backend: Any) -> None:
    """Functions keep their compiled kernels whatever the back end is, and Triton has no list of functions."""
    backends["amd"] = backend
    for each in gc.get_objects():
        if issubclass(type(each), triton.JITFunction):
            getattr(each, "device_caches", {}).clear()
