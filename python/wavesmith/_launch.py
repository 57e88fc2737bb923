"""Runs a kernel through `wavesmith run`. In a process of its own, a launch that never ends can be interrupted."""

from __future__ import annotations

import itertools
import json
import operator
import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from wavesmith._compiler import Code
from wavesmith._errors import LaunchError, WavesmithError
from wavesmith._library import load

if TYPE_CHECKING:
    from numpy.typing import NDArray

Size = int | Sequence[int]


class Local(NamedTuple):
    """The argument for a pointer to this many bytes of LDS."""

    size: int


class LaunchResult(NamedTuple):
    instructions: int
    cycles: int
    output: str
    warnings: tuple[str, ...]


def run(
    code: Code | bytes,
    kernel: str,
    args: Sequence[object],
    global_size: Size,
    local_size: Size | None = None,
    *,
    dynamic_lds: int = 0,
    strict: bool = False,
    instruction_limit: int | None = None,
) -> LaunchResult:
    """Runs a kernel of any compiler's code object on the emulator, and updates its arrays in place.

    An argument is a NumPy array, a NumPy scalar, an int (32 bits), a float (32 bits), the bytes of a value, a `Local`,
    or None for a null pointer. Sizes count work items. If the launch fails, LaunchError is raised and no array changes.
    """
    launch = {"kernel": kernel, "global": sizes(global_size), "dynamic_lds": operator.index(dynamic_lds)}
    if local_size is not None:
        launch["local"] = sizes(local_size)
    options = ["--strict"] if strict else []
    options += [f"--instruction-limit={instruction_limit}"] if instruction_limit is not None else []
    with tempfile.TemporaryDirectory(prefix="wavesmith-") as name:
        folder = Path(name)
        (folder / "code.hsaco").write_bytes(code.object if isinstance(code, Code) else code)
        launch["args"] = [describe(argument, position, folder) for position, argument in enumerate(args)]
        reply = execute({"code": "code.hsaco", "launches": [launch]}, options, folder)
        update(args, folder)
    return LaunchResult(reply["instructions"], reply["cycles"], reply.get("output", ""), (*reply.get("warnings", ()),))


def sizes(size: Size) -> list[int]:
    return [operator.index(each) for each in (size if isinstance(size, Sequence) else [size])]


def describe(argument: object, position: int, folder: Path) -> dict[str, Any] | None:
    """The argument as a launch file has it."""
    import numpy as np  # Only this part of the package needs it.

    if isinstance(argument, np.ndarray):
        np.save(folder / f"{position}.npy", memory_of(argument, position))
        return {"buffer": {"npy": f"{position}.npy"}}
    if isinstance(argument, np.generic):
        return {"value": argument.tobytes().hex()}
    if isinstance(argument, bool):
        return {"type": "u8", "value": int(argument)}
    if isinstance(argument, int):
        if not -(2**31) <= argument < 2**32:
            raise ValueError(f"argument {position} does not fit 32 bits; pass numpy.int64({argument})")
        return {"type": "u32", "value": argument % 2**32}
    if isinstance(argument, float):
        return {"value": np.float32(argument).tobytes().hex()}
    if isinstance(argument, bytes):
        return {"value": argument.hex()}
    if isinstance(argument, Local):
        return {"local": operator.index(argument.size)}
    if argument is None:
        return None
    raise TypeError(f"argument {position} is a {type(argument).__name__}; pass a NumPy array or a number")


def memory_of(array: NDArray[Any], position: int) -> NDArray[Any]:
    """The array's own bytes, as a kernel would find them."""
    if array.dtype.hasobject or not array.dtype.isnative:
        raise ValueError(f"argument {position} has the type {array.dtype}, which a GPU does not have")
    if not array.flags.forc:
        raise ValueError(f"argument {position} is not contiguous; pass a copy, or the array that it is a view of")
    return array.__array__().ravel(order="K").view("u1")


def execute(file: dict[str, Any], options: list[str], folder: Path) -> dict[str, Any]:
    line = [str(load().command), "run", "--json", "--no-buffers", "--out-dir=.", *options, "-"]
    done = subprocess.run(line, input=json.dumps(file), cwd=folder, capture_output=True, encoding="utf-8", check=False)
    if not done.stdout:
        raise WavesmithError(done.stderr.strip() or f"{line[0]} ended with status {done.returncode}")
    reply: dict[str, Any] = json.loads(done.stdout)
    if reply["error"]:
        # The place in the launch file would mean nothing to the caller.
        raise LaunchError(re.sub(r"^\S+ error: ", "", reply["error"]), reply.get("output", ""))
    return reply


def update(args: Sequence[object], folder: Path) -> None:
    """Each array had memory of its own in the launch, so its result is right only if no other array overlaps it."""
    import numpy as np

    arrays = {
        place: memory_of(argument, place) for place, argument in enumerate(args) if isinstance(argument, np.ndarray)
    }
    results = {place: np.load(folder / f"stdin.0.{place}.npy") for place in arrays}
    written = [place for place in arrays if not np.array_equal(arrays[place], results[place])]
    for place, other in itertools.product(written, arrays):
        if not arrays[place].flags.writeable:
            raise ValueError(f"the kernel wrote to argument {place}, which is read-only")
        if other != place and np.may_share_memory(arrays[place], arrays[other]):
            raise ValueError(f"the kernel wrote to argument {place}, which overlaps argument {other}; pass a copy")
    for place in written:
        arrays[place][:] = results[place]
