"""What the package raises, besides ValueError for wrong usage and MemoryError."""


class WavesmithError(RuntimeError):
    """Wavesmith could not be found or loaded, or could not do what was asked. The message holds its whole report."""


class CompileError(WavesmithError):
    """The input is malformed, or cannot be compiled for the target. `line` and `column` are 0 if it has no place."""

    def __init__(self, message: str, reason: str = "", file: str = "", line: int = 0, column: int = 0) -> None:
        super().__init__(message)
        self.reason = reason
        self.file = file
        self.line = line
        self.column = column


class LaunchError(WavesmithError):
    """The launch does not fit the kernel, or the code broke a rule. `output` is what the kernel had printed."""

    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        self.output = output
