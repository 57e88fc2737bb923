"""Shows how compile time and memory grow when a kernel of some shape becomes ten times as large."""

import argparse
import itertools
import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from bench.tools import PROJECT, built_program, must

PROBE = PROJECT / "bench/jvm/src/main/java/wavesmith/benchmarks/CompileCost.java"
MOST_GROWTH = 13
HEAP = "2g"
# A work item has scratch memory for little more.
MOST_LIVE_VALUES = 30_000
# In a long nest each back edge is a far branch, and about 4,000 of those can pass one place.
MOST_DEPTH = 3000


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


def filled_nest(size: int) -> Iterator[str]:
    """Each loop has a hundred instructions of its own or more, and hands a value in and out."""
    depth = min(size // 100, MOST_DEPTH)
    steps = (size // depth - 8) // 2
    yield "br label %h0"
    for i in range(depth):
        outside = f"h{i - 1}" if i else "entry"
        yield f"h{i}:\n%i{i} = phi i32 [0, %{outside}], [%s{i}, %l{i}]"
        yield f"%v{i}.0 = phi i32 [%x{i}, %{outside}], [%r{i}, %l{i}]"
        for j in range(steps):
            yield f"%m{i}.{j} = mul i32 %v{i}.{j}, %x{i}\n%v{i}.{j + 1} = xor i32 %m{i}.{j}, %i{i}"
        yield f"%x{i + 1} = add i32 %v{i}.{steps}, 1\nbr label %h{i + 1}"
    yield f"h{depth}:\n%r{depth} = load volatile i32, ptr addrspace(1) %q\nbr label %l{depth - 1}"
    for i in reversed(range(depth)):
        yield f"l{i}:\n%r{i} = xor i32 %r{i + 1}, %x{i + 1}\n%s{i} = add i32 %i{i}, 1\n%c{i} = icmp ult i32 %s{i}, %n"
        yield f"br i1 %c{i}, label %h{i}, label %{f'l{i - 1}' if i else 'exit'}"
    yield "exit:\n%result = add i32 %r0, %n"


def large_switch(size: int) -> Iterator[str]:
    cases = range(size // 4)
    yield "switch i32 %x0, label %join [" + " ".join(f"i32 {3 * i}, label %c{i}" for i in cases) + "]"
    for i in cases:
        yield f"c{i}:\n%l{i} = load volatile i32, ptr addrspace(1) %q\n%v{i} = add i32 %l{i}, {i}\nbr label %join"
    yield "join:\n%result = phi i32 [0, %entry], " + ", ".join(f"[%v{i}, %c{i}]" for i in cases)


def heavy_spilling(size: int) -> Iterator[str]:
    for first in range(0, size // 2, MOST_LIVE_VALUES):
        values = range(first, min(size // 2, first + MOST_LIVE_VALUES))
        yield from (f"%v{i} = load volatile i32, ptr addrspace(1) %q" for i in values)
        yield from (f"store volatile i32 %v{i}, ptr addrspace(1) %q" for i in values)
    yield "%result = add i32 %x0, %n"


def loop_exits(size: int) -> Iterator[str]:
    """Lanes leave one loop at many places, each for a block of its own."""
    steps = size // 6
    yield f"br label %b0\nb0:\n%i = phi i32 [0, %entry], [%j, %b{steps}]"
    for i in range(steps):
        yield f"%l{i} = load volatile i32, ptr addrspace(1) %q\n%c{i} = icmp eq i32 %l{i}, %i"
        yield f"br i1 %c{i}, label %e{i}, label %b{i + 1}"
        yield f"e{i}:\nstore volatile i32 {i}, ptr addrspace(1) %q\nbr label %exit\nb{i + 1}:"
    yield "%j = add i32 %i, 1\nbr label %b0"
    yield "exit:\n%result = phi i32 " + ", ".join(f"[%l{i}, %e{i}]" for i in range(steps))


def loop_breaks(size: int) -> Iterator[str]:
    """Lanes leave one loop at many places, all for the same block."""
    steps = size // 4
    yield f"br label %b0\nb0:\n%i = phi i32 [0, %entry], [%j, %b{steps}]"
    for i in range(steps):
        yield f"%l{i} = load volatile i32, ptr addrspace(1) %q\n%c{i} = icmp eq i32 %l{i}, %i"
        yield f"br i1 %c{i}, label %exit, label %b{i + 1}\nb{i + 1}:"
    yield "%j = add i32 %i, 1\nbr label %b0"
    yield "exit:\n%result = phi i32 " + ", ".join(f"[%l{i}, %b{i}]" for i in range(steps))


def graph(edges: list[tuple[int, int]]) -> Iterator[str]:
    """Each block hands a value to one of two others, as each lane chooses. The block past the last is the exit."""
    incoming = [["[%x0, %entry]"], *([] for _ in edges)]
    for i, targets in enumerate(edges):
        for target in targets:
            incoming[target].append(f"[%w{i}, %b{i}]")
    yield "br label %b0"
    for i, (first, second) in enumerate(edges):
        yield f"b{i}:\n%v{i} = phi i32 {', '.join(incoming[i])}\n%l{i} = load volatile i32, ptr addrspace(1) %q"
        yield f"%w{i} = add i32 %v{i}, %l{i}\n%c{i} = icmp ult i32 %w{i}, %n"
        yield f"br i1 %c{i}, label %b{first}, label %b{second}"
    yield f"b{len(edges)}:\n%result = phi i32 {', '.join(incoming[-1])}"


def random_graph(size: int, only_forward: bool) -> Iterator[str]:
    count = size // 30
    choice = random.Random(1)
    return graph([(i + 1, choice.randint(i + 1 if only_forward else 0, count)) for i in range(count)])


def two_way_chain(size: int) -> Iterator[str]:
    """Each block leads to both neighbours, and the chain is entered at both ends, as is each part of it."""
    count = size // 30
    return graph([(1, count - 1), *((i + 1, i - 1) for i in range(1, count))])


def many_globals(size: int) -> str:
    names = [f"@g{i}" for i in range(2 * size // 3)]
    stores = [*(f"store i32 %x0, ptr addrspace(1) {name}" for name in names), "%result = add i32 %x0, %n"]
    return "".join(f"{name} = addrspace(1) global i32 0\n" for name in names) + kernel(iter(stores))


def callers(count: int) -> str:
    return "".join(kernel(iter(["%result = call i32 @f0(i32 %x0)"]), f"k{i}") for i in range(count))


def call_chain(length: int, uses_lds: bool) -> str:
    lines = []
    for i in range(length):
        lines += [f"@s{i} = internal addrspace(3) global i32 poison"] if uses_lds else []
        lines += [f"define internal i32 @f{i}(i32 %x) noinline {{"]
        lines += [f"store volatile i32 %x, ptr addrspace(3) @s{i}"] if uses_lds else []
        lines += [f"%y = call i32 @f{i + 1}(i32 %x)" if i + 1 < length else "%y = mul i32 %x, %x"]
        lines += ["%z = xor i32 %y, %x\nret i32 %z\n}\n"]
    return "\n".join(lines)


def empty_structs(size: int) -> str:
    """Each type has twice the members of the one before, and no bytes. A value may not be deeper."""
    depth = min(12, (size // 8).bit_length())
    types = "%t0 = type {}\n" + "".join(f"%t{i + 1} = type {{%t{i}, %t{i}}}\n" for i in range(depth))
    copy = [f"%s = load %t{depth}, ptr addrspace(1) %p", f"store %t{depth} %s, ptr addrspace(1) %q"]
    return types + kernel(itertools.chain(copy, long_block(size)))


SHAPES: dict[str, Callable[[int], str]] = {
    "long-block": lambda size: kernel(long_block(size)),
    "many-blocks": lambda size: kernel(many_blocks(size)),
    "early-exits": lambda size: kernel(early_exits(size)),
    "loop-nest": lambda size: kernel(loop_nest(size)),
    "filled-nest": lambda size: kernel(filled_nest(size)),
    "large-switch": lambda size: kernel(large_switch(size)),
    "heavy-spilling": lambda size: kernel(heavy_spilling(size)),
    "many-functions": lambda size: "".join(kernel(long_block(44), f"k{i}") for i in range(size // 50)),
    "loop-exits": lambda size: kernel(loop_exits(size)),
    "loop-breaks": lambda size: kernel(loop_breaks(size)),
    "forward-graph": lambda size: kernel(random_graph(size, only_forward=True)),
    "irreducible-graph": lambda size: kernel(random_graph(size, only_forward=False)),
    "two-way-chain": lambda size: kernel(two_way_chain(size)),
    "many-globals": many_globals,
    "shared-lds": lambda size: callers(size // 10) + call_chain(1, uses_lds=True),
    "shared-chain": lambda size: callers(size // 10) + call_chain(size // 10, uses_lds=False),
    "shared-lds-chain": lambda size: callers(size // 10) + call_chain(size // 10, uses_lds=True),
    "empty-structs": empty_structs,
    # Of these the probe times `check`, not the compile.
    "check-shared-chain": lambda size: callers(size // 10) + call_chain(size // 10, uses_lds=False),
    "check-irreducible-graph": lambda size: kernel(random_graph(size, only_forward=False)),
}
# The bare nest would need more lane masks than registers can hold. The filled one stands for it.
MILLION_SHAPES = [
    "long-block",
    "many-blocks",
    "early-exits",
    "filled-nest",
    "large-switch",
    "heavy-spilling",
    "many-functions",
]


@dataclass
class Cost:
    """What each pass takes: milliseconds of processor time, and megabytes allocated."""

    time: dict[str, float] = field(default_factory=dict)
    memory: dict[str, float] = field(default_factory=dict)


def costs(target: str, cases: list[tuple[str, int]], rounds: int, heap: str) -> list[Cost]:
    """Compiles each shape at its size, in one JVM and on one thread."""
    java, classes = built_program()
    measured = [Cost() for _ in cases]
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{shape}-{size}.ll") for shape, size in cases]
        for file, (shape, size) in zip(files, cases, strict=True):
            file.write_text(SHAPES[shape](size))
        options = ["-XX:+UseSerialGC", f"-Xms{heap}", f"-Xmx{heap}", "-XX:+UseTransparentHugePages"]
        for line in must(java, *options, "-cp", classes, PROBE, target, str(rounds), *files).splitlines():
            index, name, nanoseconds, allocated = line.split()
            measured[int(index)].time[name] = int(nanoseconds) / 1e6
            measured[int(index)].memory[name] = int(allocated) / 1e6
    return measured


def growth(small: dict[str, float], large: dict[str, float], unit: str) -> tuple[float, str]:
    """The factor, and its wording with the passes that are furthest above tenfold."""
    before, after = sum(small.values()), sum(large.values())
    worst = sorted(large, key=lambda name: 10 * small[name] - large[name])[:2]
    passes = ", ".join(f"{name} {small[name]:.1f} to {large[name]:.0f}" for name in worst)
    return after / before, f"{before:.1f} to {after:.0f} {unit}, {after / before:.1f}x ({passes})"


def compare(target: str, shapes: list[str], size: int, rounds: int) -> bool:
    measured = costs(target, [(shape, n) for shape in shapes for n in (size, 10 * size)], rounds, HEAP)
    holds = True
    for shape, small, large in zip(shapes, measured[::2], measured[1::2], strict=True):
        time, memory = growth(small.time, large.time, "ms"), growth(small.memory, large.memory, "MB")
        is_linear = max(time[0], memory[0]) <= MOST_GROWTH
        print(f"{'ok  ' if is_linear else 'FAIL'} {shape}: {time[1]}; {memory[1]}")
        holds &= is_linear
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m bench.growth", description=__doc__)
    parser.add_argument("target")
    parser.add_argument("--size", type=int, default=3000, help="the instructions in the smaller kernel")
    parser.add_argument("--rounds", type=int, default=12, help="how often each is compiled; the best time counts")
    parser.add_argument("--shape", action="append", choices=SHAPES, help="may be repeated; the default is all")
    parser.add_argument("--million", action="store_true", help=f"compile a million instructions in a heap of {HEAP}")
    options = parser.parse_args()
    shapes = options.shape or list(SHAPES)
    if not options.million:
        return 0 if compare(options.target, shapes, options.size, options.rounds) else 1
    for shape in options.shape or MILLION_SHAPES:
        (cost,) = costs(options.target, [(shape, 1_000_000)], 1, HEAP)
        slowest = max(cost.time, key=cost.time.__getitem__)
        seconds = sum(cost.time.values()) / 1000
        print(f"ok   {shape}: {seconds:.1f} s ({slowest} {cost.time[slowest] / 1000:.1f})", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
