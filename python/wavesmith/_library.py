"""The C interface of wavesmith.h. ctypes releases the GIL during each call."""

import ctypes
import functools
import os
from collections.abc import Callable, Sequence
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_uint32, c_void_p
from typing import Any, NamedTuple

from wavesmith._errors import CompileError, WavesmithError
from wavesmith._installation import Installation, PathName, find

BAD_INPUT, BAD_USAGE, OUT_OF_MEMORY = 1, 2, 3
WITH_ASSEMBLY = 1


class Kernel(NamedTuple):
    """What a kernel uses of the GPU, counting the functions that it calls."""

    name: str
    vgprs: int
    agprs: int
    sgprs: int
    lds_bytes: int
    scratch_bytes: int
    uses_dynamic_stack: bool
    occupancy: int


class Output(NamedTuple):
    object: bytes
    assembly: str | None
    kernels: tuple[Kernel, ...]


class CError(ctypes.Structure):
    _fields_ = (
        ("kind", c_int),
        ("message", c_char_p),
        ("reason", c_char_p),
        ("file", c_char_p),
        ("line", c_uint32),
        ("column", c_uint32),
    )

    def to_python(self) -> Exception:
        if self.kind == BAD_INPUT:
            return CompileError(self.message.decode(), self.reason.decode(), self.file.decode(), self.line, self.column)
        if self.kind == BAD_USAGE:
            return ValueError(self.reason.decode())
        return MemoryError() if self.kind == OUT_OF_MEMORY else WavesmithError(self.message.decode())


class CKernel(ctypes.Structure):
    _fields_ = (("name", c_char_p), *((name, c_uint32) for name in Kernel._fields[1:]))

    def to_python(self) -> Kernel:
        figures = {name: getattr(self, name) for name in Kernel._fields}
        return Kernel(**figures | {"name": self.name.decode(), "uses_dynamic_stack": bool(self.uses_dynamic_stack)})


class CCode(ctypes.Structure):
    _fields_ = (
        ("object", c_void_p),
        ("object_size", c_size_t),
        ("assembly", c_char_p),
        ("kernels", POINTER(POINTER(CKernel))),
        ("kernel_count", c_size_t),
    )

    def to_python(self) -> Output:
        assembly = self.assembly
        kernels = tuple(kernel.contents.to_python() for kernel in self.kernels[: self.kernel_count])
        return Output(ctypes.string_at(self.object, self.object_size), assembly and assembly.decode(), kernels)


ERROR_PLACE = POINTER(POINTER(CError))
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "wavesmith_new_compiler": (c_void_p, c_char_p, POINTER(c_char_p), ERROR_PLACE),
    "wavesmith_compile": (POINTER(CCode), c_void_p, c_char_p, c_char_p, c_size_t, c_uint32, ERROR_PLACE),
    "wavesmith_assemble": (POINTER(CCode), c_void_p, c_char_p, c_char_p, c_size_t, ERROR_PLACE),
    "wavesmith_free_compiler": (None, c_void_p),
    "wavesmith_free_code": (None, POINTER(CCode)),
    "wavesmith_free_error": (None, POINTER(CError)),
    "wavesmith_version": (c_char_p,),
}


class Library:
    def __init__(self, installation: Installation) -> None:
        self.command = installation.command
        try:
            self._c = ctypes.CDLL(os.fspath(installation.library))
            for name, (result, *parameters) in SIGNATURES.items():
                function = getattr(self._c, name)
                function.restype, function.argtypes = result, parameters
        except (OSError, AttributeError) as error:
            raise WavesmithError(f"cannot load Wavesmith's library: {error}") from None

    def version(self) -> str:
        text: bytes | None = self._c.wavesmith_version()
        if text is None:
            raise WavesmithError("Wavesmith's library cannot start: it needs more memory, or a newer processor")
        return text.decode()

    def new_compiler(self, target: str, options: Sequence[str]) -> int:
        words = (c_char_p * (len(options) + 1))(*map(c_string, options))
        return int(self._call(self._c.wavesmith_new_compiler, c_string(target), words))

    def free_compiler(self, compiler: int) -> None:
        self._c.wavesmith_free_compiler(compiler)

    def compile(self, compiler: int, name: str, ir: bytes, with_assembly: bool) -> Output:
        flags = WITH_ASSEMBLY if with_assembly else 0
        return self._take(self._call(self._c.wavesmith_compile, compiler, c_string(name), ir, len(ir), flags))

    def assemble(self, compiler: int, name: str, text: bytes) -> Output:
        return self._take(self._call(self._c.wavesmith_assemble, compiler, c_string(name), text, len(text)))

    def _call(self, function: Callable[..., Any], *arguments: object) -> Any:
        error = POINTER(CError)()
        result = function(*arguments, ctypes.byref(error))
        if result:
            return result
        try:
            raise error.contents.to_python()
        finally:
            self._c.wavesmith_free_error(error)

    def _take(self, code: "ctypes._Pointer[CCode]") -> Output:
        try:
            return code.contents.to_python()
        finally:
            self._c.wavesmith_free_code(code)


def c_string(text: str) -> bytes:
    if "\0" in text:
        raise ValueError(f"{text!r} holds a null character")
    return text.encode(errors="surrogateescape")


def load(command: PathName | None = None) -> Library:
    return load_once(os.fspath(command or os.environ.get("WAVESMITH", "")))


@functools.cache
def load_once(command: str) -> Library:
    """A process keeps the library that it first found for a command."""
    return Library(find(command))
