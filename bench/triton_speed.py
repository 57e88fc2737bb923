"""Times real Triton's whole compile with and without Wavesmith, and runs the code."""

import argparse
import json
import os
import statistics
import sys
import tempfile
from pathlib import Path

from bench import conda, launches, objects
from bench.agreement import disagreement
from bench.tools import PROJECT, must

BACK_ENDS = ("llvm", "wavesmith")
FIGURES = {
    "whole": "the suite, whole compile",
    "first": "a first kernel, with loading",
    "hash": "before it, Triton's hash of itself",
}


def compile_suite(back_end: str, target: str, folder: Path, options: argparse.Namespace) -> dict[str, float]:
    """Each round has a new process and an empty cache, so nothing has seen these kernels before."""
    folder.mkdir()
    output = conda.in_triton("bench.triton_timing", back_end, options.suite, target, options.clock, folder)
    seconds: dict[str, float] = json.loads(output)
    return seconds


def agree(target: str, folder: Path) -> bool:
    """Runs both back ends' code of the first round, and compares what it computes."""
    modules = sorted((folder / "wavesmith0").glob("*.hsaco"))
    ours, our_failures = launches.execute(modules, lambda code: code, folder / "wavesmith", "--strict")
    theirs, their_failures = launches.execute(modules, lambda code: folder / "llvm0" / code.name, folder / "llvm")
    failures = our_failures | their_failures
    for code in modules:
        key = (code.stem, 0)
        if key not in failures and (text := disagreement(launches.read(code)[0], ours[key], theirs[key])):
            failures[key] = f"{code.stem}: {text}"
    print(f"{target}: {len(modules) - len(failures)} of {len(modules)} kernels agree", *failures.values(), sep="\n  ")
    return bool(modules) and not failures


def measure(target: str, folder: Path, options: argparse.Namespace) -> bool:
    times = [
        {back_end: compile_suite(back_end, target, folder / f"{back_end}{number}", options) for back_end in BACK_ENDS}
        for number in range(options.rounds)
    ]
    passed = agree(target, folder)
    for key, title in FIGURES.items():
        theirs, ours = (statistics.median(each[back_end][key] for each in times) for back_end in BACK_ENDS)
        print(f"  {title}: {theirs:.3f} s with LLVM, {ours:.3f} s with Wavesmith, {theirs / ours:.2f}x", flush=True)
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m bench.triton_speed", description=__doc__)
    parser.add_argument("targets", nargs="+", choices=objects.REGISTER_FILES)
    parser.add_argument("--suite", default="serving", choices=("serving", "triton"))
    parser.add_argument("--rounds", type=int, default=1, choices=range(1, 10), metavar="N", help="take the median of N")
    parser.add_argument("--clock", default="wall", choices=("wall", "cpu"), help="cpu suits a busy machine")
    options = parser.parse_args()
    os.environ["PYTHONPATH"] = str(PROJECT / "python")
    if "WAVESMITH" not in os.environ:
        must(PROJECT / "scripts/native")
        os.environ["WAVESMITH"] = str(PROJECT / "target/native/wavesmith")
    conda.in_triton("compileall", "-q", *PROJECT.glob("python/wavesmith*"))  # As pip does when it installs them.
    passed = []
    for target in options.targets:
        with tempfile.TemporaryDirectory() as folder:
            passed.append(measure(target, Path(folder), options))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
