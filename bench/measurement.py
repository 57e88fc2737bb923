"""What every measurement is given, and what it reports."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Workload:
    """Some modules of one suite for one target, and an empty folder to work in."""

    target: str
    modules: list[Path]
    folder: Path

    def our_object(self, ir: Path) -> Path:
        return self.folder / f"{ir.stem}.hsaco"


@dataclass(frozen=True)
class Report:
    figures: str
    failures: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
