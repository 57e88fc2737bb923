"""wavesmith.compile and Compiler, held to what the command gives."""

import os
import pickle
import shutil
import sys
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import wavesmith
from tests.project import COMMAND, PROJECT, SAXPY, FolderTest, output_of

IR = SAXPY.read_text()
CALLER = """declare i32 @answer()
define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %a = call i32 @answer()
  store i32 %a, ptr addrspace(1) %p
  ret void
}"""


class CompileTest(FolderTest):
    def test_options_mean_what_the_command_s_do(self) -> None:
        cases: list[tuple[dict[str, Any], list[str]]] = [
            ({}, []),
            ({"attributes": "+wavefrontsize64"}, ["-mattr=+wavefrontsize64"]),
            ({"fp_contract": "off"}, ["--fp-contract=off"]),
            ({"code_object_version": 5, "verify": True}, ["--code-object-version=5"]),
            ({"relocatable": True}, ["-c"]),
        ]
        objects = [wavesmith.compile(IR, "gfx1100", **options).object for options, _ in cases]
        self.assertEqual(objects, [self.compiled_by_command("-mcpu=gfx1100", *words, SAXPY) for _, words in cases])
        self.assertEqual(len(set(objects)), len(cases))

    def test_text_is_taken_as_files_hold_it(self) -> None:
        expected = wavesmith.compile(IR, "gfx942").object
        for ir in (IR.encode(), bytearray(IR.encode()), "\ufeff" + IR.replace("\n", "\r\n"), IR.encode("utf-16")):
            self.assertEqual(wavesmith.compile(ir, "gfx942").object, expected)
        with self.assertRaisesRegex(TypeError, "its text or its bytes, not PosixPath"):
            wavesmith.compile(SAXPY, "gfx942")

    @unittest.skipUnless(shutil.which("llvm-as-22"), "llvm-as-22 is not installed")
    def test_bitcode(self) -> None:
        output_of("llvm-as-22", SAXPY, "-o", bitcode := self.folder / "saxpy.bc")
        expected = self.compiled_by_command("-mcpu=gfx942", bitcode)
        self.assertEqual(wavesmith.compile(bitcode.read_bytes(), "gfx942").object, expected)

    def test_assembly_and_resources(self) -> None:
        reduce = PROJECT / "examples/reduce.ll"
        code = wavesmith.compile(reduce.read_text(), "gfx1100")
        self.assertEqual(code.assembly.encode(), self.compiled_by_command("-mcpu=gfx1100", "-S", reduce))
        self.assertEqual(wavesmith.compile(reduce.read_text(), "gfx1100", assembly=True).assembly, code.assembly)
        (k,) = code.kernels
        self.assertGreater(k.lds_bytes, 0)
        self.assertEqual(
            output_of(COMMAND, "compile", "-mcpu=gfx1100", "--resources", reduce, "-o", self.folder / "out"),
            f"{reduce}: {k.name}: {k.vgprs} VGPRs, {k.sgprs} SGPRs, {k.lds_bytes} bytes of LDS,"
            f" {k.scratch_bytes} bytes of scratch, occupancy {k.occupancy}\n",
        )
        copy = pickle.loads(pickle.dumps(code))
        self.assertEqual((copy.object, copy.assembly, copy.kernels), (code.object, code.assembly, code.kernels))

    def test_assembling(self) -> None:
        compiler = wavesmith.Compiler("gfx1100", attributes="+wavefrontsize64")
        text = self.file("saxpy.s", compiler.compile(IR).assembly)
        output_of(COMMAND, "asm", "--wave64", text, "-o", self.folder / "out")
        self.assertEqual(compiler.assemble(text.read_text()), (self.folder / "out").read_bytes())
        with self.assertRaisesRegex(wavesmith.CompileError, r"^k\.s:2:3: error: .*v_frobnicate"):
            compiler.assemble("s_nop 0\n  v_frobnicate", name="k.s")

    def test_an_error_has_its_place_even_in_another_process(self) -> None:
        with self.assertRaises(wavesmith.CompileError) as caught:
            wavesmith.compile("; é\ndefine void @f() {\n  ret voif\n}", "gfx1100", name="größe.ll")
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual((error.file, error.line, error.column), ("größe.ll", 3, 7))
        self.assertEqual(str(error).splitlines()[:2], [f"größe.ll:3:7: error: {error.reason}", "  ret voif"])

    def test_wrong_usage(self) -> None:
        for target, options, words in (
            ("gfx1", {}, "unknown target 'gfx1'"),
            ("gfx1100\0", {}, "null character"),
            ("gfx1100", {"fp_contract": "maybe"}, "not 'maybe'"),
            ("gfx1100", {"code_object_version": "five"}, "not 'five'"),
        ):
            with self.assertRaisesRegex(ValueError, words):
                wavesmith.Compiler(target, **options)

    def test_a_library_is_read_when_its_compiler_is_made(self) -> None:
        library = self.file("bücher.ll", "define i32 @answer() { ret i32 4660 }")
        compiler = wavesmith.Compiler("gfx1100", link=library)
        self.assertIn("0x1234", wavesmith.compile(CALLER, "gfx1100", link=[library]).assembly)
        library.write_text("define i32 @answer() { ret i32 22136 }")
        self.assertIn("0x5678", wavesmith.compile(CALLER, "gfx1100", link=[library]).assembly)
        library.unlink()
        self.assertIn("0x1234", compiler.compile(CALLER).assembly)
        with self.assertRaisesRegex(wavesmith.CompileError, "bücher.ll: error: .*no such file"):
            wavesmith.Compiler("gfx1100", link=library)
        with self.assertRaisesRegex(wavesmith.CompileError, "holds none of ocml.bc"):
            wavesmith.Compiler("gfx1100", device_libs=self.folder)

    def test_threads_get_their_own_code(self) -> None:
        with ThreadPoolExecutor(8) as pool:
            codes = pool.map(lambda n: wavesmith.compile(IR.replace("@saxpy", f"@k{n}"), "gfx942"), range(64))
        self.assertEqual([code.kernels[0].name for code in codes], [f"k{n}" for n in range(64)])

    def test_other_threads_run_during_a_compile(self) -> None:
        """Python is told never to switch threads by itself, so the other one runs only if the GIL is given up."""
        compiler = wavesmith.Compiler("gfx1100")
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        may_run = threading.Event()
        other = threading.Thread(target=may_run.wait)
        other.start()
        may_run.set()
        self.assertTrue(any(compiler.compile(IR) and not other.is_alive() for _ in range(5000)))

    def test_a_forked_child_uses_its_parent_s_compiler(self) -> None:
        compiler = wavesmith.Compiler("gfx1100")
        expected = compiler.compile(IR).object
        if (child := os.fork()) == 0:
            try:
                os._exit(compiler.compile(IR).object != expected)
            finally:
                os._exit(2)
        self.assertEqual(os.waitpid(child, 0)[1], 0)

    def test_the_version_is_the_command_s(self) -> None:
        self.assertEqual(wavesmith.version(), output_of(COMMAND, "--version").strip())
