"""Does every module compile, and does every launch give its expected values?"""

import json
import statistics
from collections.abc import Callable
from pathlib import Path

from bench import objects
from bench.corpus import llvm_object
from bench.measurement import Report, Workload
from bench.tools import WAVESMITH, each, run, wavesmith

# A module's name and a launch's position in its launch file.
LaunchId = tuple[str, int]


def measure_compile(work: Workload) -> Report:
    """Each module compiles to an object that LLVM decodes, with the same kernels as LLVM's own."""
    messages = wavesmith(work.target, work.modules, work.folder).stderr.splitlines()

    def fault(ir: Path) -> str | None:
        ours, theirs = work.our_object(ir), llvm_object(ir)
        if not ours.exists():
            return next((line for line in messages if line.startswith(str(ir))), f"{ir.name}: no output")
        if objects.instructions(ours) is None and objects.instructions(theirs) is not None:
            return f"{ir.name}: LLVM cannot decode the object"
        if objects.kernels(ours).keys() != objects.kernels(theirs).keys():
            return f"{ir.name}: the metadata lists other kernels than LLVM's"
        return None

    failures = [text for text in each(fault, work.modules) if text]
    return Report(f"{len(work.modules) - len(failures)} of {len(work.modules)} modules compile", failures)


def measure_run(work: Workload) -> Report | None:
    """Runs LLVM's code, which tests the emulator, and then Wavesmith's, and compares the instructions executed."""
    modules = [ir for ir in work.modules if ir.with_suffix(".json").exists()]
    if not modules:
        return None
    wavesmith(work.target, modules, work.folder)
    theirs, their_failures = execute(modules, llvm_object, work.folder / "llvm")
    ours, our_failures = execute(modules, work.our_object, work.folder / "wavesmith")
    figures = f"{len(ours)} of {len(ours) + len(our_failures)} launches right (LLVM's code: {len(theirs)})"
    if ratios := [ours[launch] / theirs[launch] for launch in ours.keys() & theirs.keys()]:
        figures += f", executed instructions {statistics.geometric_mean(ratios):.3f}x"
    return Report(figures, their_failures + our_failures)


def execute(modules: list[Path], code: Callable[[Path], Path], folder: Path) -> tuple[dict[LaunchId, int], list[str]]:
    """The instructions executed by each launch that is right, and a line on each that is not."""
    folder.mkdir()
    names: dict[LaunchId, str] = {}
    for ir in modules:
        launches = json.loads(ir.with_suffix(".json").read_text())["launches"]
        for position, launch in enumerate(launches):
            names[ir.stem, position] = launch["name"]
            launch["name"] = str(position)
        (folder / f"{ir.stem}.json").write_text(json.dumps({"code": str(code(ir)), "launches": launches}))
    executed: dict[LaunchId, int] = {}
    errors: dict[LaunchId, str] = {}
    for line in run(WAVESMITH, "run", "--json", *sorted(folder.iterdir())).stdout.splitlines():
        reply = json.loads(line)
        launch_id = (Path(reply["file"]).stem, int(reply["name"] or 0))
        if reply["error"]:
            errors[launch_id] = reply["error"].split("error: ", 1)[-1]
        else:
            executed[launch_id] = reply["instructions"]
    return executed, [
        f"{folder.name}: {launch_id[0]} / {name}: {errors.get(launch_id, 'no result')}"
        for launch_id, name in names.items()
        if launch_id not in executed
    ]
