"""Times each command beside its peer in LLVM, on a small and a large input."""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bench import corpus, objects
from bench.conda import device_libraries
from bench.stopwatch import Command, side_by_side
from bench.tools import PROJECT, WAVESMITH, clang, must

OPENCL = "kernel void saxpy(float a, global float *x, global float *y) { int i = get_global_id(0); y[i] += a * x[i]; }"
# It declares what it needs of HIP's headers, whose parsing would take most of the time on both sides.
HIP = """
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
__attribute__((global)) void saxpy(float a, float *x, float *y) {
    int i = __builtin_amdgcn_workitem_id_x();
    y[i] += a * x[i];
}
"""
TRIPLE = "amdgcn-amd-amdhsa"


class Pair(NamedTuple):
    """A job, the peer's command line for it, and Wavesmith's arguments."""

    title: str
    theirs: Command
    ours: Command


def back_end_pairs(target: str, ir: Path, folder: Path) -> Iterator[Pair]:
    """llc writes an object that is still to be linked, and compile a linked one."""
    cpu, bitcode, output = f"-mcpu={target}", folder / "code.bc", ("-o", folder / "output")
    must("llvm-as-22", ir, "-o", bitcode)
    flags: Command = [f"-mtriple={TRIPLE}", cpu, "-O3", *output]
    llc: Command = ["llc-22", *flags]
    yield Pair("compile", [*llc, "-filetype=obj", ir], ["compile", cpu, *output, ir])
    yield Pair("compile -S", [*llc, ir], ["compile", "-S", cpu, *output, ir])
    yield Pair("llc on bitcode", [*llc, "-filetype=obj", bitcode], ["llc", *flags, "-filetype=obj", bitcode])
    remarks = ("-filetype=null", "-pass-remarks-analysis=kernel-resource-usage")
    yield Pair("explain", [*llc, *remarks, ir], ["explain", cpu, ir])


def text_pairs(target: str, ir: Path, folder: Path) -> Iterator[Pair]:
    """llvm-mc writes an object that is still to be linked, and asm a linked one."""
    cpu, text, code, output = f"-mcpu={target}", folder / "code.s", folder / "code.hsaco", ("-o", folder / "output")
    must(WAVESMITH, "compile", cpu, ir, "-o", code, "--save-assembly", text)
    yield Pair("asm", ["llvm-mc-22", f"-triple={TRIPLE}", cpu, "-filetype=obj", *output, text], ["asm", *output, text])
    yield Pair("disasm", ["llvm-objdump-22", "-d", code], ["disasm", code])


def linking_pair(target: str, ir: Path, folder: Path) -> Pair:
    """Both start from IR, link AMD's libraries, optimize and compile."""
    libraries, output = device_libraries(), ("-o", folder / "output")
    files = ["opencl", "ocml", "ockl", f"oclc_isa_version_{target.removeprefix('gfx')}", "oclc_abi_version_600"]
    files += [f"oclc_{switch}_off" for switch in ("daz_opt", "finite_only", "unsafe_math", "correctly_rounded_sqrt")]
    files += [f"oclc_wavefrontsize64_{'on' if objects.wave_size(target) == 64 else 'off'}"]
    linked = [
        word for file in files for word in ("-Xclang", "-mlink-builtin-bitcode", "-Xclang", f"{libraries}/{file}.bc")
    ]
    theirs: Command = [*clang(target), "-O3", "-nogpulib", *linked, "-c", ir, *output]
    return Pair("--device-libs", theirs, ["compile", f"-mcpu={target}", "--device-libs", libraries, ir, *output])


def hip_pair(target: str, folder: Path) -> Pair:
    source = folder / "saxpy.hip"
    source.write_text(HIP)
    flags: Command = [f"--offload-arch={target}", "-nogpuinc", "-nogpulib", "-O3", "-c", source, "-o", folder / "out.o"]
    return Pair("cc", ["clang++-22", *flags], ["cc", "clang++-22", *flags])


def pairs(target: str, folder: Path) -> Iterator[tuple[str, Pair]]:
    """Each comes with the name of its input. It has to be run before the next is made, since they share files."""
    small, raw = PROJECT / "examples/saxpy.ll", folder / "saxpy.ll"
    large = max(corpus.modules(target, "hashcat"), key=lambda ir: ir.stat().st_size)
    front_end = ["-x", "cl", "-O2", "-Xclang", "-disable-llvm-passes", "-nogpulib", "-S", "-emit-llvm"]
    must(*clang(target), *front_end, "-", "-o", raw, stdin=OPENCL)

    yield "nothing", Pair("--version", ["llc-22", "--version"], ["--version"])
    yield "nothing", Pair("targets", ["llc-22", f"-mtriple={TRIPLE}", "-mcpu=help", os.devnull], ["targets"])
    yield small.stem, hip_pair(target, folder)
    for ir, unlinked in ((small, raw), (large, large)):
        yield from ((ir.stem, pair) for pair in back_end_pairs(target, ir, folder))
        yield from ((ir.stem, pair) for pair in text_pairs(target, ir, folder))
        yield ir.stem, linking_pair(target, unlinked, folder)


def keeps_up(name: str, pair: Pair, rounds: int) -> bool:
    peer, own = side_by_side(rounds, pair.theirs, [WAVESMITH, *pair.ours])
    print(f"{pair.title}, {name}: {pair.theirs[0]} {peer}, Wavesmith {own}: {own.gain_over(peer)}", flush=True)
    return own.wall <= peer.wall


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m bench.tool_speed", description=__doc__)
    parser.add_argument("target", choices=objects.REGISTER_FILES)
    parser.add_argument("--only", default="", metavar="TEXT", help="time the lines whose title holds this text")
    parser.add_argument(
        "--rounds", type=int, default=9, choices=range(1, 100), metavar="N", help="take the median of N"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        kept_up = [
            keeps_up(name, pair, options.rounds)
            for name, pair in pairs(options.target, Path(folder))
            if options.only in f"{pair.title}, {name}"
        ]
    return 0 if kept_up and all(kept_up) else 1


if __name__ == "__main__":
    sys.exit(main())
