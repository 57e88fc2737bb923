"""Makes Triton 3.6 compile for AMD GPUs with Wavesmith, in place of LLVM's optimizer, back end and linker.

import wavesmith_triton
wavesmith_triton.enable()
"""

import os

from wavesmith import WavesmithError

__all__ = ["WavesmithError", "disable", "enable", "is_enabled"]

try:
    from wavesmith_triton import _backend
except ModuleNotFoundError as error:
    raise ImportError(f"wavesmith_triton needs Triton 3.6 with its AMD back end: {error}") from error


def enable(command: str | os.PathLike[str] | None = None) -> None:
    """From now on, Wavesmith compiles each kernel for an AMD GPU, in this process.

    `command` is the `wavesmith` program whose library is used. The default is the one that the variable WAVESMITH
    names, else the one that this package came with, else the one on PATH. Raises WavesmithError if it cannot be loaded.
    """
    _backend.install(os.fspath(command or os.environ.get("WAVESMITH", "")))


def disable() -> None:
    """From now on, Triton's own LLVM compiles each kernel again."""
    _backend.uninstall()


def is_enabled() -> bool:
    """Whether Wavesmith compiles the next kernel."""
    return _backend.is_installed()
