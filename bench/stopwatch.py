"""Times whole commands beside one another."""

import resource
import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.tools import must

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Seconds:
    """The time on the clock, and that of the processors for a command and all its children."""

    wall: float
    cpu: float

    def __str__(self) -> str:
        return f"{1000 * self.wall:,.1f} ms ({1000 * self.cpu:,.1f} of CPU)"

    def gain_over(self, peer: "Seconds") -> str:
        return f"{peer.wall / self.wall:.2f}x ({peer.cpu / self.cpu:.2f}x in CPU)"


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command: Command) -> Seconds:
    wall, cpu = time.perf_counter(), children_cpu()
    must(*command)
    return Seconds(time.perf_counter() - wall, children_cpu() - cpu)


def side_by_side(rounds: int, *commands: Command) -> list[Seconds]:
    """The median of each command. They take turns, so that a change in the machine's load meets them all."""
    table = [[timed(command) for command in commands] for _ in range(rounds)]
    return [
        Seconds(statistics.median(each.wall for each in column), statistics.median(each.cpu for each in column))
        for column in zip(*table, strict=True)
    ]
