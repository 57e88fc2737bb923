"""How long does the code take beside LLVM's, by the emulator's estimate? Below 1 is better."""

from statistics import geometric_mean, median

from bench import launches
from bench.agreement import disagreement
from bench.layout import llvm_object
from bench.measurement import Report, Timing, Workload

WORST_SHOWN = 5
# A launch in which LLVM's code executes fewer instructions is little but its start, so it is compared and not timed.
FEWEST_INSTRUCTIONS = 200


def measure(work: Workload) -> Report | None:
    """Both compilers' code runs on the same inputs, and a launch is timed only if the results agree."""
    modules = {ir: its for ir in work.modules if (its := launches.read(ir))}
    if not modules:
        return None
    failures = [line for line in work.compile(modules).stderr.splitlines() if "error: " in line]
    theirs, their_failures = launches.execute(list(modules), llvm_object, work.folder / "llvm")
    ours, our_failures = launches.execute(list(modules), work.our_object, work.folder / "wavesmith", "--strict")
    failures += [*their_failures.values(), *our_failures.values()]
    agreeing, timings = 0, []
    for ir, its in modules.items():
        for position, launch in enumerate(its):
            a, b = ours.get((ir.stem, position)), theirs.get((ir.stem, position))
            if not a or not b:
                continue
            name = ir.stem if len(its) == 1 else f"{ir.stem} / {launch['name']}"
            if text := disagreement(launch, a, b):
                failures.append(f"{name}: {text}")
                continue
            agreeing += 1
            if b["instructions"] >= FEWEST_INSTRUCTIONS:
                timings.append(Timing(name, a["cycles"] / b["cycles"], a["instructions"] / b["instructions"]))
    worst = sorted(timings, key=lambda timing: -timing.cycles)[:WORST_SHOWN]
    return Report(
        f"{agreeing} of {len(ours) + len(our_failures)} launches agree, {summary(timings)}",
        failures,
        [f"{timing.name}: cycles {timing.cycles:.2f}x, executed {timing.executed:.2f}x" for timing in worst],
        timings,
    )


def summary(timings: list[Timing]) -> str:
    if not timings:
        return "none timed"
    cycles, executed = spread([each.cycles for each in timings]), spread([each.executed for each in timings])
    return f"{len(timings)} timed, cycles {cycles}, executed {executed}"


def spread(ratios: list[float]) -> str:
    return f"{geometric_mean(ratios):.3f}x (median {median(ratios):.3f}x, worst {max(ratios):.2f}x)"
