"""The `wavesmith` command of an installed wheel, and `python -m wavesmith`."""

import os
import signal
import sys

from wavesmith._errors import WavesmithError
from wavesmith._installation import own


def main() -> None:
    try:
        command = str(own().command)
    except WavesmithError as error:
        sys.exit(f"wavesmith: error: {error}")
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(command, [command, *sys.argv[1:]])


if __name__ == "__main__":
    main()
