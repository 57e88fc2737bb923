"""rocPRIM's sorts, scans, reductions and histograms, in HIP."""

from bench import debian
from bench.launches import Json
from bench.production.arguments import Argument, longs, noise, value, zeros
from bench.production.clang_kernels import FULL, Kernel, Source, hip

C_TYPES = {"u8": "unsigned char", "i32": "int", "u32": "unsigned", "i64": "long", "f32": "float"}
BLOCK_KERNEL = """
__global__ __launch_bounds__(256) void primitive({type} *data) {{
    using T = {type};
    T items[{items}];
    data += blockIdx.x * 256 * {items};
    block_load_direct_blocked(threadIdx.x, data, items);
    {statement};
    block_store_direct_blocked(threadIdx.x, data, items);
}}"""


def source(target: str, headers: list[str], text: str = "") -> Source:
    folder = debian.binary("librocprim-dev", "trixie") / "include"
    includes = "".join(f"#include <rocprim/{header}.hpp>\n" for header in headers)
    return hip(
        target,
        f"{includes}using namespace rocprim;\n{text}",
        f"-I{folder}",
        "-Wno-missing-template-arg-list-after-template-kw",
    )


def keys(kind: str, count: int) -> Json:
    bounds = {"u8": (0, 256), "u32": (0, 2**32)}
    return noise(kind, count, *bounds.get(kind, (-1000, 1000)))


def block_primitive(target: str, header: str, kind: str, items: int, statement: str) -> Kernel:
    """A kernel in which 256 threads load `items` values each, work on them together, and store them."""
    text = BLOCK_KERNEL.format(type=C_TYPES[kind], items=items, statement=statement)
    return Kernel(
        f"{header.split('/')[1]}-{kind}",
        source(target, ["block/block_load", "block/block_store", header], text),
        "primitive",
        [1],
        [256],
        [keys(kind, 256 * items)],
    )


def device_primitive(target: str, name: str, header: str, symbol: str, groups: int, args: list[Argument]) -> Kernel:
    """A kernel of one of rocPRIM's whole algorithms, with the configuration that it picks for the target."""
    return Kernel(name, source(target, [f"device/{header}"], "using namespace detail;"), symbol, [groups], [FULL], args)


def kernels(target: str) -> list[Kernel]:
    empty = value("u8", 0)  # a function object
    return [
        block_primitive(target, "block/block_radix_sort", "u32", 8, "block_radix_sort<T, 256, 8>().sort(items)"),
        block_primitive(target, "block/block_scan", "i32", 8, "block_scan<T, 256>().inclusive_scan(items, items)"),
        block_primitive(target, "block/block_scan", "f32", 8, "block_scan<T, 256>().exclusive_scan(items, items, 0.f)"),
        block_primitive(
            target,
            "block/block_reduce",
            "i64",
            4,
            "T most; block_reduce<T, 256>().reduce(items, most, maximum<T>()); if (!threadIdx.x) items[0] = most",
        ),
        block_primitive(target, "block/block_sort", "i32", 4, "block_sort<T, 256, 4>().sort(items)"),
        block_primitive(
            target,
            "block/block_histogram",
            "u8",
            8,
            "__shared__ unsigned bins[256]; block_histogram<T, 256, 8, 256>().histogram(items, bins); "
            "__syncthreads(); items[0] = bins[threadIdx.x]",
        ),
        device_primitive(
            target,
            "device_reduce-f32",
            "device_reduce",
            "block_reduce_kernel<false, wrapped_reduce_config<default_config, float>, float, float *, float *, "
            "float, plus<float>>",
            2,
            [keys("f32", 16384), *longs(16384), zeros("f32", 2), 0.0, empty],
        ),
        device_primitive(
            target,
            "device_segmented_reduce-f64",
            "device_segmented_reduce",
            "segmented_reduce_kernel<wrapped_reduce_config<default_config, double>, double *, double *, int *, "
            "double, plus<double>>",
            2,
            [
                keys("f64", 16384),
                zeros("f64", 2),
                {"type": "i32", "buffer": [0, 300]},
                {"type": "i32", "buffer": [300, 16001]},
                empty,
                value("f64", 0),
            ],
        ),
    ]
