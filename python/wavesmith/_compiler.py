"""Compilers, and the code that they make."""

import functools
import os
import weakref
from collections.abc import Callable, Iterable
from typing import Any

from wavesmith._installation import PathName
from wavesmith._library import Kernel, Output, load

Input = str | bytes | bytearray | memoryview


class Code:
    """A compiled module: `object` is the code object, and `kernels` says what each kernel uses."""

    object: bytes
    kernels: tuple[Kernel, ...]

    def __init__(self, output: Output, with_assembly: Callable[[], Output] | None = None) -> None:
        self.object, self._assembly, self.kernels = output
        self._with_assembly = with_assembly

    @property
    def assembly(self) -> str:
        """The text in LLVM's syntax. Unless the compile was asked for it, its first use compiles the module again."""
        if self._assembly is None and self._with_assembly:
            self._assembly = self._with_assembly().assembly
        return self._assembly or ""

    def __reduce__(self) -> tuple[Any, ...]:
        return Code, (Output(self.object, self.assembly, self.kernels),)

    def __repr__(self) -> str:
        return f"<wavesmith.Code of {len(self.object)} bytes with {[kernel.name for kernel in self.kernels]}>"


class Compiler:
    """A target with options, which mean what they mean to `wavesmith compile`.

    Libraries are read once, for all compiles. Threads and forked children may share a compiler. `command` picks the
    installation whose library is loaded.
    """

    def __init__(
        self,
        target: str,
        *,
        attributes: str = "",
        fp_contract: str = "on",
        code_object_version: int | None = None,
        relocatable: bool = False,
        link: PathName | Iterable[PathName] = (),
        device_libs: PathName | None = None,
        verify: bool = False,
        command: PathName | None = None,
    ) -> None:
        libraries = [link] if isinstance(link, str | os.PathLike) else link
        options = [f"-mattr={attributes}", f"--fp-contract={fp_contract}"]
        options += [f"--code-object-version={code_object_version}"] if code_object_version is not None else []
        options += ["-c"] if relocatable else []
        options += [f"--link={os.fspath(library)}" for library in libraries]
        options += [f"--device-libs={os.fspath(device_libs)}"] if device_libs is not None else []
        options += ["--verify"] if verify else []
        self._library = load(command)
        self._handle = self._library.new_compiler(target, options)
        # At exit, a daemon thread may still be compiling.
        weakref.finalize(self, self._library.free_compiler, self._handle).atexit = False  # type: ignore[misc]

    def compile(self, ir: Input, *, name: str = "<ir>", assembly: bool = False) -> Code:
        """Compiles text or bitcode. Errors give `name` as the file; `assembly` makes the text in the same compile."""
        contents = as_bytes(ir)

        def attempt(with_assembly: bool) -> Output:
            return self._library.compile(self._handle, name, contents, with_assembly)

        return Code(attempt(assembly), None if assembly else lambda: attempt(True))

    def assemble(self, text: Input, *, name: str = "<assembly>") -> bytes:
        """Assembles text in LLVM's syntax to a loadable code object."""
        return self._library.assemble(self._handle, name, as_bytes(text)).object


def as_bytes(contents: Input) -> bytes:
    if isinstance(contents, str):
        return contents.encode(errors="surrogateescape")
    if isinstance(contents, bytes | bytearray | memoryview):
        return bytes(contents)
    raise TypeError(f"the input must be its text or its bytes, not {type(contents).__name__}")


@functools.lru_cache(maxsize=32)
def shared_compiler(target: str, **options: Any) -> Compiler:
    return Compiler(target, **options)


def compile(ir: Input, target: str, *, name: str = "<ir>", assembly: bool = False, **options: Any) -> Code:
    """Compiles LLVM IR, as text or bitcode, for a target such as "gfx1100". The options are those of `Compiler`.

    Raises CompileError for bad input, and ValueError for an unknown target or option value.
    """
    reads_files = "link" in options or "device_libs" in options
    compiler = Compiler(target, **options) if reads_files else shared_compiler(target, **options)
    return compiler.compile(ir, name=name, assembly=assembly)


def version(command: PathName | None = None) -> str:
    """What `wavesmith --version` prints. It differs between any two builds, so it can key a cache."""
    return load(command).version()
