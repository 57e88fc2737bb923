"""Real Triton and the real library together. They need no GPU: the code runs on the emulator."""

import contextlib
import io
import math
import os
import re
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from unittest import mock

import wavesmith
from tests.project import FolderTest

try:
    import numpy as np
    import triton
except ModuleNotFoundError as absence:
    raise unittest.SkipTest("Triton or NumPy is not installed") from absence

from triton.backends.compiler import GPUTarget
from triton.experimental import gluon
from triton.runtime.cache import get_override_manager

import wavesmith_triton
from tests import kernels
from wavesmith_triton import WavesmithError


def compile_kernel(kernel: Any = kernels.multiply_add, target: str = "gfx1100", **options: Any) -> Any:
    source = triton.compiler.ASTSource(kernel, {"x": "*fp32", "N": "constexpr"}, {"N": 64})
    return triton.compile(source, GPUTarget("hip", target, 32 if target == "gfx1100" else 64), options)


def launch(kernel: Any, x: Any) -> wavesmith.LaunchResult:
    threads = kernel.metadata.num_warps * kernel.metadata.warp_size
    return wavesmith.run(kernel.kernel, kernel.name, [x, None, None], threads, threads, strict=True)


class TritonTest(FolderTest):
    def setUp(self) -> None:
        super().setUp()
        self.enterContext(mock.patch.dict(os.environ, TRITON_CACHE_DIR=str(self.folder / "cache")))
        self.addCleanup(wavesmith_triton.disable)
        wavesmith_triton.enable()

    def assert_computes(self, *compiled: Any, given: float = 3, expected: float = 8) -> None:
        """Each kernel, on 64 elements, turns the given value into the expected one."""
        for kernel in compiled:
            x = np.full(65, given, np.float32)
            launch(kernel, x)
            self.assertEqual(x.tolist(), [expected] * 64 + [given])

    def test_wavesmith_makes_both_stages(self) -> None:
        compiled = [compile_kernel(target=target) for target in ("gfx1100", "gfx942")]
        self.assert_computes(*compiled)
        for kernel in compiled:
            self.assertIn(".amdhsa_kernel multiply_add", kernel.asm["amdgcn"])
            self.assertNotIn(b"LLD", kernel.kernel)

    def test_llvm_neither_links_nor_optimizes(self) -> None:
        """The optimizer would mark the kernel local_unnamed_addr, and the linker would define the function."""
        ours = compile_kernel(kernels.library_functions).asm["llir"]
        wavesmith_triton.disable()
        theirs = compile_kernel(kernels.library_functions).asm["llir"]
        for sign in (r"\ndefine amdgpu_kernel .* local_unnamed_addr", r"\A(?![\s\S]*\ndeclare .* @__ocml_tanh)"):
            self.assertRegex(theirs, sign)
            self.assertNotRegex(ours, sign)

    def test_the_device_libraries_are_linked(self) -> None:
        given = np.linspace(-20, 20, 64, dtype=np.float32)
        expected = [math.tanh(v) + math.erf(v) + abs(v) ** 1.5 + math.sin(v) for v in given.tolist()]
        for target in ("gfx1100", "gfx942"):
            x = given.copy()
            launch(compile_kernel(kernels.library_functions, target), x)
            np.testing.assert_allclose(x, expected, rtol=1e-6, atol=1e-6)

    def test_a_user_s_library_is_linked_and_read_again(self) -> None:
        for factor in (2, 4):
            body = f"define float @__own_twice(float %x) {{\n%y = fmul float %x, {factor}.0\nret float %y\n}}"
            libraries = {"own": str(self.file("own.ll", body)), "unused": "/absent.bc"}
            kernel = compile_kernel(kernels.own_library, extern_libs=libraries, num_warps=factor)
            self.assert_computes(kernel, expected=3 * factor)

    def test_a_function_that_is_not_inlined(self) -> None:
        self.assert_computes(compile_kernel(kernels.calling), compile_kernel(kernels.calling, "gfx942"), expected=27)

    def test_printing(self) -> None:
        output = launch(compile_kernel(kernels.printing, num_warps=2), np.arange(64, dtype=np.float32)).output
        self.assertIn("pid (0, 0, 0) idx (63) value: 63.000000\n", output)

    def test_fusion_follows_the_option(self) -> None:
        nearly_one = 1 + 2**-12
        self.assert_computes(compile_kernel(enable_fp_fusion=True), given=nearly_one, expected=2**-11 + 2**-24)
        self.assert_computes(compile_kernel(enable_fp_fusion=False), given=nearly_one, expected=2**-11)

    def test_switching_back_uses_neither_cache(self) -> None:
        ours = compile_kernel()
        kernels.multiply_add.device_caches[0] = "compiled kernels"
        derived = gluon.jit(kernels.multiply_add.fn)
        derived.device_caches[0] = "compiled kernels"
        wavesmith_triton.disable()
        self.assertFalse(wavesmith_triton.is_enabled())
        self.assertFalse(kernels.multiply_add.device_caches or derived.device_caches)
        self.assertIn(b"LLD", compile_kernel().kernel)
        wavesmith_triton.enable()
        self.assertTrue(wavesmith_triton.is_enabled())
        self.assertEqual(compile_kernel().hash, ours.hash)

    def test_another_build_has_another_key(self) -> None:
        ours = compile_kernel()
        with mock.patch.object(wavesmith, "version", return_value="wavesmith 1.0.0 (build 0)"):
            wavesmith_triton.enable()
        self.assertNotEqual(compile_kernel().hash, ours.hash)

    def test_overridden_assembly_is_assembled(self) -> None:
        kernel = compile_kernel()
        settings = {
            "TRITON_KERNEL_OVERRIDE": "1",
            "TRITON_ALWAYS_COMPILE": "1",
            "TRITON_OVERRIDE_DIR": str(self.folder),
        }
        with mock.patch.dict(os.environ, settings), contextlib.redirect_stdout(io.StringIO()):
            edited = kernel.asm["amdgcn"].replace("-1.0", "1.0")
            overrides = Path(get_override_manager(kernel.src.hash()).cache_dir)
            overrides.mkdir()
            (overrides / "multiply_add.amdgcn").write_text(edited)
            self.assert_computes(compile_kernel(), expected=10)

    def test_a_refusal_names_its_place(self) -> None:
        with self.assertRaisesRegex(
            WavesmithError, r"^unknown_instruction.llir:\d+:\d+: error: .*v_frobnicate"
        ) as caught:
            compile_kernel(kernels.unknown_instruction)
        (kept,) = re.findall(r"the IR is in (.*)", str(caught.exception))
        self.assertIn("v_frobnicate", Path(kept).read_text())
        self.assert_computes(compile_kernel())

    def test_a_wrong_command_changes_nothing(self) -> None:
        wavesmith_triton.disable()
        with self.assertRaisesRegex(WavesmithError, "is not a program"):
            wavesmith_triton.enable(self.folder / "absent")
        self.assertFalse(wavesmith_triton.is_enabled())

    def test_threads_get_their_own_kernels(self) -> None:
        with ThreadPoolExecutor(4) as pool:
            compiled = list(pool.map(lambda warps: compile_kernel(num_warps=warps), (1, 2, 4, 8)))
        self.assertEqual(len({kernel.kernel for kernel in compiled}), 4)
        self.assert_computes(*compiled)
