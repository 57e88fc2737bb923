"""Makes tinygrad's AMD device compile with Wavesmith, in place of LLVM or comgr.

import wavesmith_tinygrad
wavesmith_tinygrad.enable()
"""

from wavesmith import WavesmithError

__all__ = ["WavesmithError", "disable", "enable", "is_enabled"]

try:
    from wavesmith_tinygrad import _renderer
except ModuleNotFoundError as error:
    raise ImportError(f"wavesmith_tinygrad needs tinygrad 0.13: {error}") from error


def enable() -> None:
    """From now on, Wavesmith compiles each kernel for the AMD device. Raises WavesmithError if it cannot be loaded."""
    _renderer.install()


def disable() -> None:
    """From now on, tinygrad's own choice of compiler does again."""
    _renderer.uninstall()


def is_enabled() -> bool:
    """Whether Wavesmith compiles the next kernel."""
    return _renderer.is_installed()
