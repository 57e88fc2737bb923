"""How good is the code? Static figures beside those of llc -O3, as geometric means of ratios; below 1 is better."""

from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from bench import objects
from bench.layout import llvm_object
from bench.measurement import Report, Workload
from bench.tools import each

WORST_SHOWN = 3
# Added to both sides, so that none against a little is not an infinite ratio.
SCRATCH_FLOOR = 64


@dataclass(frozen=True)
class Figures:
    instructions: int
    round_trips: int
    kernels: dict[str, objects.Kernel]


def figures(path: Path) -> Figures | None:
    code = objects.instructions(path)
    return Figures(objects.work(code), objects.round_trips(code), objects.kernels(path)) if code else None


def measure(work: Workload) -> Report:
    work.compile(work.modules)
    rows = each(lambda ir: (ir.stem, figures(work.our_object(ir)), figures(llvm_object(ir))), work.modules)
    failures = [f"{name}: no code" for name, ours, theirs in rows if theirs and not ours]
    both = [(name, ours, theirs) for name, ours, theirs in rows if ours and theirs]
    if not both:
        return Report("nothing compiled", failures)
    kernels = [
        (ours.kernels[name], theirs.kernels[name])
        for _, ours, theirs in both
        for name in ours.kernels.keys() & theirs.kernels.keys()
    ]
    ratios = {
        "instructions": [ours.instructions / theirs.instructions for _, ours, theirs in both],
        "round trips": [(ours.round_trips + 1) / (theirs.round_trips + 1) for _, ours, theirs in both],
        "waves lost": [theirs.waves(work.target) / ours.waves(work.target) for ours, theirs in kernels],
        "scratch": [(ours.scratch + SCRATCH_FLOOR) / (theirs.scratch + SCRATCH_FLOOR) for ours, theirs in kernels],
    }
    worst = sorted(both, key=lambda row: row[2].instructions / row[1].instructions)[:WORST_SHOWN]
    return Report(
        ", ".join(f"{name} {geometric_mean(values):.3f}x" for name, values in ratios.items() if values),
        failures,
        [f"{name}: {ours.instructions} instructions, LLVM {theirs.instructions}" for name, ours, theirs in worst],
    )
