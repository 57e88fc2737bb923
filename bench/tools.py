"""Runs the programs that the benchmarks depend on: Wavesmith and LLVM."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

PROJECT = Path(__file__).resolve().parent.parent
WAVESMITH = os.environ.get("WAVESMITH", str(PROJECT / "wavesmith"))

Item = TypeVar("Item")
Result = TypeVar("Result")
Finished = subprocess.CompletedProcess[str]


def run(*command: str | Path, folder: Path | None = None, stdin: str | None = None) -> Finished:
    try:
        return subprocess.run(
            command, cwd=folder, input=stdin, capture_output=True, text=True, errors="replace", check=False
        )
    except FileNotFoundError:
        sys.exit(f"{command[0]} is not installed; docs/reference/benchmarks.md lists what is needed")


def must(*command: str | Path, folder: Path | None = None, stdin: str | None = None) -> str:
    """The output of a command that has to succeed."""
    finished = run(*command, folder=folder, stdin=stdin)
    if finished.returncode:
        sys.exit(f"{command[0]} failed:\n{finished.stderr[-2000:]}")
    return finished.stdout


def each(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Maps on all cores."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(function, items))


def clang(target: str) -> list[str]:
    """The start of a command that compiles OpenCL or IR."""
    return ["clang-22", "-target", "amdgcn-amd-amdhsa", f"-mcpu={target}", "-w"]


def llc(target: str, ir: Path, output: Path, level: str = "-O3") -> Finished:
    return run("llc-22", "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={target}", "-filetype=obj", level, ir, "-o", output)


def wavesmith(target: str, files: Iterable[Path], folder: Path, *options: str) -> Finished:
    return run(WAVESMITH, "compile", f"-mcpu={target}", *options, "--out-dir", folder, *files)


def built_program() -> tuple[Path, Path]:
    """The JVM and the jar that ./wavesmith runs without a native build."""
    must(PROJECT / "scripts/jvm", "--version")
    home = PROJECT / "target/launcher"
    build, jdk = (home / "current").read_text().splitlines()[:2]
    return Path(jdk, "bin/java"), home / build / "wavesmith.jar"
