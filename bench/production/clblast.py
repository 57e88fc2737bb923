"""CLBlast's OpenCL kernels, with the parameters that its database has for the target."""

import re
from pathlib import Path

from bench import debian
from bench.launches import Json
from bench.production.arguments import Argument, noise, value, zeros
from bench.production.clang_kernels import Kernel, Source, opencl

# CLBlast's name of the precision, a number's type, and the numbers in an element
PRECISIONS = {
    "h": (16, "f16", 1),
    "s": (32, "f32", 1),
    "d": (64, "f64", 1),
    "c": (3232, "f32", 2),
    "z": (6464, "f64", 2),
}


def top() -> Path:
    return debian.source("clblast", "trixie", "*/src/kernels/*", "*/src/database/kernels/*") / "src"


def tuned(target: str, family: str, precision: str) -> dict[str, int]:
    """The parameters for this processor, or else for any AMD GPU."""
    text = (top() / f"database/kernels/{family}/{family}_{PRECISIONS[precision][0]}.hpp").read_text()
    names = re.findall(r'"(\w+)"', re.findall(r"Precision::\w+, \{(.*?)\}", text)[0])
    amd = text.split("// AMD GPUs")[1].split("{ //")[0]
    entry = amd.split(f'"{target}"' if f'"{target}"' in amd else '"default"')[1]
    numbers = re.findall(r"kDeviceNameDefault.*Params\{(.*?)\}", entry)[0].split(",")
    return dict(zip(names, map(int, numbers), strict=False))  # The numbers are padded with zeros.


def source(target: str, precision: str, files: list[str], parameters: dict[str, int]) -> Source:
    """The files are C++ raw strings, which CLBlast joins."""
    texts = [(top() / f"kernels/{file}.opencl").read_text() for file in ("common", *files)]
    text = "".join(re.findall(r'^R"\($(.*)^\)"', text, re.M | re.S)[0] for text in texts)
    return opencl(
        target,
        text,
        f"PRECISION={PRECISIONS[precision][0]}",
        "USE_CL_MAD=1",
        "USE_STAGGERED_INDICES=1",
        *(f"{name}={number}" for name, number in parameters.items()),
    )


def array(precision: str, count: int, bound: float = 1) -> Json:
    _, kind, width = PRECISIONS[precision]
    return noise(kind, width * count, -bound, bound)


def scalar(precision: str, number: float) -> Json:
    _, kind, width = PRECISIONS[precision]
    return value("f32" if kind == "f16" else kind, *[number] * width)


def parts(stem: str, count: int) -> list[str]:
    return [f"{stem}_part{index + 1}" for index in range(count)]


def gemm(target: str, precision: str, suffix: str = "", **changes: int) -> Kernel:
    p, depth = tuned(target, "xgemm", precision) | changes, 128
    m, n = p["MWG"], p["NWG"]
    args: list[Argument] = [m, n, depth, scalar(precision, 0.5), scalar(precision, 0.25)]
    args += [array(precision, m * depth), array(precision, n * depth), array(precision, m * n), 0, 0]
    return Kernel(
        f"{precision}gemm{suffix}",
        source(target, precision, parts("level3/xgemm", 4), p),
        "Xgemm",
        [1, 1],
        [p["MDIMC"], p["NDIMC"]],
        args,
    )


def direct_gemm(target: str, precision: str, layout: str) -> Kernel:
    """Two workgroups: one has a whole tile and one the edge. The depth leaves a remainder too."""
    p = tuned(target, "xgemm_direct", precision)
    m, n, depth, stride = 2 * p["WGD"] - 3, p["WGD"], 4 * p["WGD"] + 3, 5 * p["WGD"]
    args: list[Argument] = [m, n, depth, scalar(precision, 0.5), scalar(precision, 0.25)]
    args += [*(array(precision, stride * stride), 0, stride) * 2]
    args += [array(precision, stride * n), 0, stride, 0, 0, 0]
    return Kernel(
        f"{precision}gemm-direct-{layout}",
        source(target, precision, parts("level3/xgemm_direct", 3), p),
        f"XgemmDirect{layout}",
        [2, 1],
        [p["MDIMCD"], p["NDIMCD"]],
        args,
    )


def gemv(target: str, precision: str, variant: str = "") -> Kernel:
    """The variants are "", "Fast" and "FastRot"."""
    p = {
        name: number
        for family in ("xgemv", "xgemv_fast", "xgemv_fast_rot")
        for name, number in tuned(target, family, precision).items()
    }
    index, rotated = ("", "Fast", "FastRot").index(variant) + 1, variant == "FastRot"
    threads = p[f"WGS{index}"]
    m, n = threads * (1 if rotated else p[f"WPT{index}"]), max(256, 2 * threads)
    args: list[Argument] = [m, n, scalar(precision, 0.5), scalar(precision, 0.25), int(rotated)]
    args += [array(precision, m * n), 0, n if rotated else m]
    args += [array(precision, n), 0, 1, array(precision, m), 0, 1, 0, 0, 0, 0]
    return Kernel(
        f"{precision}gemv{variant}",
        source(target, precision, ["level2/xgemv", "level2/xgemv_fast"], p),
        f"Xgemv{variant}",
        [1],
        [threads],
        args,
    )


def invert_source(target: str, precision: str) -> Source:
    return source(
        target,
        precision,
        ["level3/level3", *parts("level3/invert_diagonal_blocks", 2)],
        tuned(target, "invert", precision) | {"ROUTINE_INVERT": 1},
    )


def invert_block(target: str, precision: str) -> Kernel:
    args: list[Argument] = [32, array(precision, 32 * 32, 0.5), 0, 32, array(precision, 32 * 32), 32, 1, 0]
    return Kernel(f"{precision}invert-block", invert_source(target, precision), "InvertDiagonalBlock", [2], [16], args)


def triple_product(target: str, precision: str, size: int, part: int, triangle: str) -> Kernel:
    """One step of inverting a triangular matrix."""
    n, symbol = 2 * size, f"TripleMatMul{size}Part{part}{triangle}"
    matrix: list[Argument] = [array(precision, n * n), 0, n] if part == 1 else []
    return Kernel(
        f"{precision}{symbol}",
        invert_source(target, precision),
        symbol,
        [1, size // 16],
        [size // 4, 4],
        [n, *matrix, array(precision, n * n), size, 1, n],
    )


def reduction(target: str, precision: str, name: str, vectors: int, *results: Argument) -> Kernel:
    """The first pass of a routine that reduces vectors to a number."""
    p, n = tuned(target, "xdot", precision), 8192
    return Kernel(
        f"{precision}{name}",
        source(target, precision, [f"level1/x{name}"], p),
        f"X{name}",
        [2],
        [p["WGS1"]],
        [n, *(array(precision, n), 0, 1) * vectors, *results],
    )


def transpose(target: str, precision: str) -> Kernel:
    p = tuned(target, "transpose", precision)
    n = 2 * p["TRA_DIM"] * p["TRA_WPT"]
    return Kernel(
        f"{precision}transpose",
        source(target, precision, ["level3/level3", "level3/transpose_fast"], p),
        "TransposeMatrixFast",
        [2, 2],
        [p["TRA_DIM"]] * 2,
        [n, array(precision, n * n), array(precision, n * n), scalar(precision, 0.5)],
    )


def kernels(target: str) -> list[Kernel]:
    staged = {
        "GEMMK": 0,
        "KREG": 1,
        "KWG": 16,
        "KWI": 2,
        "MDIMA": 16,
        "MDIMC": 16,
        "NDIMB": 16,
        "NDIMC": 16,
        "SA": 1,
        "SB": 1,
    }
    return [
        *(gemm(target, precision) for precision in "sdh"),
        gemm(target, "s", "-128", **staged, MWG=128, NWG=128, STRM=1, STRN=1, VWM=4, VWN=4),
        gemm(target, "z", "-64", **staged, MWG=64, NWG=64, STRM=0, STRN=0, VWM=1, VWN=1),
        direct_gemm(target, "s", "NN"),
        direct_gemm(target, "d", "TN"),
        *(gemv(target, "s", variant) for variant in ("", "Fast", "FastRot")),
        invert_block(target, "s"),
        triple_product(target, "s", 16, 1, "Lower"),
        triple_product(target, "s", 32, 1, "Upper"),
        triple_product(target, "s", 64, 2, "Lower"),
        reduction(target, "s", "dot", 2, zeros("f32", 2), 0),
        reduction(target, "s", "amax", 1, zeros("f32", 2), zeros("u32", 2)),
        transpose(target, "s"),
    ]
