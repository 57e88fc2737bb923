"""Compiles the Triton suite, and prints the seconds as JSON. Runs in Triton's Python, given BACK_END TARGET FOLDER."""

import dataclasses
import json
import sys
import time
from pathlib import Path
from typing import Any

import triton

import wavesmith_triton
from bench.tools import WAVESMITH, must
from bench.triton_case import compile_case, write_launch
from bench.triton_suite import cases


def main(back_end: str, target: str, folder: Path) -> None:
    stages: dict[str, int] = {}

    def listen(*, times: Any, **_: Any) -> None:
        stages.clear()
        stages.update(times.lowering_stages)

    triton.knobs.cache.dir = str(folder / "cache")
    triton.knobs.compilation.listener = listen
    suite = cases()

    # A process's first compile pays for much besides, so it is timed apart, on a kernel that is not in the suite.
    start = time.perf_counter()
    if back_end == "wavesmith":
        wavesmith_triton.enable()
    compile_case(dataclasses.replace(suite[0], arguments=suite[0].arguments | {"BLOCK": 512}), target)
    seconds = {"first": time.perf_counter() - start, "whole": 0.0, "last stages": 0.0}
    if back_end == "wavesmith":
        must(WAVESMITH, "server", "start")

    for case in suite:
        start = time.perf_counter()
        compiled = compile_case(case, target)
        seconds["whole"] += time.perf_counter() - start
        seconds["last stages"] += (stages["amdgcn"] + stages["hsaco"]) / 1e6
        if (b"Linker: LLD" in compiled.kernel) != (back_end == "llvm"):
            sys.exit(f"{case.name} was not compiled by {back_end}")
        code = folder / f"{case.name}.hsaco"
        code.write_bytes(compiled.kernel)
        write_launch(case, compiled, code)
    print(json.dumps(seconds))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
