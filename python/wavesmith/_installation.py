"""Finds the native command and its library: in this wheel, in an archive, or in a checkout."""

import os
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from wavesmith._errors import WavesmithError

PathName = str | os.PathLike[str]

LIBRARY = "libwavesmith.so"
PACKAGE = Path(__file__).resolve().parent


class Installation(NamedTuple):
    command: Path
    library: Path


def find(command: PathName | None = None) -> Installation:
    """That of a given command, else of the one that WAVESMITH names, else the package's own."""
    chosen = command or os.environ.get("WAVESMITH")
    if not chosen:
        return own()
    found = shutil.which(chosen)
    if not found:
        raise WavesmithError(f"'{chosen}' is not a program that can be run")
    return around(Path(found).resolve()) or behind(found)


def own() -> Installation:
    """That of the wheel, checkout or archive that the package lies in, else that of the command on PATH."""
    home = PACKAGE.parent.parent
    for command in (PACKAGE / "bin/wavesmith", home / "wavesmith", home / "bin/wavesmith", "wavesmith"):
        if (found := shutil.which(command)) and (installation := around(Path(found).resolve())):
            return installation
    raise WavesmithError("cannot find the 'wavesmith' command with its library; put it on PATH, or set WAVESMITH")


def around(command: Path) -> Installation | None:
    folder = command.parent
    if (folder / "scripts/native").is_file():
        return built_in(folder)
    for library in (folder / LIBRARY, folder.parent / "lib" / LIBRARY):
        if library.is_file():
            return Installation(command, library)
    return None


def built_in(checkout: Path) -> Installation:
    """Like ./wavesmith, a checkout builds itself when it has to. The script's progress is shown."""
    script = checkout / "scripts/native"
    if subprocess.run([script], stdin=subprocess.DEVNULL, stdout=2, check=False).returncode:
        raise WavesmithError(f"{script} could not build the library; its report is on standard error")
    return Installation(checkout / "target/native/wavesmith", checkout / "target/native" / LIBRARY)


def behind(wrapper: str) -> Installation:
    """A script, such as the one that pip writes, has no library beside it. It may stand for the package's own build."""
    version = version_of(wrapper)
    if not version.startswith("wavesmith "):
        raise WavesmithError(f"{wrapper} is not Wavesmith: its --version prints {version[:200]!r}")
    installation = own()
    if version != version_of(installation.command):
        raise WavesmithError(f"{wrapper} has no {LIBRARY} beside it or in ../lib; name the program that it runs")
    return installation


def version_of(command: PathName) -> str:
    try:
        line = [command, "--version"]
        return subprocess.run(line, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", check=False).stdout
    except OSError as error:
        raise WavesmithError(f"cannot run {command}: {error.strerror}") from None
