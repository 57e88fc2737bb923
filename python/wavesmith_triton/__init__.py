"""Makes Triton 3.6 compile for AMD GPUs with Wavesmith, from LLVM IR onwards.

import wavesmith_triton
wavesmith_triton.enable()
"""

import os

from wavesmith_triton._command import Command, WavesmithError

__all__ = ["WavesmithError", "disable", "enable", "is_enabled"]

try:
    from wavesmith_triton import _backend
except ModuleNotFoundError as error:
    raise ImportError(f"wavesmith_triton needs Triton 3.6 with its AMD back end: {error}") from error


def enable(command: str | os.PathLike[str] | None = None) -> None:
    """From now on, Wavesmith makes the assembly text and the code object of each kernel for an AMD GPU.

    `command` is the `wavesmith` program. The default is the one that the variable WAVESMITH names, else the one that
    this package came with, else the one on PATH. Raises WavesmithError if it cannot be found or run.
    """
    _backend.install(Command(command))


def disable() -> None:
    """From now on, Triton's own LLVM compiles each kernel again."""
    _backend.uninstall()


def is_enabled() -> bool:
    """Whether Wavesmith compiles the next kernel."""
    return _backend.is_installed()
