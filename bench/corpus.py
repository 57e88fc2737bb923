"""Builds the corpus: LLVM IR from real programs, with LLVM's code object and a launch file beside each module."""

import contextlib
import json
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from bench import piglit
from bench.tools import PROJECT, each, llc, must, run

ROOT = Path(os.environ.get("WAVESMITH_CORPUS", Path.home() / ".cache/wavesmith-corpus")).resolve()
WITHOUT_IMAGES = ("gfx942", "gfx950")
WITHOUT_TRITON = ("gfx900", "gfx906")
HASHCAT_MODES = (
    *(f"m{mode}_a3-optimized" for mode in ("00000", "00100", "00600", "01400", "01700", "06100", "11700", "17400")),
    "m00500-optimized",
    "m01000_a0-optimized",
    "m03200-pure",
)
HASHCAT_DEFINES = """KERNEL_STATIC INCLUDE_PATH=. XM2S(x)=#x M2S(x)=XM2S(x) LOCAL_MEM_TYPE=1 VENDOR_ID=1 CUDA_ARCH=0
    VECT_SIZE=1 DEVICE_TYPE=4 DGST_R0=0 DGST_R1=1 DGST_R2=2 DGST_R3=3 DGST_ELEM=16 KERN_TYPE=0 ATTACK_EXEC=11
    ATTACK_KERN=3 ATTACK_MODE=3 FIXED_LOCAL_SIZE=8 HAS_VPERM=1"""


def debian(package: str) -> Path:
    """The files of a Debian package, unpacked but not installed."""
    folder = ROOT / "packages" / package
    if not (folder / "usr").exists():
        folder.mkdir(parents=True, exist_ok=True)
        must("apt-get", "download", package, folder=folder)
        must("dpkg", "-x", next(folder.glob("*.deb")), folder)
    return folder


def conda(name: str, *packages: str) -> Path:
    folder = ROOT / "packages" / name
    if not folder.exists():
        must("micromamba", "create", "-y", "-q", "-p", folder, "-c", "conda-forge", *packages)
    return folder


def device_libraries() -> Path:
    return conda("device-libs", "--no-deps", "rocm-device-libs=6.4.3") / "lib/amdgcn/bitcode"


class OpenCl:
    """Compiles OpenCL C to IR: optimised and linked with AMD's device libraries as ROCm does it, or neither."""

    def __init__(self, target: str, *, optimised: bool) -> None:
        self.command = ["clang-22", "-x", "cl", "-target", "amdgcn-amd-amdhsa", f"-mcpu={target}", "-w", "-S"]
        self.command += ["-emit-llvm"] + (
            ["-O3", f"--rocm-device-lib-path={device_libraries()}", "-mllvm", "-amdgpu-internalize-symbols"]
            if optimised
            else ["-O2", "-Xclang", "-disable-llvm-passes", "-nogpulib"]
        )

    def compile(self, source: Path, ir: Path, *options: str) -> bool:
        return not run(*self.command, *options, source.name, "-o", ir, folder=source.parent).returncode


def build_piglit(target: str, folder: Path, *, optimised: bool = True) -> None:
    base = next(debian("piglit").glob("usr/lib/*/piglit"))
    clang = OpenCl(target, optimised=optimised)

    def build(path: Path) -> None:
        program = piglit.read(path)
        if not program or ("need_image_support" in program.config and target in WITHOUT_IMAGES):
            return
        ir = folder / f"{path.stem.replace('.', '_')}.ll"
        standard = "-cl-std=CL2.0" if program.config.get("clc_version_min") == "20" else "-cl-std=CL1.2"
        if not clang.compile(program.source, ir, standard, *program.config.get("build_options", "").split()):
            return
        text, launches = ir.read_text(), []
        for test in program.tests:
            with contextlib.suppress(piglit.UnsupportedError):
                launches.append(piglit.launch(program, test, text))
        if launches:
            ir.with_suffix(".json").write_text(json.dumps({"code": ir.name, "target": target, "launches": launches}))

    paths = [path for top in ("generated_tests/cl", "tests/cl/program/execute") for path in (base / top).rglob("*")]
    each(build, [path for path in paths if path.suffix in (".cl", ".program_test") and "should-skip" not in path.name])


def build_darktable(target: str, folder: Path, *, optimised: bool = True) -> None:
    if target not in WITHOUT_IMAGES:
        clang = OpenCl(target, optimised=optimised)
        sources = debian("darktable").glob("usr/share/darktable/kernels/*.cl")
        each(lambda path: clang.compile(path, folder / f"{path.stem}.ll", "-cl-std=CL1.2", "-I.", "-DAMD=1"), sources)


def build_hashcat(target: str, folder: Path, *, optimised: bool = True) -> None:
    base = debian("hashcat-data") / "usr/share/hashcat/OpenCL"
    clang = OpenCl(target, optimised=optimised)
    options = ["-cl-std=CL1.2", *(f"-D{define}" for define in HASHCAT_DEFINES.split())]
    each(lambda mode: clang.compile(base / f"{mode}.cl", folder / f"{mode}.ll", *options), HASHCAT_MODES)


def triton_python() -> Path:
    return conda("triton", "python=3.13", "triton=3.6.0", "numpy") / "bin/python"


def build_triton(target: str, folder: Path) -> None:
    if target not in WITHOUT_TRITON:
        must(triton_python(), "-B", "-m", "bench.triton_suite", target, folder, folder=PROJECT)


SUITES: dict[str, Callable[[str, Path], None]] = {
    "piglit": build_piglit,
    "darktable": build_darktable,
    "hashcat": build_hashcat,
    "triton": build_triton,
}


def llvm_object(ir: Path) -> Path:
    return ir.with_suffix(".llc.hsaco")


def compile_with_llvm(target: str, ir: Path) -> None:
    """A module that LLVM cannot compile either is taken out of the corpus."""
    unlinked = ir.with_suffix(".o")
    if llc(target, ir, unlinked).returncode or run("ld.lld-22", "-shared", unlinked, "-o", llvm_object(ir)).returncode:
        ir.unlink()
        ir.with_suffix(".json").unlink(missing_ok=True)
    unlinked.unlink(missing_ok=True)


def modules(target: str, suite: str) -> list[Path]:
    """The suite's IR files for the target, built on first use."""
    folder = ROOT / target / suite
    if not (folder / "complete").exists():
        print(f"building {suite} for {target} in {folder}", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        SUITES[suite](target, folder)
        each(lambda ir: compile_with_llvm(target, ir), list(folder.glob("*.ll")))
        (folder / "complete").touch()
    return sorted(folder.glob("*.ll"))


if __name__ == "__main__":
    for wanted in sys.argv[1:]:
        for name in SUITES:
            modules(wanted, name)
    print(ROOT)
