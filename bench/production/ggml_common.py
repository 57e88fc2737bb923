"""What llama.cpp's kernels share: their source, the blocks of quantized values, and ggml's form of a divisor."""

from pathlib import Path

from bench import debian
from bench.cache import ROOT, once
from bench.launches import Json
from bench.production.arguments import noise, value
from bench.production.clang_kernels import Source, hip

# The launches follow this version's kernel signatures, so check them when it changes.
VERSION, RELEASE = "0.27.0-1~bpo13+1", "trixie-backports"
ALL_LDS = 65536
# values and bytes in a block
BLOCKS = {
    "F16": (1, 2),
    "Q4_0": (32, 18),
    "Q8_0": (32, 34),
    "Q8_1": (32, 36),
    "Q4_K": (256, 144),
    "Q6_K": (256, 210),
    "IQ2_XXS": (256, 66),
    "IQ2_XS": (256, 74),
    "MXFP4": (32, 17),
}
# ggml's common header names these in host code, which is not compiled here.
HIPBLAS = """#pragma once
typedef void *hipblasHandle_t;
enum hipblasStatus_t {
    HIPBLAS_STATUS_SUCCESS, HIPBLAS_STATUS_NOT_INITIALIZED, HIPBLAS_STATUS_ALLOC_FAILED,
    HIPBLAS_STATUS_INVALID_VALUE, HIPBLAS_STATUS_ARCH_MISMATCH, HIPBLAS_STATUS_MAPPING_ERROR,
    HIPBLAS_STATUS_EXECUTION_FAILED,    HIPBLAS_STATUS_INTERNAL_ERROR, HIPBLAS_STATUS_NOT_SUPPORTED
};
hipblasStatus_t hipblasCreate(hipblasHandle_t *), hipblasSetStream(hipblasHandle_t, hipStream_t);
"""


def write_hipblas(folder: Path) -> None:
    (folder / "hipblas").mkdir()
    (folder / "hipblas/hipblas.h").write_text(HIPBLAS)


def source(target: str, file: str) -> Source:
    top = debian.source(f"ggml={VERSION}", RELEASE, "*/include/*", "*/src/ggml-cuda/*", "*/src/*.h")
    stubs = once(ROOT / "packages/hipblas-stubs", write_hipblas)
    includes = [f"-I{path}" for path in (top / "include", top / "src", top / "src/ggml-cuda", stubs)]
    return hip(target, f'#include "common.cuh"\n#include "{file}"', "-DGGML_USE_HIP", "-DGGML_HIP_NO_VMM", *includes)


def divisor(number: int) -> Json:
    """ggml's form of a divisor: multiplier, shift, and the number itself."""
    shift = (number - 1).bit_length()
    return value("u32", (((1 << shift) - number) << 32) // number + 1, shift, number)


def size(kind: str, count: int) -> int:
    """Bytes that this many values take."""
    return count // BLOCKS[kind][0] * BLOCKS[kind][1]


def quantized(kind: str, count: int) -> Json:
    """Blocks of random bits, made as halves so that each scale is finite. MXFP4's scale is a byte near 127."""
    return noise("u8", size(kind, count), 112, 132) if kind == "MXFP4" else noise("f16", size(kind, count) // 2)


ONE = divisor(1)
