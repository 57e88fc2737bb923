"""What the tests use of the checkout and of its native build."""

import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from wavesmith._installation import find

PROJECT = Path(__file__).resolve().parents[2]
SAXPY = PROJECT / "examples/saxpy.ll"
COMMAND, LIBRARY = find()


def output_of(*command: str | Path, **options: Any) -> str:
    """Both streams of a command that has to succeed."""
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False, **options)
    assert done.returncode == 0, f"{command} ended with status {done.returncode}:\n{done.stdout}"
    return str(done.stdout)


class FolderTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def file(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name

    def script(self, name: str, text: str) -> Path:
        program = self.file(name, f"#!/bin/sh\n{text}\n")
        program.chmod(0o755)
        return program

    def compiled_by_command(self, *arguments: str | Path) -> bytes:
        output_of(COMMAND, "compile", *arguments, "-o", self.folder / "expected")
        return (self.folder / "expected").read_bytes()
