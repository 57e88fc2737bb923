"""Times real Triton's whole compile with and without Wavesmith, and runs the code. docs/triton.md has the figures."""

import argparse
import json
import os
import statistics
import sys
import tempfile
from pathlib import Path

from bench import conda, objects
from bench.launches import run_files
from bench.tools import PROJECT, WAVESMITH, must

BACK_ENDS = ("llvm", "wavesmith")
FIGURES = {
    "whole": "the suite, whole compile",
    "last stages": "the suite, amdgcn and hsaco stages",
    "first": "a first kernel, with all start-up",
}


def compile_suite(back_end: str, target: str, folder: Path) -> dict[str, float]:
    """Each round has a new process, an empty cache and a new server, so nothing has seen these kernels before."""
    folder.mkdir()
    try:
        output = conda.in_triton("bench.triton_timing", back_end, target, folder)
    finally:
        must(WAVESMITH, "server", "stop")
    seconds: dict[str, float] = json.loads(output)
    return seconds


def measure(target: str, rounds: int, folder: Path) -> bool:
    """Prints the median times, and says whether each kernel that Wavesmith compiled passed its launch."""
    times = [
        {back_end: compile_suite(back_end, target, folder / f"{back_end}{number}") for back_end in BACK_ENDS}
        for number in range(rounds)
    ]
    files = sorted((folder / "wavesmith0").glob("*.json"))
    replies = list(run_files(files))
    errors = [reply["error"] for reply in replies if reply["error"]]
    right = len(replies) - len(errors)
    print(f"{target}: {right} of {len(files)} kernels pass their launches", *errors, sep="\n  ")
    for key, title in FIGURES.items():
        theirs, ours = (statistics.median(each[back_end][key] for each in times) for back_end in BACK_ENDS)
        print(f"  {title}: {theirs:.2f} s with LLVM, {ours:.2f} s with Wavesmith, {theirs / ours:.2f}x", flush=True)
    return 0 < right == len(files)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m bench.triton_speed", description=__doc__)
    parser.add_argument("targets", nargs="+", choices=objects.REGISTER_FILES)
    parser.add_argument("--rounds", type=int, default=1, choices=range(1, 10), metavar="N", help="take the median of N")
    options = parser.parse_args()
    os.environ.update(PYTHONPATH=str(PROJECT / "python"), WAVESMITH=WAVESMITH)
    must(WAVESMITH, "server", "stop")
    passed = []
    for target in options.targets:
        with tempfile.TemporaryDirectory() as folder:
            passed.append(measure(target, options.rounds, Path(folder)))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
