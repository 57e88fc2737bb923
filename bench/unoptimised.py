"""Compiles what clang's front end alone writes, with --device-libs, beside what the whole of LLVM makes of it."""

import argparse
import re
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

from bench import corpus, correctness, objects
from bench.measurement import Report, Workload
from bench.tools import each, wavesmith

BUILDERS = {"piglit": corpus.build_piglit, "darktable": corpus.build_darktable, "hashcat": corpus.build_hashcat}
MAX_RATIO = 1.25
SHOWN = 8


def front_end_output(target: str, suite: str, cache: Path) -> Path:
    """The folder with the suite's unoptimised IR and launch files, built on first use."""
    folder = cache / target / suite
    if not (folder / "complete").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        BUILDERS[suite](target, folder, optimised=False)
        (folder / "complete").touch()
    return folder


def count(path: Path) -> int:
    return objects.work(objects.instructions(path) or []) if path.exists() else 0


def llvm_count(ir: Path, optimised: Path) -> int:
    """The instructions that LLVM makes of the same source, counted once."""
    note = ir.with_suffix(".count")
    if not note.exists():
        note.write_text(str(count(corpus.llvm_object(optimised / ir.name))))
    return int(note.read_text())


def measure(work: Workload, optimised: Path, *, launch: bool) -> Report:
    libraries = ("--device-libs", str(corpus.device_libraries()))
    messages = wavesmith(work.target, work.modules, work.folder, *libraries).stderr.splitlines()
    failures = [line for line in messages if "error: " in line]
    rows = each(lambda ir: (ir.stem, count(work.our_object(ir)), llvm_count(ir, optimised)), work.modules)
    failures += [f"{name}: no code" for name, ours, theirs in rows if theirs and not ours]
    both = sorted((row for row in rows if row[1] and row[2]), key=lambda row: row[2] / row[1])
    if not both:
        return Report("nothing compiled", failures or ["no module has code"])
    ratio = geometric_mean(ours / theirs for _, ours, theirs in both)
    if ratio > MAX_RATIO:
        failures.append(f"the instruction ratio is above {MAX_RATIO}")
    figures = f"{len(both)} modules, instructions {ratio:.3f}x"
    launched = [ir for ir in work.modules if launch and ir.with_suffix(".json").exists()]
    if launched:
        right, wrong = correctness.execute(launched, work.our_object, work.folder / "wavesmith")
        figures += f", {len(right)} of {len(right) + len(wrong)} launches right"
        failures += wrong.values()
    worst = [f"{name}: {ours} instructions, LLVM {theirs}" for name, ours, theirs in both[:SHOWN]]
    return Report(figures, failures, worst)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m bench.unoptimised", description=__doc__)
    parser.add_argument("target", choices=objects.REGISTER_FILES)
    parser.add_argument("--suite", choices=BUILDERS, default="piglit")
    parser.add_argument("--only", default="", metavar="REGEX", help="take only the modules whose names match")
    parser.add_argument("--cache", type=Path, default=corpus.ROOT / "unoptimised", help="where clang's output is kept")
    parser.add_argument("--no-launch", action="store_true", help="only count instructions")
    options = parser.parse_args()
    references = corpus.modules(options.target, options.suite)
    folder = front_end_output(options.target, options.suite, options.cache.resolve())
    modules = [folder / ir.name for ir in references if re.search(options.only, ir.name)]
    if not modules:
        sys.exit("there is nothing to measure in these modules")
    with tempfile.TemporaryDirectory() as scratch:
        work = Workload(options.target, modules, Path(scratch))
        report = measure(work, references[0].parent, launch=not options.no_launch)
    print(f"{options.target} {options.suite}: {report.figures}")
    for line in report.failures[: 4 * SHOWN] + report.remarks:
        print(f"  {line}")
    return 1 if report.failures else 0


if __name__ == "__main__":
    sys.exit(main())
