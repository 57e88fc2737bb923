"""Compiles csmith's random C programs for the GPU, and compares their checksums on the emulator with the host's."""

import argparse
import json
import signal
import sys
from collections import Counter
from pathlib import Path

from bench.tools import WAVESMITH, each, must, run

HEADERS = "/usr/include/csmith"
# The options that clang gets, by turns.
Levels = tuple[str, ...]
MIXED = ("-O0", "-O1", "-O2")
BARE = ("-O2 -Xclang -disable-llvm-passes",)
CSMITH = ("csmith", "--no-argc", "--max-funcs", "5")
CLANG = ("clang-22", "--target=amdgcn-amd-amdhsa", "-nogpulib", "-ffreestanding", "-fvisibility=hidden", "-S")

# Stands in for csmith's run-time header, which needs a C library.
RUNTIME = """
#include <float.h>
#include <limits.h>
#include <stdint.h>
#define STATIC static
#define FUNC_NAME(name) (safe_##name)
#define LOG_INDEX
#define LOG_EXEC
#define UNDEFINED(value) (value)
#define fabs __builtin_fabs
#define fabsf __builtin_fabsf
#define ldexpf __builtin_ldexpf
#include "safe_math.h"
static uint32_t crc32_context;
static void transparent_crc(uint64_t value, const char *name, int verbose) {
    crc32_context = (crc32_context * 16777619u) ^ (uint32_t) value ^ (uint32_t) (value >> 32) * 31u;
}
#define crc32_gentab()
#define platform_main_begin()
#ifdef __AMDGCN__
static uint32_t result;
static int program(void);
__attribute__((amdgpu_kernel)) void checksum(__attribute__((address_space(1))) uint32_t *out) {
    program();
    *out = result;
}
#define main program
#define platform_main_end(sum, verbose) (result = (sum))
#else
#include <sys/time.h>
/* A program ends within microseconds or hardly ever. CPU time tells which, however busy the machine is. */
__attribute__((constructor)) static void limit_time(void) {
    setitimer(ITIMER_VIRTUAL, &(struct itimerval) {.it_value.tv_usec = 100000}, 0);
}
#define platform_main_end(sum, verbose) __builtin_printf("%u", (sum))
#endif
#define printf(...)
"""


def level(seed: int, levels: Levels) -> str:
    return levels[seed % len(levels)]


def host_checksum(source: Path) -> int | None:
    """None for a program that runs too long."""
    program = source.with_suffix("")
    must("gcc", "-w", f"-I{HEADERS}", source, "-o", program)
    finished = run(program)
    program.unlink()
    if finished.returncode == -signal.SIGVTALRM:
        return None
    if finished.returncode:
        sys.exit(f"{source} ended with status {finished.returncode} on the host")
    return int(finished.stdout)


def prepare(seed: int, levels: Levels, folder: Path) -> int | None:
    """Writes a program and its IR, unless an earlier run did, and gives the host's checksum."""
    record = folder / f"{seed}.checksum"
    if not record.exists():
        source = folder / f"{seed}.c"
        source.write_text(must(*CSMITH, "--seed", str(seed), folder=folder))
        checksum = host_checksum(source)
        if checksum is not None:
            options = level(seed, levels).split()
            must(*CLANG, "-emit-llvm", "-w", f"-I{HEADERS}", *options, source, "-o", source.with_suffix(".ll"))
        partial = record.with_suffix(".partial")
        partial.write_text(json.dumps(checksum))
        partial.replace(record)
    recorded: int | None = json.loads(record.read_text())
    return recorded


def open_folder(folder: Path, levels: Levels) -> None:
    """Forgets the programs that other options or another header have made."""
    folder.mkdir(parents=True, exist_ok=True)
    header = folder / "csmith.h"
    text = f"/* {' '.join(CSMITH + CLANG + levels)} */{RUNTIME}"
    if not header.exists() or header.read_text() != text:
        for record in folder.glob("*.checksum"):
            record.unlink()
        header.write_text(text)


def programs(first: int, count: int, levels: Levels, folder: Path) -> dict[int, int]:
    """The checksums of the first programs that end on the host, by their seeds."""
    checksums: dict[int, int] = {}
    while len(checksums) < count:
        seeds = range(first, first + count - len(checksums))
        prepared = zip(seeds, each(lambda seed: prepare(seed, levels, folder), seeds), strict=True)
        checksums |= {seed: checksum for seed, checksum in prepared if checksum is not None}
        first = seeds.stop
    return checksums


def write_launch(seed: int, checksum: int, target: str, folder: Path) -> str:
    argument = {"type": "u32", "buffer": [0], "expect": [checksum]}
    launch = {"name": str(seed), "kernel": "checksum", "global": [1], "local": [1], "args": [argument]}
    name = f"{seed}-{target}.json"
    (folder / name).write_text(json.dumps({"code": f"{seed}.ll", "target": target, "launches": [launch]}))
    return name


def compare(checksums: dict[int, int], targets: list[str], folder: Path) -> bool:
    files = [write_launch(seed, checksum, target, folder) for seed, checksum in checksums.items() for target in targets]
    finished = run(WAVESMITH, "run", "--json", "--strict", *(folder / file for file in files))
    replies = [json.loads(line) for line in finished.stdout.splitlines()]
    for reply in replies:
        if reply["error"]:
            print(f"{reply['file']}: {reply['error']}")
    if len(replies) < len(files):
        print(finished.stderr[-2000:])
    right = sum(not reply["error"] for reply in replies)
    print(f"{right} of {len(files)} runs right")
    return right == len(files)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m bench.csmith", description=__doc__)
    parser.add_argument("folder", type=Path, help="where the programs are kept from one run to the next")
    parser.add_argument("targets", nargs="*", help="with none, the programs are only prepared")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="the number of programs")
    parser.add_argument("--bare", action="store_true", help="take clang's output before any of LLVM's passes")
    options = parser.parse_args()
    if options.count < 1:
        parser.error("--count must be at least 1")
    folder: Path = options.folder.resolve()
    levels = BARE if options.bare else MIXED
    open_folder(folder, levels)
    checksums = programs(options.first, options.count, levels, folder)
    counts = Counter(level(seed, levels) for seed in checksums)
    replaced = max(checksums) + 1 - options.first - len(checksums)
    print(f"{len(checksums)} programs: {', '.join(f'{counts[name]} at {name}' for name in levels)}")
    print(f"{replaced} more ran too long on the host, and were replaced")
    return 0 if not options.targets or compare(checksums, options.targets, folder) else 1


if __name__ == "__main__":
    sys.exit(main())
