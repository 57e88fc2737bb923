"""Does Wavesmith serve in llc's place, called as AMDGPU.jl calls llc and followed by LLVM's linker?"""

from pathlib import Path

from bench import launches
from bench.measurement import Report, Workload
from bench.objects import wave_size
from bench.tools import WAVESMITH, each, run


def build(work: Workload, ir: Path) -> str | None:
    """Goes from bitcode to a linked object, and tells what went wrong. To AMDGPU.jl, any output is a warning."""
    bitcode, unlinked = work.folder / f"{ir.stem}.bc", work.folder / f"{ir.stem}.o"
    waves = ",".join(f"{'+' if size == wave_size(work.target) else '-'}wavefrontsize{size}" for size in (32, 64))
    flags = ["-mtriple=amdgcn-amd-amdhsa", f"-mcpu={work.target}", f"-mattr={waves}", "--relocation-model=pic"]
    steps: list[list[str | Path]] = [
        ["llvm-as-22", ir, "-o", bitcode],
        [WAVESMITH, "llc", bitcode, *flags, "-filetype=obj", "-o", unlinked],
        ["ld.lld-22", "-shared", unlinked, "-o", work.our_object(ir)],
    ]
    for step in steps:
        finished = run(*step)
        if finished.returncode or finished.stdout or finished.stderr:
            return f"{ir.name}: {step[0]} ended with {finished.returncode}: {finished.stdout}{finished.stderr}".strip()
    return None


def measure(work: Workload) -> Report:
    failures = [text for text in each(lambda ir: build(work, ir), work.modules) if text]
    figures = f"{len(work.modules) - len(failures)} of {len(work.modules)} modules compile and link"
    if launched := work.with_expected_values():
        right, wrong = launches.execute(launched, work.our_object, work.folder / "wavesmith")
        figures += f", {len(right)} of {len(right) + len(wrong)} launches right"
        failures += wrong.values()
    return Report(figures, failures)
