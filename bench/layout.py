"""Where a module's other files lie, given its optimized IR."""

from pathlib import Path


def llvm_object(ir: Path) -> Path:
    return ir.with_suffix(".llc.hsaco")


def raw_ir(ir: Path) -> Path:
    """The module as its front end wrote it."""
    return ir.parent / "raw" / ir.name
