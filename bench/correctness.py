"""Does every module compile, and does every launch give its expected values?"""

import json
import statistics
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from bench import objects
from bench.corpus import llvm_object
from bench.measurement import Report, Workload
from bench.tools import PROJECT, WAVESMITH, each, must, run, wavesmith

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
    ours, our_failures = execute(modules, work.our_object, work.folder / "wavesmith", "--strict")
    figures = f"{len(ours)} of {len(ours) + len(our_failures)} launches right (LLVM's code: {len(theirs)})"
    if ratios := [ours[launch] / theirs[launch] for launch in ours.keys() & theirs.keys()]:
        figures += f", executed instructions {statistics.geometric_mean(ratios):.3f}x"
    return Report(figures, [*their_failures.values(), *our_failures.values()])


def measure_gpu(work: Workload) -> Report | None:
    """Runs LLVM's code and then Wavesmith's on a real GPU. A launch that fails with both tells nothing of Wavesmith."""
    modules = [ir for ir in work.modules if ir.with_suffix(".json").exists()]
    if not modules:
        return None
    must(WAVESMITH, "run", "--device=hip", f"-mcpu={work.target}", PROJECT / "examples/saxpy.json")
    wavesmith(work.target, modules, work.folder)
    theirs, their_failures = execute(modules, llvm_object, work.folder / "llvm", "--device=hip")
    ours, our_failures = execute(modules, work.our_object, work.folder / "wavesmith", "--device=hip")
    return Report(
        f"{len(ours)} of {len(ours) + len(our_failures)} launches right on the GPU (LLVM's code: {len(theirs)})",
        [text for launch, text in our_failures.items() if launch in theirs] if theirs else ["no launch could be tried"],
        list(their_failures.values()),
    )


def run_files(files: list[Path], *options: str) -> Iterator[dict[str, Any]]:
    """Each launch's reply. A fault on a GPU ends the process, so the files after the faulty one are run anew."""
    while files:
        finished = run(WAVESMITH, "run", "--json", *options, *files)
        replies = [json.loads(line) for line in finished.stdout.splitlines() if line.startswith('{"file"')]
        yield from replies
        files = [] if finished.returncode in (0, 1) else files[len({reply["file"] for reply in replies}) + 1 :]


def execute(
    modules: list[Path], code: Callable[[Path], Path], folder: Path, *options: str
) -> tuple[dict[LaunchId, int], dict[LaunchId, str]]:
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
    for reply in run_files(sorted(folder.iterdir()), *options):
        launch_id = (Path(reply["file"]).stem, int(reply["name"] or 0))
        if reply["error"]:
            errors[launch_id] = reply["error"].split("error: ", 1)[-1]
        else:
            executed[launch_id] = reply["instructions"]
    return executed, {
        launch_id: f"{folder.name}: {launch_id[0]} / {name}: {errors.get(launch_id, 'no result')}"
        for launch_id, name in names.items()
        if launch_id not in executed
    }
