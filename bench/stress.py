"""Loads the server with many clients, some with bad files and some killed, and compares it with the plain command."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from bench.growth import SHAPES
from bench.tools import PROJECT, WAVESMITH, built_program, must, server

CLIENTS = 8
STAGES = 4
BAD_SHARE = 0.1
KILLED_SHARE = 0.05
# The live heap may differ by this much between the end of the first stage and the end of the last.
MOST_HEAP_GROWTH_KB = 1024
MOST_RESIDENT_GROWTH = 1.25


@dataclass(frozen=True)
class Outcome:
    status: int
    errors: bytes
    code: bytes | None


class Clients:
    def __init__(self, target: str, folder: Path) -> None:
        self.command = [WAVESMITH, "compile", f"-mcpu={target}"]
        self.folder = folder

    def start(self, ir: Path, output: str, **environment: str) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [*self.command, ir, "-o", output], cwd=self.folder, stderr=subprocess.PIPE, env=os.environ | environment
        )

    def finish(self, client: subprocess.Popen[bytes], output: str) -> Outcome:
        errors = client.communicate()[1]
        file = self.folder / output
        return Outcome(client.returncode, errors, file.read_bytes() if file.exists() else None)

    def plain(self, ir: Path) -> Outcome:
        """Any option for the JVM keeps a command from the server."""
        output = f"plain-{ir.stem}.hsaco"
        return self.finish(self.start(ir, output, WAVESMITH_JAVA_OPTIONS="-Dplain"), output)

    def attempt(self, number: int, good: dict[Path, Outcome], bad: dict[Path, Outcome]) -> str:
        dice = random.Random(number)
        kind = "bad" if dice.random() < BAD_SHARE else "good"
        ir, expected = dice.choice(list((bad if kind == "bad" else good).items()))
        output = f"{number}.hsaco"
        # A client that started a JVM after all would mention this on standard error.
        client = self.start(ir, output, JAVA_TOOL_OPTIONS="-Dnot.served")
        if dice.random() < KILLED_SHARE:
            time.sleep(dice.uniform(0, 0.05))
            client.kill()
        outcome = self.finish(client, output)
        if outcome.status < 0 and outcome.code in (None, expected.code):
            return "killed"
        if outcome != expected:
            print(f"compile {number}, of {ir.name}: status {outcome.status}, {outcome.errors[:200]!r}")
            return "different"
        return kind


def write_modules(folder: Path) -> tuple[list[Path], list[Path]]:
    """Good ones and bad ones."""
    whole = (PROJECT / "examples/reduce.ll").read_bytes()
    good = {f"{name}.ll": shape(600).encode() for name, shape in SHAPES.items()}
    bad = {
        "cut.ll": whole[: len(whole) // 2],
        "unknown.ll": whole.replace(b"s.barrier", b"s.nonsense"),
        "noise.ll": random.Random(0).randbytes(500),
    }
    for name, contents in (good | bad).items():
        (folder / name).write_bytes(contents)
    return [folder / name for name in good], [folder / name for name in (*bad, "missing.ll")]


def memory(pid: str) -> tuple[int, int]:
    """Kilobytes: live on the heap after a full collection, and resident."""
    histogram = must(built_program()[0].with_name("jcmd"), pid, "GC.class_histogram")
    return int(histogram.split()[-1]) // 1024, int(must("ps", "-o", "rss=", "-p", pid))


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m bench.stress", description=__doc__)
    parser.add_argument("target")
    parser.add_argument("files", nargs="*", type=Path, help="modules to compile beside the built-in ones")
    parser.add_argument("--compiles", type=int, default=2000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, server() as pid, ThreadPoolExecutor(CLIENTS) as pool:
        clients = Clients(options.target, Path(name))
        good_files, bad_files = write_modules(Path(name))
        good_files += [*sorted(PROJECT.glob("examples/*.ll")), *(file.resolve() for file in options.files)]
        good, bad = ({ir: clients.plain(ir) for ir in files} for files in (good_files, bad_files))
        if any(outcome.status for outcome in good.values()) or any(outcome.status != 1 for outcome in bad.values()):
            sys.exit("the plain command does not tell the good files from the bad")
        kinds: Counter[str] = Counter()
        samples = []
        for stage in range(STAGES):
            kinds.update(pool.map(lambda n: clients.attempt(n, good, bad), range(stage, options.compiles, STAGES)))
            samples.append(memory(pid))
    heap, resident = zip(*samples, strict=True)
    print(", ".join(f"{kinds[kind]} {kind}" for kind in ("good", "bad", "killed", "different")))
    print(f"after each quarter, in KB: live heap {list(heap)}, resident {list(resident)}")
    is_flat = heap[-1] - heap[0] <= MOST_HEAP_GROWTH_KB and resident[-1] <= MOST_RESIDENT_GROWTH * resident[0]
    return 0 if is_flat and not kinds["different"] else 1


if __name__ == "__main__":
    sys.exit(main())
