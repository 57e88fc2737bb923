"""Do two compilers' results agree? The IR lets each fuse products and reorder sums, so floats may differ a little."""

import math
import struct

from bench.launches import COMPARE_AS, PACK, Json

# The error allowed, as a share of the buffer's largest value. Every other type must have the same bits.
TOLERANCES = {"bf16": 2e-2, "f16": 4e-3, "f32": 1e-4, "f64": 1e-10}


def floats(kind: str, hexadecimal: str) -> list[float]:
    data = bytes.fromhex(hexadecimal)
    if kind == "bf16":
        kind, data = "f32", b"".join(b"\0\0" + half for (half,) in struct.iter_unpack("2s", data))
    return [value for (value,) in struct.iter_unpack("<" + PACK[kind], data)]


def difference(kind: str, ours: str, theirs: str) -> str | None:
    if kind not in TOLERANCES:
        return "the bits differ from those of LLVM's code"
    expected = floats(kind, theirs)
    allowed = TOLERANCES[kind] * max((abs(value) for value in expected if math.isfinite(value)), default=0)
    for index, (a, b) in enumerate(zip(floats(kind, ours), expected, strict=True)):
        if not (a == b or abs(a - b) <= allowed or (math.isnan(a) and math.isnan(b))):
            return f"element {index} is {a}, and {b} with LLVM's code"
    return None


def disagreement(launch: Json, ours: Json, theirs: Json) -> str | None:
    """The first difference between two replies to a launch. A buffer with expected values is held to those instead."""
    for index, (argument, a, b) in enumerate(zip(launch["args"], ours["buffers"], theirs["buffers"], strict=True)):
        if a == b or "expect" in argument:
            continue
        if text := difference(argument.get(COMPARE_AS, argument.get("type")), a, b):
            return f"argument {index}: {text}"
    return None
