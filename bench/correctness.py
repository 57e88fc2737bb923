"""Does every module compile, and does every launch give its expected values?"""

import statistics
from pathlib import Path

from bench import objects
from bench.launches import execute
from bench.layout import llvm_object
from bench.measurement import Report, Workload
from bench.tools import PROJECT, WAVESMITH, each, must


def measure_compile(work: Workload) -> Report:
    """Each module compiles to an object that LLVM decodes, with the same kernels as LLVM's own."""
    messages = work.compile(work.modules).stderr.splitlines()

    def fault(ir: Path) -> str | None:
        ours, theirs = work.our_object(ir), llvm_object(ir)
        if not ours.exists():
            return next(
                (line for line in messages if line.startswith(str(work.our_input(ir)))), f"{ir.name}: no output"
            )
        if objects.instructions(ours) is None and objects.instructions(theirs) is not None:
            return f"{ir.name}: LLVM cannot decode the object"
        if objects.kernels(ours).keys() != objects.kernels(theirs).keys():
            return f"{ir.name}: the metadata lists other kernels than LLVM's"
        return None

    failures = [text for text in each(fault, work.modules) if text]
    return Report(f"{len(work.modules) - len(failures)} of {len(work.modules)} modules compile", failures)


def measure_run(work: Workload) -> Report | None:
    """Runs LLVM's code, which tests the emulator, and then Wavesmith's, and compares the instructions executed."""
    modules = work.with_expected_values()
    if not modules:
        return None
    work.compile(modules)
    theirs, their_failures = execute(modules, llvm_object, work.folder / "llvm")
    ours, our_failures = execute(modules, work.our_object, work.folder / "wavesmith", "--strict")
    figures = f"{len(ours)} of {len(ours) + len(our_failures)} launches right (LLVM's code: {len(theirs)})"
    if ratios := [
        ours[launch]["instructions"] / theirs[launch]["instructions"] for launch in ours.keys() & theirs.keys()
    ]:
        figures += f", executed instructions {statistics.geometric_mean(ratios):.3f}x"
    return Report(figures, [*their_failures.values(), *our_failures.values()])


def measure_gpu(work: Workload) -> Report | None:
    """Runs LLVM's code and then Wavesmith's on a real GPU. A launch that fails with both tells nothing of Wavesmith."""
    modules = work.with_expected_values()
    if not modules:
        return None
    must(WAVESMITH, "run", "--device=hip", f"-mcpu={work.target}", PROJECT / "examples/saxpy.json")
    work.compile(modules)
    theirs, their_failures = execute(modules, llvm_object, work.folder / "llvm", "--device=hip")
    ours, our_failures = execute(modules, work.our_object, work.folder / "wavesmith", "--device=hip")
    return Report(
        f"{len(ours)} of {len(ours) + len(our_failures)} launches right on the GPU (LLVM's code: {len(theirs)})",
        [text for launch, text in our_failures.items() if launch in theirs] if theirs else ["no launch could be tried"],
        list(their_failures.values()),
    )
