"""How many times faster than LLVM is a compile, on one thread? On raw IR, LLVM runs its optimizer too."""

import math
import shutil
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from bench.measurement import Report, Workload
from bench.tools import Finished, clang, llc, run, wavesmith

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
    """Warm: start-up is left out on both sides. Command: one whole command for each module."""
    if work.needs_linking():
        return Report("not timed", ["its raw IR lacks the device libraries, which only Wavesmith would have to link"])
    sample = [work.our_input(ir) for ir in work.modules[:: max(1, len(work.modules) // SAMPLE_SIZE)]]

    def llvm(ir: Path, level: str = "-O3") -> float:
        output = work.folder / "llvm.o"
        if work.raw:
            return seconds(lambda: run(*clang(work.target), "-nogpulib", level, "-c", ir, "-o", output))
        return seconds(lambda: llc(work.target, ir, output, level))

    def ours(*files: Path) -> float:
        return seconds(lambda: wavesmith(work.target, files, work.folder, "--threads", "1"))

    def batch(rounds: int) -> float:
        return ours(*(Path(shutil.copy(ir, work.folder / f"{n}-{ir.name}")) for n in range(rounds) for ir in sample))

    empty = work.folder / "empty.ll"
    empty.touch()
    try:
        ours(*sample)
        start_up = statistics.median(llvm(empty) for _ in range(9))
        levels = [[llvm(ir, level) for ir in sample] for level in ("-O3", "-O0")]
        work_alone = [sum(level) - start_up * len(sample) for level in levels]
        rounds = max(2, math.ceil(WARM_UP_SECONDS / max(work_alone[0], 0.01)))
        warm = (batch(4 * rounds) - batch(rounds)) / (3 * rounds)
        commands = [ours(ir) for ir in sample]
    except CompileError as error:
        return Report("not timed", [str(error)])
    if min(warm, *work_alone) <= 0:
        return Report("not timed", ["the machine was too busy; run it again"])
    ratios = {
        "warm": [theirs / warm for theirs in work_alone],
        "command": [mean_ratio(level, commands) for level in levels],
    }
    return Report(
        ", ".join(f"{name} {o3:.2f}x (against -O0 {o0:.2f}x)" for name, (o3, o0) in ratios.items()),
        speed_ups={"in a running process": ratios["warm"][0], "as one whole command": ratios["command"][0]},
    )


def mean_ratio(theirs: list[float], ours: list[float]) -> float:
    return statistics.geometric_mean(a / b for a, b in zip(theirs, ours, strict=True))
