"""Writes the suite of kernels that serve and train language models. Runs in Triton's Python, given TARGET FOLDER."""

import dataclasses
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

from triton.backends.amd import compiler

from bench.layout import llvm_object, raw_ir
from bench.production import serving_attention, serving_layers, serving_products
from bench.production.tensors import is_cdna
from bench.triton_case import Case, compile_case, without_folders, write_launch


def cases(target: str) -> Iterator[Case]:
    """Of these targets, only gfx942 is tuned with kpack."""
    for case in tuned_cases(target):
        yield case if target == "gfx942" else dataclasses.replace(case, options=case.options | {"kpack": 1})


def tuned_cases(target: str) -> Iterator[Case]:
    yield from serving_products.plain(target)
    yield from serving_products.experts(target)
    yield from serving_attention.cases(target)
    yield from (serving_products.block_scaled(target), serving_layers.mamba_scan(), serving_layers.quantize_fp8(target))
    if target != "gfx950":
        yield from (serving_products.awq(), serving_products.lora())
    if not is_cdna(target):
        yield from (serving_layers.quantize_int8(), serving_layers.cross_entropy())


def self_contained(ir: str) -> str:
    """Triton allows its LLVM to fuse operations by an option, which the IR has to state as flags."""
    return re.sub(r"= (fadd|fsub|fmul) (?![a-z ]*\b(?:contract|fast) )", r"= \1 contract ", without_folders(ir))


def write(case: Case, target: str, folder: Path) -> None:
    """The object to compare with is the one that Triton itself makes."""
    ir = folder / f"{case.name}.ll"
    optimize = compiler.llvm.optimize_module

    def save_and_optimize(module: object, *rest: object) -> None:
        raw_ir(ir).parent.mkdir(exist_ok=True)
        raw_ir(ir).write_text(self_contained(str(module)))
        optimize(module, *rest)

    with (
        tempfile.TemporaryDirectory() as empty,  # A cached kernel would not pass through the optimizer.
        mock.patch.dict(os.environ, case.environment, TRITON_CACHE_DIR=empty),
        mock.patch.object(compiler.llvm, "optimize_module", save_and_optimize),
    ):
        compiled = compile_case(case, target)
        ir.write_text(self_contained(compiled.asm["llir"]))
        llvm_object(ir).write_bytes(compiled.asm["hsaco"])
    write_launch(case, compiled, ir)


if __name__ == "__main__":
    for each_case in cases(sys.argv[1]):
        write(each_case, sys.argv[1], Path(sys.argv[2]))
