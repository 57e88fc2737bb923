"""The packages from conda-forge: AMD's device libraries, Triton, and Python libraries that hold kernels."""

import json
import sys
from pathlib import Path

from bench.cache import ROOT
from bench.tools import PROJECT, must

HOME = ROOT / "packages"


def environment(name: str, *packages: str) -> Path:
    if not (HOME / name).exists():
        must("micromamba", "create", "-y", "-q", "-p", HOME / name, "-c", "conda-forge", *packages)
    return HOME / name


def device_libraries() -> Path:
    return environment("device-libs", "--no-deps", "rocm-device-libs=6.4.3") / "lib/amdgcn/bitcode"


def site_packages(name: str, version: str) -> Path:
    """One Python package alone. It is named by its address, since --no-deps still resolves its dependencies."""
    if not (HOME / name).exists():
        reply = json.loads(must("micromamba", "search", "--json", "-c", "conda-forge", f"{name}={version}"))
        builds = reply["result"]["pkgs"] or sys.exit(f"conda-forge has no {name} {version}")
        environment(name, builds[0]["url"])
    return next((HOME / name).glob("lib/python*/site-packages"))


def in_triton(module: str, *arguments: str | Path) -> str:
    """The output of one of this project's modules, run in a Python that has Triton and NumPy."""
    python = environment("triton", "python=3.13", "triton=3.6.0", "numpy") / "bin/python"
    return must(python, "-B", "-m", module, *arguments, folder=PROJECT)
