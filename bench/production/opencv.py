"""OpenCV's image filters, in OpenCL."""

from bench import debian
from bench.launches import Json
from bench.production.arguments import noise, zeros
from bench.production.clang_kernels import Kernel, Source, opencl

KERNELS = "modules/imgproc/src/opencl"


def source(target: str, file: str, *defines: str) -> Source:
    folder = debian.source("opencv", "trixie", f"*/{KERNELS}/*.cl") / KERNELS
    return opencl(target, (folder / f"{file}.cl").read_text(), *defines)


def pixels(count: int) -> Json:
    return noise("u8", count, 0, 256)


def median(target: str, size: int) -> Kernel:
    return Kernel(
        f"opencv-median{size}",
        source(target, "medianFilter", "T=uchar", "T1=uchar", "T4=uchar4", "cn=1", "USE_4OPT"),
        f"medianFilter{size}_u",
        [1, 1],
        [16, 16],
        [pixels(64 * 64), 64, 0, zeros("u8", 64 * 64), 64, 0, 64, 64],
    )


def kernels(target: str) -> list[Kernel]:
    """Only such as compute exactly, so that no rounding of a float to a pixel depends on the compiler."""
    pyramid = source(
        target,
        "pyr_down",
        "T=uchar",
        "FT=float",
        "CONVERT_TO_T=convert_uchar_sat_rte",
        "T1=uchar",
        "CN=1",
        "CONVERT_TO_FT=convert_float",
        "KERCN=4",
        "FDEPTH=5",
        "BORDER_REFLECT_101",
        "LOCAL_SIZE=256",
    )
    return [
        Kernel(
            "opencv-moments",
            source(target, "moments", "TILE_SIZE=32"),
            "moments",
            [2, 2],
            [1, 32],
            [pixels(64 * 64), 64, 0, 60, 60, zeros("i32", 40), 2],
        ),
        Kernel(
            "opencv-box3x3",
            source(target, "boxFilter3x3", "BORDER_REFLECT_101", "NORMALIZE"),
            "boxFilter3x3_8UC1_cols16_rows2",
            [1, 2],
            [8, 8],
            [pixels(128 * 32), 128, zeros("u8", 128 * 32), 128, 32, 128, 1 / 9],
        ),
        Kernel(
            "opencv-pyramid",
            pyramid,
            "pyrDown",
            [1, 4],
            [64, 1],
            [pixels(256 * 16), 256, 0, 16, 256, zeros("u8", 128 * 8), 128, 0, 8, 128],
        ),
        median(target, 3),
    ]
