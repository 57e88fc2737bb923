"""Times wavesmith.compile, and watches memory over many compiles from many threads."""

import argparse
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench.tools import PROJECT

sys.path.insert(0, str(PROJECT / "python"))
import wavesmith

EXAMPLES = [file.read_text() for file in sorted((PROJECT / "examples").glob("*.ll"))]
SAXPY = (PROJECT / "examples/saxpy.ll").read_text()
TARGETS = ("gfx1100", "gfx942", "gfx1201")
THREADS = 8
STAGES = 5
# What the peak may gain after the first stage, in which the heap takes its size.
ALLOWED_GROWTH = 1.1


def milliseconds() -> float:
    start = time.perf_counter()
    wavesmith.compile(SAXPY, "gfx1100")
    return (time.perf_counter() - start) * 1000


def megabytes(figure: str) -> float:
    return int(Path("/proc/self/status").read_text().partition(f"{figure}:")[2].split()[0]) / 1024


def is_refused(number: int) -> bool:
    """Each module is new, and every fifth is cut short. Every seventh has a compiler of its own."""
    ir = EXAMPLES[number % len(EXAMPLES)].replace("amdgpu_kernel void @", f"amdgpu_kernel void @n{number}")
    if number % 5 == 0:
        ir = ir[: ir.rindex("ret void")]
    target = TARGETS[number % len(TARGETS)]
    try:
        if number % 7 == 0:
            wavesmith.Compiler(target).compile(ir, assembly=True)
        else:
            wavesmith.compile(ir, target)
    except wavesmith.CompileError:
        return True
    return False


def peaks(compiles: int) -> list[float]:
    """Each stage has new threads."""
    found = []
    for stage in range(STAGES):
        numbers = range(stage * compiles // STAGES, (stage + 1) * compiles // STAGES)
        with ThreadPoolExecutor(THREADS) as pool:
            if list(pool.map(is_refused, numbers)) != [number % 5 == 0 for number in numbers]:
                sys.exit("the wrong modules were refused")
        found.append(megabytes("VmHWM"))
        print(f"after {numbers.stop} compiles: {megabytes('VmRSS'):.0f} MB resident, {found[-1]:.0f} MB at most")
    return found


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m bench.python_speed", description=__doc__)
    parser.add_argument("--compiles", type=int, default=10_000)
    options = parser.parse_args()
    print(f"saxpy: {milliseconds():.2f} ms for the first compile, with loading")
    print(f"saxpy: {statistics.median(milliseconds() for _ in range(1000)):.3f} ms for the median of 1,000 more")
    found = peaks(options.compiles)
    return 0 if found[-1] <= found[0] * ALLOWED_GROWTH else 1


if __name__ == "__main__":
    sys.exit(main())
