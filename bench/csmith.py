"""Compiles csmith's random C programs for the GPU, and compares their checksums on the emulator with the host's."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from bench.tools import WAVESMITH, each, must, run

HEADERS = "/usr/include/csmith"
HOST_SECONDS = 1
LEVELS = ("-O0", "-O1", "-O2")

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
#define platform_main_end(sum, verbose) __builtin_printf("%u", (sum))
#endif
#define printf(...)
"""


def host_checksum(source: Path) -> int | None:
    """None for a program that runs too long."""
    program = source.with_suffix("")
    must("gcc", "-w", f"-I{HEADERS}", source, "-o", program)
    try:
        return int(subprocess.run([program], capture_output=True, timeout=HOST_SECONDS, check=True).stdout)
    except subprocess.TimeoutExpired:
        return None
    finally:
        program.unlink()


def prepare(seed: int, targets: list[str], folder: Path) -> list[Path]:
    """Writes a program, and a launch file for each target."""
    source = folder / f"{seed}.c"
    source.write_text(must("csmith", "--seed", str(seed), "--no-argc", "--max-funcs", "5", folder=folder))
    expected = host_checksum(source)
    if expected is None:
        return []
    ir = source.with_suffix(".ll")
    gpu = ("--target=amdgcn-amd-amdhsa", "-nogpulib", "-ffreestanding", "-fvisibility=hidden")
    must("clang-22", *gpu, "-w", f"-I{HEADERS}", LEVELS[seed % len(LEVELS)], "-S", "-emit-llvm", source, "-o", ir)
    argument = {"type": "u32", "buffer": [0], "expect": [expected]}
    launch = {"name": str(seed), "kernel": "checksum", "global": [1], "local": [1], "args": [argument]}
    files = [folder / f"{seed}-{target}.json" for target in targets]
    for target, file in zip(targets, files, strict=True):
        file.write_text(json.dumps({"code": ir.name, "target": target, "launches": [launch]}))
    return files


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m bench.csmith", description=__doc__)
    parser.add_argument("folder", type=Path, help="where the programs and their launch files are kept")
    parser.add_argument("targets", nargs="+")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="the number of seeds")
    options = parser.parse_args()
    folder: Path = options.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "csmith.h").write_text(RUNTIME)
    seeds = range(options.first, options.first + options.count)
    programs = each(lambda seed: prepare(seed, options.targets, folder), seeds)
    files = [file for launches in programs for file in launches]
    replies = [json.loads(line) for line in run(WAVESMITH, "run", "--json", *files).stdout.splitlines()]
    for reply in replies:
        if reply["error"]:
            print(f"{reply['file']}: {reply['error']}")
    right = sum(not reply["error"] for reply in replies)
    print(f"{right} of {len(files)} runs right; {programs.count([])} programs ran too long on the host")
    return 0 if files and right == len(files) else 1


if __name__ == "__main__":
    sys.exit(main())
