"""Times asm, disasm and --device-libs beside LLVM's tools, on a small and a large input. See docs/performance.md."""

import argparse
import sys
import tempfile
from pathlib import Path

from bench import corpus, objects
from bench.conda import device_libraries
from bench.stopwatch import Command, side_by_side
from bench.tools import PROJECT, WAVESMITH, clang, must

SAXPY = "kernel void saxpy(float a, global float *x, global float *y) { int i = get_global_id(0); y[i] += a * x[i]; }"


def compare(title: str, rounds: int, theirs: Command, ours: Command) -> bool:
    peer, own = side_by_side(rounds, theirs, ours)
    print(f"{title}: {theirs[0]} {peer}, Wavesmith {own}: {own.gain_over(peer)}", flush=True)
    return own.wall <= peer.wall


def compare_text_tools(target: str, ir: Path, rounds: int, folder: Path) -> list[bool]:
    """llvm-mc writes an object that is still to be linked, and asm a linked one."""
    text, code = folder / "code.s", folder / "code.hsaco"
    must(WAVESMITH, "compile", f"-mcpu={target}", "-S", ir, "-o", text)
    assemble: Command = ["llvm-mc-22", "-triple=amdgcn-amd-amdhsa", f"-mcpu={target}", "-filetype=obj", text]
    return [
        compare(f"asm {ir.stem}", rounds, [*assemble, "-o", folder / "code.o"], [WAVESMITH, "asm", text, "-o", code]),
        compare(f"disasm {ir.stem}", rounds, ["llvm-objdump-22", "-d", code], [WAVESMITH, "disasm", code]),
    ]


def compare_linking(target: str, raw: Path, rounds: int, folder: Path) -> bool:
    """Both start from IR, link AMD's libraries, optimize and compile."""
    libraries, output = device_libraries(), folder / "linked.o"
    files = ["opencl", "ocml", "ockl", f"oclc_isa_version_{target.removeprefix('gfx')}", "oclc_abi_version_600"]
    files += [f"oclc_{switch}_off" for switch in ("daz_opt", "finite_only", "unsafe_math", "correctly_rounded_sqrt")]
    files += [f"oclc_wavefrontsize64_{'on' if objects.wave_size(target) == 64 else 'off'}"]
    linked = [
        word for file in files for word in ("-Xclang", "-mlink-builtin-bitcode", "-Xclang", f"{libraries}/{file}.bc")
    ]
    theirs: Command = [*clang(target), "-O3", "-nogpulib", *linked, "-c", raw, "-o", output]
    ours: Command = [WAVESMITH, "compile", f"-mcpu={target}", "--device-libs", libraries, raw, "-o", output]
    return compare(f"--device-libs {raw.stem}", rounds, theirs, ours)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m bench.tool_speed", description=__doc__)
    parser.add_argument("target", choices=objects.REGISTER_FILES)
    parser.add_argument(
        "--rounds", type=int, default=9, choices=range(1, 100), metavar="N", help="take the median of N"
    )
    options = parser.parse_args()
    target, rounds = options.target, options.rounds
    largest = max(corpus.modules(target, "hashcat"), key=lambda ir: ir.stat().st_size)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        raw = folder / "saxpy.ll"
        front_end = ["-x", "cl", "-O2", "-Xclang", "-disable-llvm-passes", "-nogpulib", "-S", "-emit-llvm"]
        must(*clang(target), *front_end, "-", "-o", raw, stdin=SAXPY)
        kept_up = compare_text_tools(target, PROJECT / "examples/saxpy.ll", rounds, folder)
        kept_up += compare_text_tools(target, largest, rounds, folder)
        kept_up += [compare_linking(target, ir, rounds, folder) for ir in (raw, largest)]
    return 0 if all(kept_up) else 1


if __name__ == "__main__":
    sys.exit(main())
