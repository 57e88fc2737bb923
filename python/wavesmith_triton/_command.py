"""Runs the `wavesmith` command, which hands each compile to the server, or does it by itself if the server is gone."""

import contextlib
import os
import re
import shutil
import subprocess
import tempfile
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from wavesmith_triton._server import Server


class WavesmithError(RuntimeError):
    """Wavesmith could not be run, or refused a kernel. The message holds its report."""


@dataclass(frozen=True)
class Compiled:
    assembly: str
    code_object: bytes


class Command:
    """Any number of threads and forked processes may use one at once."""

    def __init__(self, program: str | os.PathLike[str] | None) -> None:
        self.program = find(program)
        self.build = self._read_build()
        self.server = Server(self.program)

    def compile(self, name: str, ir: str, *options: str) -> Compiled:
        with scratch_folder() as folder:
            source, text, code = folder / name, folder / "out.s", folder / "out.hsaco"
            source.write_text(ir, encoding="utf-8")
            self._run(folder, "compile", *options, source, "-o", code, "--save-assembly", text)
            return Compiled(text.read_text(encoding="utf-8"), code.read_bytes())

    def assemble(self, name: str, assembly: str, *options: str) -> bytes:
        with scratch_folder() as folder:
            source, code = folder / name, folder / "out.hsaco"
            source.write_text(assembly, encoding="utf-8")
            self._run(folder, "asm", *options, source, "-o", code)
            return code.read_bytes()

    def _read_build(self) -> str:
        """Text that differs between any two builds. One that cannot name itself gets a key that is never used again."""
        with scratch_folder() as folder:
            output = self._run(folder, "--version")
        found = re.search(r"^wavesmith .*", output, re.MULTILINE)
        if not found:
            raise WavesmithError(f"{self.program} is not Wavesmith: its --version prints {output[:200]!r}")
        return found[0] if re.search(r"\(build \w+\)", found[0]) else f"{found[0]} {uuid.uuid4()}"

    def _run(self, folder: Path, *arguments: str | Path) -> str:
        """Returns what the command printed.

        No pipe is used, not even subprocess's own (hence close_fds): a fork in another thread would hold it open.
        """
        log = folder / "log"
        try:
            with log.open("wb") as sink:
                line = [self.program, *arguments]
                status = subprocess.call(line, stdin=subprocess.DEVNULL, stdout=sink, stderr=sink, close_fds=False)
        except OSError as error:
            raise WavesmithError(f"cannot run {self.program}: {error.strerror}") from None
        output = log.read_text(encoding="utf-8", errors="replace").replace(f"{folder}/", "").rstrip()
        if status:
            raise WavesmithError(output or f"{self.program} ended with status {status}")
        return output


def find(program: str | os.PathLike[str] | None) -> str:
    chosen = program or os.environ.get("WAVESMITH")
    home = Path(__file__).resolve().parents[2]
    for candidate in [os.fspath(chosen)] if chosen else [f"{home}/wavesmith", f"{home}/bin/wavesmith", "wavesmith"]:
        if found := shutil.which(candidate):
            return str(Path(found).absolute())
    if chosen:
        raise WavesmithError(f"'{chosen}' is not a program that can be run")
    raise WavesmithError("cannot find the 'wavesmith' command; put it on PATH, set WAVESMITH, or give it to enable()")


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """Unlike TemporaryDirectory, it is not removed when a forked child exits."""
    folder = Path(tempfile.mkdtemp(prefix="wavesmith-"))
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
