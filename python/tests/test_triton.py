"""Real Triton and the real command together. They need no GPU: the code runs on the emulator."""

import contextlib
import io
import json
import os
import re
import signal
import subprocess
import tempfile
import threading
import time
import unittest
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from unittest import mock

import triton
from triton.backends.compiler import GPUTarget
from triton.runtime.cache import get_override_manager

import wavesmith_triton
from tests.kernels import multiply_add, unknown_instruction
from wavesmith_triton import WavesmithError
from wavesmith_triton._command import find
from wavesmith_triton._server import identify

WAVESMITH = find(None)


def compile_kernel(kernel: Any = multiply_add, size: int = 64, target: str = "gfx1100", **options: Any) -> Any:
    source = triton.compiler.ASTSource(kernel, {"x": "*fp32", "N": "constexpr"}, {"N": size})
    return triton.compile(source, GPUTarget("hip", target, 32 if target == "gfx1100" else 64), options)


def await_server_start() -> None:
    for thread in threading.enumerate():
        if thread.name == "wavesmith server start":
            thread.join()


def server() -> int | None:
    await_server_start()
    status = subprocess.run([WAVESMITH, "server", "status"], capture_output=True, text=True, check=False).stdout
    found = re.search(r"\d+", status)
    return int(found[0]) if found else None


def tearDownModule() -> None:
    await_server_start()
    subprocess.run([WAVESMITH, "server", "stop"], check=True)


class TritonTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(mock.patch.dict(os.environ, TRITON_CACHE_DIR=str(self.folder / "cache")))
        self.addCleanup(wavesmith_triton.disable)
        wavesmith_triton.enable()

    def assert_computes(self, *kernels: Any, given: float = 3, expected: float = 8) -> None:
        """Each kernel, on 64 elements, turns the given value into the expected one."""
        files = [self.folder / f"{number}.json" for number in range(len(kernels))]
        for kernel, file in zip(kernels, files, strict=True):
            threads = [kernel.metadata.num_warps * kernel.metadata.warp_size]
            values = {"type": "f32", "buffer": [given] * 64, "expect": [expected] * 64}
            launch = {"kernel": kernel.name, "global": threads, "local": threads, "args": [values, None, None]}
            file.with_suffix(".hsaco").write_bytes(kernel.kernel)
            file.write_text(json.dumps({"code": f"{file.stem}.hsaco", "launches": [launch]}))
        finished = subprocess.run([WAVESMITH, "run", *files], capture_output=True, text=True, check=False)
        self.assertEqual((finished.stderr, finished.stdout.count("as expected")), ("", len(kernels)))

    def wrapper(self, name: str, script: str) -> Path:
        """The command, after some lines of shell."""
        program = self.folder / name
        program.write_text(f'#!/bin/sh\n{script}\nexec "{WAVESMITH}" "$@"\n')
        program.chmod(0o755)
        return program

    def test_wavesmith_makes_both_stages(self) -> None:
        kernels = [compile_kernel(target=target) for target in ("gfx1100", "gfx942")]
        self.assert_computes(*kernels)
        for kernel in kernels:
            self.assertIn(".amdhsa_kernel multiply_add", kernel.asm["amdgcn"])
            self.assertNotIn(b"LLD", kernel.kernel)
        self.assertIsNotNone(server())

    def test_fusion_follows_the_option(self) -> None:
        nearly_one = 1 + 2**-12
        self.assert_computes(compile_kernel(enable_fp_fusion=True), given=nearly_one, expected=2**-11 + 2**-24)
        self.assert_computes(compile_kernel(enable_fp_fusion=False), given=nearly_one, expected=2**-11)

    def test_switching_back_uses_neither_cache(self) -> None:
        ours = compile_kernel()
        multiply_add.device_caches[0] = "compiled kernels"
        wavesmith_triton.disable()
        self.assertFalse(wavesmith_triton.is_enabled())
        self.assertFalse(multiply_add.device_caches)
        self.assertIn(b"LLD", compile_kernel().kernel)
        wavesmith_triton.enable()
        self.assertTrue(wavesmith_triton.is_enabled())
        self.assertEqual(compile_kernel().hash, ours.hash)

    def test_another_build_has_another_key(self) -> None:
        ours = compile_kernel()
        wavesmith_triton.enable(self.wrapper("other", '[ "$1" = --version ] && exec echo "wavesmith 1.0.0 (build 0)"'))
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
            compile_kernel(unknown_instruction)
        (kept,) = re.findall(r"the IR is in (.*)", str(caught.exception))
        self.assertIn("v_frobnicate", Path(kept).read_text())
        self.assert_computes(compile_kernel())

    def test_a_wrong_command_changes_nothing(self) -> None:
        wavesmith_triton.disable()
        with self.assertRaisesRegex(WavesmithError, "is not a program"):
            wavesmith_triton.enable(self.folder / "absent")
        with self.assertRaisesRegex(WavesmithError, "is not Wavesmith"):
            wavesmith_triton.enable(self.wrapper("impostor", "exec echo hello"))
        self.assertFalse(wavesmith_triton.is_enabled())

    def test_threads_get_their_own_kernels(self) -> None:
        with ThreadPoolExecutor(4) as pool:
            kernels = list(pool.map(lambda warps: compile_kernel(num_warps=warps), (1, 2, 4, 8)))
        self.assertEqual(len({kernel.kernel for kernel in kernels}), 4)
        self.assert_computes(*kernels)

    def test_a_child_compiles_though_forked_while_the_server_starts(self) -> None:
        command = triton.backends.backends["amd"].compiler.command
        ir = compile_kernel().asm["llir"]
        with command.server._lock, warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)
            child = os.fork()
            if child == 0:
                signal.alarm(60)
                try:
                    command.server.start()
                    (self.folder / "child").write_bytes(command.compile("k.llir", ir, "-mcpu=gfx1100").code_object)
                finally:
                    os._exit(0)
        os.waitpid(child, 0)
        self.assertEqual(
            (self.folder / "child").read_bytes(), command.compile("k.llir", ir, "-mcpu=gfx1100").code_object
        )

    def test_a_dead_server_is_replaced(self) -> None:
        compile_kernel()
        first = server()
        assert first is not None
        os.kill(first, signal.SIGKILL)
        while identify(first):
            time.sleep(0.01)
        self.assert_computes(compile_kernel(num_warps=2))
        self.assertNotIn(server(), (first, None))

    def test_compiles_go_on_without_a_server(self) -> None:
        wavesmith_triton.enable(self.wrapper("serverless", '[ "$1" = server ] && echo no room && exit 1'))
        with self.assertWarnsRegex(UserWarning, "did not start.*no room"):
            self.assert_computes(compile_kernel())
            await_server_start()
