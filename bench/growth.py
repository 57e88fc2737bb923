"""Shows how compile time grows when a kernel of some shape becomes ten times as large."""

import argparse
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from bench.tools import wavesmith


def kernel(lines: Iterator[str], name: str = "k") -> str:
    """The lines go on from %x0, a divergent value, and end with one named %result."""
    return "\n".join(
        [
            f"define amdgpu_kernel void @{name}(ptr addrspace(1) %p, i32 %n) {{",
            "entry:",
            "%id = call i32 @llvm.amdgcn.workitem.id.x()",
            "%q = getelementptr i32, ptr addrspace(1) %p, i32 %id",
            "%x0 = load i32, ptr addrspace(1) %q",
            *lines,
            "store i32 %result, ptr addrspace(1) %q",
            "ret void",
            "}\n",
        ]
    )


def long_block(size: int) -> Iterator[str]:
    steps = size // 2
    for i in range(steps):
        yield f"%m{i} = mul i32 %x{i}, %x{max(0, i - 7)}"
        yield f"%x{i + 1} = xor i32 %m{i}, {i}"
    yield f"%result = add i32 %x{steps}, %n"


def many_blocks(size: int) -> Iterator[str]:
    steps = size // 7
    yield "br label %b0"
    for i in range(steps):
        yield f"b{i}:\n%c{i} = icmp ult i32 %x{i}, {i + 100}\nbr i1 %c{i}, label %t{i}, label %j{i}"
        yield f"t{i}:\n%l{i} = load volatile i32, ptr addrspace(1) %q\nbr label %j{i}"
        yield f"j{i}:\n%x{i + 1} = phi i32 [%x{i}, %b{i}], [%l{i}, %t{i}]\nbr label %b{i + 1}"
    yield f"b{steps}:\n%result = add i32 %x{steps}, %n"


def early_exits(size: int) -> Iterator[str]:
    steps = size // 4
    yield "br label %b0"
    for i in range(steps):
        yield f"b{i}:\n%x{i + 1} = load volatile i32, ptr addrspace(1) %q\n%c{i} = icmp eq i32 %x{i + 1}, {i}"
        yield f"br i1 %c{i}, label %b{steps}, label %{f'b{i + 1}' if i + 1 < steps else 'last'}"
    yield f"last:\nbr label %b{steps}"
    yield f"b{steps}:\n%result = phi i32 [0, %last], " + ", ".join(f"[%x{i}, %b{i}]" for i in range(steps))


def loop_nest(size: int) -> Iterator[str]:
    depth = size // 100
    yield "br label %h0"
    for i in range(depth):
        outside = f"h{i - 1}" if i else "entry"
        yield f"h{i}:\n%i{i} = phi i32 [0, %{outside}], [%s{i}, %l{i}]\nbr label %h{i + 1}"
    yield f"h{depth}:\nstore volatile i32 0, ptr addrspace(1) %q\nbr label %l{depth - 1}"
    for i in reversed(range(depth)):
        yield f"l{i}:\n%s{i} = add i32 %i{i}, 1\n%c{i} = icmp ult i32 %s{i}, %x0"
        yield f"br i1 %c{i}, label %h{i}, label %{f'l{i - 1}' if i else 'exit'}"
    yield "exit:\n%result = add i32 %s0, %n"


def large_switch(size: int) -> Iterator[str]:
    cases = range(size // 4)
    yield "switch i32 %x0, label %join [" + " ".join(f"i32 {3 * i}, label %c{i}" for i in cases) + "]"
    for i in cases:
        yield f"c{i}:\n%l{i} = load volatile i32, ptr addrspace(1) %q\n%v{i} = add i32 %l{i}, {i}\nbr label %join"
    yield "join:\n%result = phi i32 [0, %entry], " + ", ".join(f"[%v{i}, %c{i}]" for i in cases)


def heavy_spilling(size: int) -> Iterator[str]:
    values = size // 2
    for i in range(values):
        yield f"%v{i} = load volatile i32, ptr addrspace(1) %q"
    for i in range(values):
        yield f"store volatile i32 %v{i}, ptr addrspace(1) %q"
    yield "%result = add i32 %x0, %n"


SHAPES: dict[str, Callable[[int], str]] = {
    "long-block": lambda size: kernel(long_block(size)),
    "many-blocks": lambda size: kernel(many_blocks(size)),
    "early-exits": lambda size: kernel(early_exits(size)),
    "loop-nest": lambda size: kernel(loop_nest(size)),
    "large-switch": lambda size: kernel(large_switch(size)),
    "heavy-spilling": lambda size: kernel(heavy_spilling(size)),
    "many-functions": lambda size: "".join(kernel(long_block(44), f"k{i}") for i in range(size // 50)),
}


def pass_times(target: str, text: str, copies: int, folder: Path) -> dict[str, float]:
    """The milliseconds that each pass takes on one copy."""
    files = [folder / f"{copy}.ll" for copy in range(copies)]
    for file in files:
        file.write_text(text)
    finished = wavesmith(target, files, folder, "--threads", "1", "--time-passes")
    if finished.returncode:
        sys.exit(finished.stderr[:2000])
    return {name: float(time) / copies for name, time in re.findall(r"^(\S+) +([\d.]+) ms", finished.stderr, re.M)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m bench.growth", description=__doc__)
    parser.add_argument("target")
    parser.add_argument("--size", type=int, default=3000, help="the instructions in the smaller kernel")
    parser.add_argument("--copies", type=int, default=5, help="how often the larger kernel is compiled")
    parser.add_argument("--shape", action="append", choices=SHAPES, help="may be repeated; the default is all")
    options = parser.parse_args()
    for shape in options.shape or SHAPES:
        with tempfile.TemporaryDirectory() as folder:
            # Both runs compile as many instructions, so that the JVM warms up alike.
            small = pass_times(options.target, SHAPES[shape](options.size), 10 * options.copies, Path(folder))
            large = pass_times(options.target, SHAPES[shape](10 * options.size), options.copies, Path(folder))
        total = large.pop("total")
        slowest = ", ".join(f"{name} {large[name]:.0f}" for name in sorted(large, key=large.__getitem__)[:-4:-1])
        print(
            f"{shape}: {small['total']:.1f} ms to {total:.0f} ms, {total / small['total']:.1f}x ({slowest})", flush=True
        )


if __name__ == "__main__":
    main()
