"""The wheel, and how a command leads to its library."""

import importlib.util
import os
import shutil
import sys
import unittest

import wavesmith
from tests.project import COMMAND, LIBRARY, PROJECT, SAXPY, FolderTest, output_of
from wavesmith._installation import find

USE = "import sys, wavesmith; print(wavesmith.compile(open(sys.argv[1]).read(), 'gfx942').kernels[0].name)"


class InstallingTest(FolderTest):
    def unpack_archive(self) -> None:
        """What matters here of the archive's layout."""
        for place, file in (("bin", COMMAND), ("lib", LIBRARY)):
            (self.folder / "archive" / place).mkdir(parents=True)
            shutil.copy(file, self.folder / "archive" / place)
        shutil.copytree(PROJECT / "python", self.folder / "archive/python")

    @unittest.skipUnless(importlib.util.find_spec("pip"), "pip is not installed")
    def test_the_wheel_needs_no_index_and_no_java(self) -> None:
        self.unpack_archive()
        home, bare = self.folder / "a venv", {"PATH": "/absent"}
        output_of(sys.executable, "-m", "venv", "--without-pip", home)
        pip = (sys.executable, "-m", "pip", "--python", home / "bin/python")
        output_of(*pip, "install", "--no-index", self.folder / "archive/python", env={"PATH": os.defpath})
        shutil.rmtree(self.folder / "archive")

        self.assertEqual(output_of(home / "bin/python", "-c", USE, SAXPY, env=bare, cwd=home), "saxpy\n")
        self.assertIn("ok", output_of(home / "bin/wavesmith", "run", SAXPY.with_suffix(".json"), env=bare, cwd=home))
        named = bare | {"WAVESMITH": str(home / "bin/wavesmith")}
        self.assertEqual(output_of(home / "bin/python", "-c", USE, SAXPY, env=named, cwd=home), "saxpy\n")

    def test_a_link_to_a_command_leads_to_its_library(self) -> None:
        self.unpack_archive()
        (self.folder / "link").symlink_to(self.folder / "archive/bin/wavesmith")
        self.assertEqual(find(self.folder / "link").library, self.folder / "archive/lib" / LIBRARY.name)
        self.assertEqual(wavesmith.version(self.folder / "link"), wavesmith.version())

    def test_a_checkout_builds_its_library(self) -> None:
        (self.folder / "scripts").mkdir()
        launcher = self.script("wavesmith", "exit 1")
        self.script("scripts/native", "exit 1")
        with self.assertRaisesRegex(wavesmith.WavesmithError, "could not build"):
            find(launcher)
        self.script(
            "scripts/native", f"mkdir '{self.folder}/target'; ln -s '{LIBRARY.parent}' '{self.folder}/target/native'"
        )
        self.assertTrue(find(launcher).library.samefile(LIBRARY))

    def test_what_is_not_wavesmith_is_named(self) -> None:
        with self.assertRaisesRegex(wavesmith.WavesmithError, "is not a program"):
            wavesmith.version(self.folder / "absent")
        impostor = self.script("impostor", "echo hello")
        with self.assertRaisesRegex(wavesmith.WavesmithError, "is not Wavesmith"):
            wavesmith.version(impostor)
        self.file(LIBRARY.name, "no library")
        with self.assertRaisesRegex(wavesmith.WavesmithError, "cannot load"):
            wavesmith.version(impostor)
