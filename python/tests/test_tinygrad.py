"""Real tinygrad and the real library together, on tinygrad's own emulator. Its checkout has to be on PYTHONPATH."""

import importlib.util
import os
import sys
import unittest

from tests.project import FolderTest, output_of

START = """
import gc, wavesmith, wavesmith_tinygrad
from tinygrad import Device, Tensor
wavesmith_tinygrad.enable()
"""


@unittest.skipUnless(importlib.util.find_spec("tinygrad"), "tinygrad is not installed")
class TinygradTest(FolderTest):
    def printed_by(self, program: str, device: str = "MOCKKFD+AMD", **settings: str) -> list[str]:
        """tinygrad reads its settings when it is imported, so each program gets a process."""
        environment = os.environ | {"DEV": device, "CACHEDB": str(self.folder / "cache.db"), "PARALLEL": "0"} | settings
        lines = output_of(sys.executable, "-c", START + program, env=environment).splitlines()
        return [line for line in lines if "libgpuocelot" not in line]  # 0.13 looks for its other emulator too.

    def test_kernels_compute_with_no_llvm_loaded(self) -> None:
        program = """
a = Tensor([[1.0, 2.0], [3.0, 4.0]])
print((a @ a).exp2().max(axis=1).tolist())
ir, device = "define amdgpu_kernel void @k() { ret void }", Device["AMD"]
print(device.compiler.compile(ir) == wavesmith.compile(ir, device.arch, attributes="+cumode").object)
print(any(kind.__name__ == "AMDLLVMCompiler" for kind in gc.get_objects() if type(kind) is type))
"""
        for target in ("gfx1100", "gfx950"):
            self.assertEqual(
                self.printed_by(program, f"MOCKKFD+AMD::{target}"), ["[1024.0, 4194304.0]", "True", "False"]
            )

    def test_spawned_workers_compile_with_wavesmith(self) -> None:
        program = """
from tinygrad.codegen import to_program_cache
x = Tensor([1, 2, 3])
a, b = (x * 3).contiguous(), x.sum()
Tensor.realize(a, b)
print(a.tolist(), b.item())
ours = [program.src for key, program in to_program_cache.items() if key[2].device == "AMD"]
print(len(ours), all(Device["AMD"].compiler.compile(source.arg) == binary.arg for *_, source, binary in ours))
"""
        self.assertEqual(self.printed_by(program, PARALLEL="1"), ["[3, 6, 9] 6", "2 True"])

    def test_errors_are_tinygrad_s_and_switching_back_works(self) -> None:
        program = """
from tinygrad.device import CompileError
try: Device["AMD"].compiler.compile("nonsense")
except CompileError as error: print(str(error).partition(" error")[0])
wavesmith_tinygrad.disable()
print(wavesmith_tinygrad.is_enabled(), type(Device["AMD"].compiler).__name__)
"""
        self.assertEqual(self.printed_by(program, "MOCKKFD+AMD:LLVM"), ["<tinygrad>:1:1:", "False AMDLLVMCompiler"])
