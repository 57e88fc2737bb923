"""Debian's packages of any release, unpacked but not installed. They come from the mirror that the machine uses."""

import platform
import sys
from pathlib import Path

from bench.cache import ROOT, once
from bench.tools import must, run

HOME = ROOT / "packages/debian"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def mirror() -> str:
    own = platform.freedesktop_os_release()["VERSION_CODENAME"]
    uris = must("apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)", f"Release: {own}").split()
    return uris[0] if uris else sys.exit(f"apt has no source for Debian {own}")


def apt(kind: str, release: str) -> list[str]:
    """The apt-get command that sees only one release's binary (deb) or source (deb-src) packages."""
    home = HOME / release / f"{kind}-index"
    places = {"Etc::sourcelist": "sources.list", "Etc::sourceparts": "none", "State::lists": "lists", "Cache": "cache"}
    command = ["apt-get", "-oAcquire::Languages=none", *(f"-oDir::{key}={home / name}" for key, name in places.items())]

    def update(_: Path) -> None:
        for part in ("none", "lists/partial", "cache/archives/partial"):
            (home / part).mkdir(parents=True)
        (home / "sources.list").write_text(f"{kind} [signed-by={KEYRING}] {mirror()} {release} main\n")
        must(*command, "update", "--error-on=any")

    once(home, update)
    return command


def download(command: list[str], folder: Path, *action: str) -> None:
    """Asks a second time with a fresh index, since a mirror drops the files of superseded versions."""
    if run(*command, *action, folder=folder).returncode:
        must(*command, "update")
        must(*command, *action, folder=folder)


def binary(package: str, release: str) -> Path:
    """The folder `usr` of a binary package."""

    def unpack(folder: Path) -> None:
        download(apt("deb", release), folder, "download", package)
        must("dpkg", "-x", next(folder.glob("*.deb")), folder)

    return once(HOME / release / package, unpack) / "usr"


def source(package: str, release: str, *patterns: str) -> Path:
    """The upstream files of a source package (NAME or NAME=VERSION) that match, without Debian's patches."""

    def unpack(folder: Path) -> None:
        download(apt("deb-src", release), folder, "source", "--download-only", "--only-source", package)
        archive = max(folder.glob("*.orig.tar.*"), key=lambda path: path.stat().st_size)
        must("tar", "-xf", archive, "--strip-components=1", "--no-same-owner", "--wildcards", *patterns, folder=folder)

    return once(HOME / release / f"{package}-source", unpack)
