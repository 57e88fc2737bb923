"""Measures Wavesmith beside LLVM 22 on real programs. docs/benchmarks.md explains the figures."""

import argparse
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench import corpus, correctness, drop_in, objects, quality, speed
from bench.measurement import Report, Workload

FAILURES_SHOWN = 12
MEASUREMENTS: dict[str, Callable[[Workload], Report | None]] = {
    "compile": correctness.measure_compile,
    "run": correctness.measure_run,
    "gpu": correctness.measure_gpu,
    "llc": drop_in.measure,
    "quality": quality.measure,
    "speed": speed.measure,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m bench", description=__doc__)
    parser.add_argument("measurement", choices=MEASUREMENTS)
    parser.add_argument("targets", nargs="+", choices=objects.REGISTER_FILES)
    parser.add_argument("--suite", action="append", choices=corpus.SUITES, help="may be repeated; the default is all")
    parser.add_argument("--only", default="", metavar="REGEX", help="take only the modules whose names match")
    options = parser.parse_args()
    reports = []
    for target in options.targets:
        for suite in options.suite or corpus.SUITES:
            modules = [ir for ir in corpus.modules(target, suite) if re.search(options.only, ir.name)]
            with tempfile.TemporaryDirectory() as folder:
                report = MEASUREMENTS[options.measurement](Workload(target, modules, Path(folder))) if modules else None
            if report:
                reports.append(report)
                print(f"{target} {suite}: {report.figures}", flush=True)
                for line in report.failures[:FAILURES_SHOWN] + report.remarks:
                    print(f"  {line}")
    if not reports:
        print("there is nothing to measure in these modules", file=sys.stderr)
    return 1 if not reports or any(report.failures for report in reports) else 0


if __name__ == "__main__":
    sys.exit(main())
