"""The package's build back end (PEP 517). A wheel only gathers files, so building it needs nothing from an index."""

import base64
import hashlib
import platform
import zipfile
from pathlib import Path

from wavesmith._installation import LIBRARY, own, version_of

SOURCES = Path(__file__).resolve().parent
PACKAGES = ("wavesmith", "wavesmith_tinygrad", "wavesmith_triton")
TAG = f"py3-none-linux_{platform.machine()}"

# Triton and tinygrad are not listed: each is optional, and ROCm's builds of Triton go by other names.
METADATA = """\
Metadata-Version: 2.1
Name: wavesmith
Version: {version}
Summary: Compiles LLVM IR for AMD GPUs, from Python, Triton and tinygrad.
Classifier: License :: OSI Approved :: Apache Software License
Classifier: Typing :: Typed
Requires-Python: >=3.10
Provides-Extra: run
Requires-Dist: numpy; extra == "run"
"""


class UnsupportedOperation(Exception):
    """PEP 517 gives this name a meaning."""


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("the sources are the whole repository; build a wheel")


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    command, library = own()
    files = {"wavesmith/bin/wavesmith": command, f"wavesmith/lib/{LIBRARY}": library}
    for package in PACKAGES:
        files |= {f"{package}/{file.name}": file for file in sorted((SOURCES / package).glob("*.*"))}
    return write(Path(wheel_directory), {name: file.read_bytes() for name, file in files.items()})


def build_editable(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    return write(Path(wheel_directory), {"wavesmith.pth": bytes(SOURCES) + b"\n"})


def licences() -> dict[str, Path]:
    """The library holds a Java runtime. The archive has that one's licences too, and a checkout only names them."""
    patterns = ("LICENSE", "THIRD-PARTY.md", "release/THIRD-PARTY.md", "share/legal/*")
    home = SOURCES.parent
    return {str(file.relative_to(home)): file for pattern in patterns for file in sorted(home.glob(pattern))}


def write(folder: Path, contents: dict[str, bytes]) -> str:
    version = version_of(own().command).split()[1]
    about = f"wavesmith-{version}.dist-info"
    contents |= {f"{about}/licenses/{name}": file.read_bytes() for name, file in licences().items()}
    contents[f"{about}/METADATA"] = METADATA.format(version=version).encode()
    contents[f"{about}/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: wavesmith\nRoot-Is-Purelib: false\nTag: {TAG}\n".encode()
    )
    contents[f"{about}/entry_points.txt"] = b"[console_scripts]\nwavesmith = wavesmith.__main__:main\n"
    record = [f"{name},sha256={digest(data)},{len(data)}\n" for name, data in contents.items()]
    contents[f"{about}/RECORD"] = "".join([*record, f"{about}/RECORD,,\n"]).encode()

    wheel = folder / f"wavesmith-{version}-{TAG}.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, data in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if data.startswith(b"\x7fELF") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return wheel.name


def digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
