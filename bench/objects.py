"""Reads a code object with LLVM's tools, so that no figure rests on the compiler under test."""

import re
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from bench.tools import run

VECTOR_LOAD = re.compile(r"(global|buffer|flat|scratch)_load|image_(load|sample|gather)")
LOAD_WAIT = re.compile(r"s_waitcnt .*vmcnt|s_wait_(loadcnt|samplecnt)")
PADDING = ("s_code_end", "s_nop 0")
# These tell the hardware how to run the code faster, so leaving them out must not count as a gain.
HINT = re.compile(r"s_(delay_alu|clause|set_inst_prefetch_distance|inst_prefetch|setprio)|s_sendmsg .*DEALLOC_VGPRS")
# vector registers per SIMD lane, allocation step, most waves
REGISTER_FILES = {
    **dict.fromkeys(("gfx803", "gfx900", "gfx906", "gfx908"), (256, 4, 10)),
    **dict.fromkeys(("gfx90a", "gfx942", "gfx950"), (512, 8, 8)),
    "gfx1010": (1024, 8, 20),
    "gfx1030": (1024, 16, 16),
    **dict.fromkeys(("gfx1100", "gfx1201"), (1536, 24, 16)),
}


@dataclass(frozen=True)
class Kernel:
    vgprs: int
    scratch: int

    def waves(self, target: str) -> int:
        registers, step, most = REGISTER_FILES[target]
        return min(most, registers // (max(1, -(-self.vgprs // step)) * step))


def wave_size(target: str) -> int:
    return 32 if target.startswith("gfx1") else 64


def instructions(path: Path) -> list[str] | None:
    """The object's instructions without padding; None unless LLVM decodes every one."""
    done = run("llvm-objdump-22", "-d", "--no-leading-addr", path)
    if done.returncode or "elf64-amdgpu" not in done.stdout:
        return None
    result: list[str] = []
    for function in re.split(r"^<.*>:$", done.stdout, flags=re.M)[1:]:
        lines = [line.split("//")[0].strip() for line in function.splitlines() if "//" in line]
        while lines and lines[-1] in PADDING:
            lines.pop()
        for line, repeats in groupby(lines):
            count = len(list(repeats))
            if line not in PADDING or count == 1:  # a run of them only aligns what follows
                result += [line] * count
    return None if any(re.search(r"^\.(long|byte)|<unknown>|/\*.*[Ii]nvalid", line) for line in result) else result


def work(code: list[str]) -> int:
    """The number of instructions, without hints."""
    return sum(not HINT.match(line) for line in code)


def round_trips(code: list[str]) -> int:
    """How often the code waits for memory after starting new loads: serial loads cost one each, a batch one."""
    trips, loading = 0, False
    for line in code:
        if VECTOR_LOAD.match(line):
            loading = True
        elif loading and LOAD_WAIT.match(line):
            trips, loading = trips + 1, False
    return trips


def kernels(path: Path) -> dict[str, Kernel]:
    notes = run("llvm-readelf-22", "--notes", path).stdout
    descriptors = run("llvm-objdump-22", "-D", "-j", ".rodata", path).stdout
    granted = dict(
        re.findall(r"^\.amdhsa_kernel (\S+)\n(?:\t.*\n)*?\t\.amdhsa_next_free_vgpr (\d+)", descriptors, re.M)
    )
    result = {}
    for entry in re.split(r"^  - (?=\.)", notes, flags=re.M)[1:]:
        fields = dict(re.findall(r"^(?:    )?\.(\w+): +(\S+)", entry, re.M))
        vgprs = max(int(fields["vgpr_count"]), int(granted.get(fields["symbol"].removesuffix(".kd"), 0)))
        result[fields["symbol"]] = Kernel(vgprs, int(fields["private_segment_fixed_size"]))
    return result
