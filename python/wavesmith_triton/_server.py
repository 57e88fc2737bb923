"""Keeps Wavesmith's server running. All processes of one user share it, and it leaves by itself when idle."""

import os
import re
import subprocess
import tempfile
import threading
import warnings
import weakref
from pathlib import Path


class Server:
    def __init__(self, program: str) -> None:
        self._program = program
        self._lock = threading.Lock()
        self._process: tuple[int, str] | None = None
        self._is_hopeless = False
        SERVERS.add(self)

    def start(self) -> None:
        """Returns when the server runs, or after a warning that it cannot. Compiles then work all the same."""
        with self._lock:
            if self._is_wanted():
                self._launch()

    def start_in_background(self) -> None:
        """Until the server is ready, each compile runs by itself, which is quicker than waiting."""
        if not self._lock.locked() and self._is_wanted():
            threading.Thread(target=self.start, name="wavesmith server start", daemon=True).start()

    def after_fork(self) -> None:
        """The thread that held the lock does not exist in the child."""
        self._lock = threading.Lock()

    def _is_wanted(self) -> bool:
        process = self._process
        return not self._is_hopeless and (process is None or identify(process[0]) != process)

    def _launch(self) -> None:
        report = self._ask("start")
        found = re.search(r"running as process (\d+)", self._ask("status"))
        if found:
            self._process = identify(int(found[1]))
        else:
            self._is_hopeless = True
            warnings.warn(f"Wavesmith's server did not start, so each compile starts a JVM: {report}", stacklevel=1)

    def _ask(self, verb: str) -> str:
        """A session of its own keeps the server from the signals that are meant for this program."""
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            try:
                line = [self._program, "server", verb]
                subprocess.run(line, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)
            except OSError as error:
                return str(error)
            log.seek(0)
            return log.read().strip()


def identify(pid: int) -> tuple[int, str] | None:
    """A live process's id and starting time, which tells it from a later one with that id. See proc_pid_stat(5)."""
    try:
        state, *fields = Path(f"/proc/{pid}/stat").read_text(errors="replace").rpartition(")")[2].split()
    except OSError:
        return None
    return None if state in "ZX" else (pid, fields[18])


def renew_locks() -> None:
    for server in SERVERS:
        server.after_fork()


SERVERS: weakref.WeakSet[Server] = weakref.WeakSet()
os.register_at_fork(after_in_child=renew_locks)
