"""Times the device code of ggml's mmq source through `wavesmith cc` and clang alone."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from bench import objects
from bench.conda import device_libraries
from bench.production import ggml_common
from bench.stopwatch import side_by_side
from bench.tools import WAVESMITH, must


def measure(target: str, kind: str, rounds: int, folder: Path) -> None:
    source = ggml_common.source(target, f"template-instances/mmq-instance-{kind}.cu")
    file, bundle = folder / "mmq.hip", folder / "wavesmith.hipfb"
    file.write_text(source.text)
    clang, *flags = source.command
    flags += [f"--rocm-device-lib-path={device_libraries()}", "-O3", "-c", str(file), "-o"]
    os.environ["WAVESMITH_CLANG"] = clang
    theirs, ours, front_end = side_by_side(
        rounds,
        [clang, *flags, folder / "clang.hipfb"],
        [WAVESMITH, "cc", *flags, bundle],
        [clang, *flags, folder / "mmq.bc", "-emit-llvm", "-Xclang", "-disable-llvm-passes"],
    )
    must(WAVESMITH, "check", bundle)
    print(f"{target} {kind}: clang {theirs}, wavesmith cc {ours}: {ours.gain_over(theirs)}")
    print(f"  the front end alone: {front_end}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m bench.hip_speed", description=__doc__)
    parser.add_argument("targets", nargs="+", choices=objects.REGISTER_FILES)
    parser.add_argument("--kind", default="q4_0", help="the quantization, which picks the source")
    parser.add_argument("--rounds", type=int, default=3, choices=range(1, 10), metavar="N", help="take the median of N")
    options = parser.parse_args()
    must(WAVESMITH, "--version")
    for target in options.targets:
        with tempfile.TemporaryDirectory() as folder:
            measure(target, options.kind, options.rounds, Path(folder))
    return 0


if __name__ == "__main__":
    sys.exit(main())
