"""Compiles a suite, and prints its times as JSON. Runs in Triton's Python, given BACK_END SUITE TARGET CLOCK FOLDER."""

import dataclasses
import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from unittest import mock

import triton

from bench import triton_suite
from bench.production import serving
from bench.triton_case import Case, compile_case, write_launch

CLOCKS: dict[str, Callable[[], float]] = {"wall": time.perf_counter, "cpu": time.process_time}


def first_case() -> Case:
    """A small kernel that is in no suite."""
    case = next(triton_suite.vector_cases())
    return dataclasses.replace(case, arguments=case.arguments | {"BLOCK": 512})


def main(back_end: str, suite: str, target: str, clock: Callable[[], float], folder: Path) -> None:
    triton.knobs.cache.dir = str(folder / "cache")
    first, cases = first_case(), list(serving.cases(target) if suite == "serving" else triton_suite.cases())

    # Once in a process, Triton hashes its own files. That takes longer than a small kernel, with either back end.
    start = clock()
    triton.runtime.cache.triton_key()
    seconds = {"hash": clock() - start, "whole": 0.0}

    start = clock()
    if back_end == "wavesmith":
        import wavesmith_triton

        wavesmith_triton.enable()
    compile_case(first, target)
    seconds["first"] = clock() - start

    for case in cases:
        with mock.patch.dict(os.environ, case.environment):
            start = clock()
            compiled = compile_case(case, target)
            seconds["whole"] += clock() - start
        if (b"Linker: LLD" in compiled.kernel) != (back_end == "llvm"):
            sys.exit(f"{case.name} was not compiled by {back_end}")
        code = folder / f"{case.name}.hsaco"
        code.write_bytes(compiled.kernel)
        write_launch(case, compiled, code)
    print(json.dumps(seconds))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], sys.argv[3], CLOCKS[sys.argv[4]], Path(sys.argv[5]))
