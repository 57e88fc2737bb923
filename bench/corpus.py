"""The corpus: LLVM IR from real programs, with LLVM's code object and a launch file beside each module."""

import sys
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench.cache import ROOT, once
from bench.conda import in_triton
from bench.layout import llvm_object, raw_ir
from bench.objects import REGISTER_FILES
from bench.opencl_suites import build_darktable, build_hashcat, build_piglit
from bench.production import clang_kernels, clblast, ggml_attention, ggml_layers, ggml_products, opencv, rocprim
from bench.tools import each, llc, run

# Fills a folder, given the target.
Builder = Callable[[str, Path], object]


@dataclass(frozen=True)
class Suite:
    """`build` may write raw IR as well. Or else `build_unlinked` writes it on demand, without the device libraries."""

    build: Builder
    targets: Collection[str] = tuple(REGISTER_FILES)
    build_unlinked: Builder | None = None
    has_expected_values: bool = False


SUITES = {
    "piglit": Suite(build_piglit, build_unlinked=partial(build_piglit, optimized=False), has_expected_values=True),
    "darktable": Suite(build_darktable, build_unlinked=partial(build_darktable, optimized=False)),
    "hashcat": Suite(build_hashcat, build_unlinked=partial(build_hashcat, optimized=False)),
    "triton": Suite(
        partial(in_triton, "bench.triton_suite"),
        REGISTER_FILES.keys() - {"gfx803", "gfx900", "gfx906", "gfx1010"},
        has_expected_values=True,
    ),
    "serving": Suite(partial(in_triton, "bench.production.serving"), ("gfx942", "gfx950", "gfx1100", "gfx1201")),
    "ggml": Suite(
        partial(clang_kernels.build, [ggml_products.kernels, ggml_attention.kernels, ggml_layers.kernels]),
        ("gfx942", "gfx1100", "gfx1201"),
    ),
    "libraries": Suite(
        partial(clang_kernels.build, [clblast.kernels, rocprim.kernels, opencv.kernels]), ("gfx942", "gfx1100")
    ),
}
OPENCL = ("piglit", "darktable", "hashcat")
GENERAL = (*OPENCL, "triton")
PRODUCTION = ("serving", "ggml", "libraries")


def compile_with_llvm(target: str, ir: Path) -> None:
    """A module that LLVM cannot compile either is taken out of the corpus."""
    unlinked = ir.with_suffix(".o")
    if llc(target, ir, unlinked).returncode or run("ld.lld-22", "-shared", unlinked, "-o", llvm_object(ir)).returncode:
        ir.unlink()
        ir.with_suffix(".json").unlink(missing_ok=True)
    unlinked.unlink(missing_ok=True)


def modules(target: str, name: str, *, raw: bool = False) -> list[Path]:
    """A suite's optimized IR files for the target, built on first use. With `raw`, those that have raw IR too."""
    suite = SUITES[name]

    def build(folder: Path) -> None:
        print(f"building {name} for {target} in {folder}", file=sys.stderr)
        if target in suite.targets:
            suite.build(target, folder)
        each(partial(compile_with_llvm, target), [ir for ir in folder.glob("*.ll") if not llvm_object(ir).exists()])

    files = sorted(once(ROOT / target / name, build).glob("*.ll"))
    if raw and files and suite.build_unlinked:
        once(raw_ir(files[0]).parent, partial(suite.build_unlinked, target))
    return [ir for ir in files if not raw or raw_ir(ir).exists()]


if __name__ == "__main__":
    for wanted in sys.argv[1:]:
        for general in GENERAL:
            modules(wanted, general)
    print(ROOT)
