"""Measures Wavesmith beside LLVM 22 on real programs. docs/reference/benchmarks.md explains the figures."""

import argparse
import re
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench import chart, corpus, correctness, cycles, drop_in, objects, quality, speed
from bench.corpus import GENERAL, PRODUCTION
from bench.measurement import Report, Workload

FAILURES_SHOWN = 12


@dataclass(frozen=True)
class Measurement:
    """The suites are the defaults. A measurement that has none for raw IR does not take --raw."""

    measure: Callable[[Workload], Report | None]
    suites: Sequence[str]
    raw_suites: Sequence[str] = ()


MEASUREMENTS = {
    "compile": Measurement(correctness.measure_compile, GENERAL + PRODUCTION, corpus.OPENCL + PRODUCTION),
    "run": Measurement(correctness.measure_run, ("piglit", "triton"), ("piglit",)),
    "gpu": Measurement(correctness.measure_gpu, ("piglit", "triton"), ("piglit",)),
    "llc": Measurement(drop_in.measure, GENERAL),
    "quality": Measurement(quality.measure, GENERAL, corpus.OPENCL),
    "cycles": Measurement(cycles.measure, PRODUCTION, PRODUCTION),
    "speed": Measurement(speed.measure, GENERAL + PRODUCTION, PRODUCTION),
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m bench", description=__doc__)
    parser.add_argument("measurement", choices=MEASUREMENTS)
    parser.add_argument("targets", nargs="+", choices=objects.REGISTER_FILES)
    parser.add_argument("--suite", action="append", choices=corpus.SUITES, help="may be repeated")
    parser.add_argument("--only", default="", metavar="REGEX", help="take only the modules whose names match")
    parser.add_argument("--raw", action="store_true", help="give Wavesmith the IR from before LLVM's optimizer")
    parser.add_argument("--chart", type=Path, metavar="FILE.svg", help="draw the figures of speed")
    options = parser.parse_args()
    if options.chart and options.measurement != "speed":
        parser.error("only speed draws a chart")
    measurement = MEASUREMENTS[options.measurement]
    defaults = measurement.raw_suites if options.raw else measurement.suites
    if not defaults:
        parser.error(f"{options.measurement} does not take --raw")
    options.suite = options.suite or defaults
    return options


def measure(options: argparse.Namespace, target: str, suite: str) -> Report | None:
    modules = [ir for ir in corpus.modules(target, suite, raw=options.raw) if re.search(options.only, ir.name)]
    if not modules:
        return None
    with tempfile.TemporaryDirectory() as folder:
        work = Workload(target, corpus.SUITES[suite], modules, Path(folder), options.raw)
        return MEASUREMENTS[options.measurement].measure(work)


def main() -> int:
    options = parse_options()
    reports = {}
    for target in options.targets:
        for suite in options.suite:
            if report := measure(options, target, suite):
                reports[f"{target} {suite}"] = report
                print(f"{target} {suite}: {report.figures}")
                for line in report.failures[:FAILURES_SHOWN] + report.remarks:
                    print(f"  {line}")
                sys.stdout.flush()
    failed = any(report.failures for report in reports.values())
    if timings := [timing for report in reports.values() for timing in report.timings]:
        print(f"all{', without the launches that failed' if failed else ''}: {cycles.summary(timings)}")
    if options.chart and reports and not failed:
        rows = {name: report.speed_ups for name, report in reports.items()}
        options.chart.write_text(chart.draw("Times as fast to compile as LLVM 22 at -O3, on one thread", rows), "utf-8")
    if not reports:
        print("there is nothing to measure in these modules", file=sys.stderr)
    return 1 if failed or not reports else 0


if __name__ == "__main__":
    sys.exit(main())
