"""What every measurement is given, and what it reports."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from bench import conda
from bench.corpus import Suite
from bench.layout import raw_ir
from bench.tools import Finished, wavesmith


@dataclass(frozen=True)
class Workload:
    """Some modules of one suite for one target, and an empty folder to work in."""

    target: str
    suite: Suite
    modules: list[Path]
    folder: Path
    raw: bool

    def our_input(self, ir: Path) -> Path:
        return raw_ir(ir) if self.raw else ir

    def our_object(self, ir: Path) -> Path:
        return self.folder / f"{ir.stem}.hsaco"

    def needs_linking(self) -> bool:
        return self.raw and self.suite.build_unlinked is not None

    def compile(self, modules: Iterable[Path]) -> Finished:
        options = ["--device-libs", str(conda.device_libraries())] if self.needs_linking() else []
        return wavesmith(self.target, map(self.our_input, modules), self.folder, *options)

    def with_expected_values(self) -> list[Path]:
        return [ir for ir in self.modules if self.suite.has_expected_values and ir.with_suffix(".json").exists()]


@dataclass(frozen=True)
class Timing:
    """A launch's cycles and executed instructions, as ratios to those of LLVM's code."""

    name: str
    cycles: float
    executed: float


@dataclass(frozen=True)
class Report:
    figures: str
    failures: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    timings: list[Timing] = field(default_factory=list)
    speed_ups: dict[str, float] = field(default_factory=dict)
