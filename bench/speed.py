"""How many times faster than llc is a compile, on one thread?"""

import math
import shutil
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from bench.measurement import Report, Workload
from bench.tools import Finished, llc, wavesmith

SAMPLE_SIZE = 80
# The shorter batch holds at least this many seconds of LLVM's work, which is enough to warm the JVM.
WARM_UP_SECONDS = 40


class CompileError(Exception):
    pass


def seconds(command: Callable[[], Finished]) -> float:
    start = time.perf_counter()
    finished = command()
    if finished.returncode:
        raise CompileError(finished.stderr.partition("\n")[0])
    return time.perf_counter() - start


def measure(work: Workload) -> Report:
    """Warm: start-up is left out on both sides. Command: one whole process for each module."""
    sample = work.modules[:: max(1, len(work.modules) // SAMPLE_SIZE)]

    def llvm(ir: Path, level: str = "-O3") -> float:
        return seconds(lambda: llc(work.target, ir, work.folder / "llc.o", level))

    def ours(*files: Path) -> float:
        return seconds(lambda: wavesmith(work.target, files, work.folder, "--threads", "1"))

    def batch(rounds: int) -> float:
        return ours(*(Path(shutil.copy(ir, work.folder / f"{n}-{ir.name}")) for n in range(rounds) for ir in sample))

    empty = work.folder / "empty.ll"
    empty.touch()
    try:
        ours(*sample)
        start_up = statistics.median(llvm(empty) for _ in range(9))
        whole = [llvm(ir) for ir in sample]
        optimised = sum(whole) - start_up * len(sample)
        unoptimised = sum(llvm(ir, "-O0") - start_up for ir in sample)
        rounds = max(2, math.ceil(WARM_UP_SECONDS / max(optimised, 0.01)))
        warm = (batch(4 * rounds) - batch(rounds)) / (3 * rounds)
        command = statistics.geometric_mean(theirs / ours(ir) for theirs, ir in zip(whole, sample, strict=True))
    except CompileError as error:
        return Report("not timed", [str(error)])
    if min(warm, optimised) <= 0:
        return Report("not timed", ["the machine was too busy; run it again"])
    return Report(f"warm {optimised / warm:.1f}x (against -O0 {unoptimised / warm:.1f}x), one command {command:.2f}x")
