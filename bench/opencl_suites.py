"""Builds the suites of whole OpenCL programs: piglit, darktable and hashcat."""

import contextlib
from pathlib import Path

from bench import debian, launches, piglit
from bench.conda import device_libraries
from bench.tools import clang, each, run

RELEASE = "bookworm"
WITHOUT_IMAGES = ("gfx942", "gfx950")
HASHCAT_MODES = (
    *(f"m{mode}_a3-optimized" for mode in ("00000", "00100", "00600", "01400", "01700", "06100", "11700", "17400")),
    "m00500-optimized",
    "m01000_a0-optimized",
    "m03200-pure",
)
HASHCAT_DEFINES = """KERNEL_STATIC INCLUDE_PATH=. XM2S(x)=#x M2S(x)=XM2S(x) LOCAL_MEM_TYPE=1 VENDOR_ID=1 CUDA_ARCH=0
    VECT_SIZE=1 DEVICE_TYPE=4 DGST_R0=0 DGST_R1=1 DGST_R2=2 DGST_R3=3 DGST_ELEM=16 KERN_TYPE=0 ATTACK_EXEC=11
    ATTACK_KERN=3 ATTACK_MODE=3 FIXED_LOCAL_SIZE=8 HAS_VPERM=1"""


class OpenCl:
    """Compiles OpenCL C to IR: optimized and linked with AMD's device libraries as ROCm does it, or neither."""

    def __init__(self, target: str, *, optimized: bool) -> None:
        self.command = [*clang(target), "-x", "cl", "-S", "-emit-llvm"] + (
            ["-O3", f"--rocm-device-lib-path={device_libraries()}", "-mllvm", "-amdgpu-internalize-symbols"]
            if optimized
            else ["-O2", "-Xclang", "-disable-llvm-passes", "-nogpulib"]
        )

    def compile(self, source: Path, ir: Path, *options: str) -> bool:
        return not run(*self.command, *options, source.name, "-o", ir, folder=source.parent).returncode


def build_piglit(target: str, folder: Path, *, optimized: bool = True) -> None:
    base = next(debian.binary("piglit", RELEASE).glob("lib/*/piglit"))
    opencl = OpenCl(target, optimized=optimized)

    def build(path: Path) -> None:
        program = piglit.read(path)
        if not program or ("need_image_support" in program.config and target in WITHOUT_IMAGES):
            return
        ir = folder / f"{path.stem.replace('.', '_')}.ll"
        standard = "-cl-std=CL2.0" if program.config.get("clc_version_min") == "20" else "-cl-std=CL1.2"
        if not opencl.compile(program.source, ir, standard, *program.config.get("build_options", "").split()):
            return
        text, supported = ir.read_text(), []
        for test in program.tests:
            with contextlib.suppress(piglit.UnsupportedError):
                supported.append(piglit.launch(program, test, text))
        if supported:
            launches.write(ir, target, supported)

    paths = [path for top in ("generated_tests/cl", "tests/cl/program/execute") for path in (base / top).rglob("*")]
    each(build, [path for path in paths if path.suffix in (".cl", ".program_test") and "should-skip" not in path.name])


def build_darktable(target: str, folder: Path, *, optimized: bool = True) -> None:
    if target not in WITHOUT_IMAGES:
        opencl = OpenCl(target, optimized=optimized)
        sources = debian.binary("darktable", RELEASE).glob("share/darktable/kernels/*.cl")
        each(lambda path: opencl.compile(path, folder / f"{path.stem}.ll", "-cl-std=CL1.2", "-I.", "-DAMD=1"), sources)


def build_hashcat(target: str, folder: Path, *, optimized: bool = True) -> None:
    base = debian.binary("hashcat-data", RELEASE) / "share/hashcat/OpenCL"
    opencl = OpenCl(target, optimized=optimized)
    options = ["-cl-std=CL1.2", *(f"-D{define}" for define in HASHCAT_DEFINES.split())]
    each(lambda mode: opencl.compile(base / f"{mode}.cl", folder / f"{mode}.ll", *options), HASHCAT_MODES)
