"""The folder that holds the corpus and the packages that it is built from."""

import fcntl
import os
import shutil
from collections.abc import Callable
from pathlib import Path

ROOT = Path(os.environ.get("WAVESMITH_CORPUS", Path.home() / ".cache/wavesmith-corpus")).resolve()


def once(folder: Path, fill: Callable[[Path], object]) -> Path:
    """The folder, filled on first use. Runs that need it at the same time wait for each other."""
    complete = folder / "complete"
    if complete.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with Path(f"{folder}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not complete.exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            fill(folder)
            complete.touch()
    return folder
