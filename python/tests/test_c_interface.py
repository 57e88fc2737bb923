"""The library as C programs and other hosts meet it."""

import os
import re
import shutil
import unittest
from pathlib import Path

from tests.project import LIBRARY, PROJECT, SAXPY, FolderTest, output_of

NATIVE = PROJECT / "native"
HEADER = NATIVE / "src/main/c/wavesmith.h"
STRICT = ("-Wall", "-Wextra", "-Wpedantic", "-Werror")
JAVA = shutil.which("java", path=f"{os.environ.get('JAVA_HOME')}/bin")


class CInterfaceTest(FolderTest):
    def build(self, source: Path, *options: str) -> Path:
        """With the flags that pkg-config gives for an installation like the archive."""
        for place, file in (("lib", LIBRARY), ("include", HEADER)):
            (self.folder / place).mkdir()
            (self.folder / place / file.name).symlink_to(file)
        (self.folder / "lib/pkgconfig").mkdir()
        description = shutil.copy(NATIVE / "wavesmith.pc", self.folder / "lib/pkgconfig")
        flags = output_of("pkg-config", "--cflags", "--libs", description).split()
        output_of("cc", *STRICT, source, *flags, *options, "-o", self.folder / source.stem)
        return self.folder / source.stem

    def test_the_example_compiles_as_the_command_does(self) -> None:
        example = self.build(PROJECT / "examples/c/compile.c", "-std=c99")
        self.assertRegex(output_of(example, "gfx1100", SAXPY, self.folder / "out"), r"^saxpy: \d+ VGPRs")
        expected = self.compiled_by_command("-mcpu=gfx1100", "--fp-contract=fast", SAXPY)
        self.assertEqual((self.folder / "out").read_bytes(), expected)

    def test_awkward_hosts(self) -> None:
        host = self.build(NATIVE / "src/test/c/host.c", "-pthread", "-lm")
        scenarios = output_of(host).split()
        self.assertIn("fork_while_compiling", scenarios)
        for scenario in scenarios:
            with self.subTest(scenario):
                self.assertEqual(output_of(host, scenario, SAXPY, timeout=300), "")

    def test_only_the_interface_is_exported(self) -> None:
        declared = set(re.findall(r"^WAVESMITH_API [^(]*\b(\w+)\(", HEADER.read_text(), re.MULTILINE))
        exported = set(output_of("nm", "-D", "--defined-only", "-j", LIBRARY).split())
        self.assertEqual(exported - declared, {"wavesmith_command"})
        self.assertLess(declared, exported)

    def test_pkg_config_has_the_version(self) -> None:
        version = output_of("pkg-config", "--modversion", NATIVE / "wavesmith.pc").strip()
        self.assertIn(f"<version>{version}</version>", (PROJECT / "pom.xml").read_text().partition("<packaging>")[0])

    @unittest.skipUnless(JAVA, "JAVA_HOME is not set")
    def test_a_jvm_can_be_the_host(self) -> None:
        host = NATIVE / "src/test/hosts/JvmHost.java"
        options = ("-Xcheck:jni", "--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1")
        self.assertEqual(output_of(str(JAVA), *options, host, LIBRARY, SAXPY, self.folder / "out"), "")
        self.assertEqual((self.folder / "out").read_bytes(), self.compiled_by_command("-mcpu=gfx1100", SAXPY))
