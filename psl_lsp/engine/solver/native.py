"""Runs plain Python functions as machine code, which numba compiles once and later processes load without numba.

numba's own cache still needs numba, and starting it takes longer than solving most large models. llvmlite alone
starts in a tenth of that time.

A function takes numbers, flat arrays and named tuples of both, and returns nothing. It sees each array as a bare
pointer, so it may only index it: no length, no slices, no allocation.
"""

import contextlib
import ctypes
import hashlib
import importlib
import inspect
import struct
import typing
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any, ParamSpec

import llvmlite
import llvmlite.binding as llvm
import numpy as np
from platformdirs import user_cache_path

Arguments = ParamSpec("Arguments")

_ENTRY = ctypes.CFUNCTYPE(None, ctypes.c_void_p)
_OPTIONS = {"error_model": "numpy", "no_rewrites": True}
_DIGEST_BYTES = hashlib.sha256().digest_size


class Library:
    """The public functions of a module, compiled for this processor."""

    def __init__(self, module: ModuleType, pause: Callable[[], object]) -> None:
        """`pause` is called now and then during a compilation, and may raise to cancel it."""
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        processor, features = llvm.get_host_cpu_name(), ""
        with contextlib.suppress(RuntimeError):
            features = llvm.get_host_cpu_features().flatten()
        machine = llvm.Target.from_default_triple().create_target_machine(processor, features, opt=3, jit=True)
        tuples = [kind for _, kind in inspect.getmembers(module, inspect.isclass) if issubclass(kind, tuple)]
        sources = sorted({__file__, inspect.getfile(module), *map(inspect.getfile, tuples)})
        key = repr([llvmlite.__version__, machine.triple, processor, features]).encode()
        key += b"".join(Path(source).read_bytes() for source in sources)
        path = user_cache_path("psl-lsp") / f"{module.__name__}-{hashlib.sha256(key).hexdigest()[:16]}.bin"
        code = _read_cache(path)
        if code is None:
            compiled = _compile(module, machine, pause)
            code = machine.emit_object(compiled)
            # Code that calls into numba's runtime works here, but would abort a process that has not loaded numba.
            if all(item.name.startswith("llvm.") for item in compiled.functions if item.is_declaration):
                _write_cache(path, code)
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        self._entries = {
            function: (_ENTRY(self._engine.get_function_address(name)), list(_leaf_types(_parameter_types(function))))
            for name, function in _functions(module)
            if not name.startswith("_")
        }

    def bind(
        self, function: Callable[Arguments, None], *arguments: Arguments.args, **_: Arguments.kwargs
    ) -> Callable[[], None]:
        """A call that can be made many times. It releases the interpreter lock."""
        entry, kinds = self._entries[function]
        words = b"".join(_word(value, kind) for value, kind in zip(_leaves(arguments), kinds, strict=True))
        return partial(_call, entry, words, (self, arguments))


def _call(entry: Callable[[bytes], None], words: bytes, _kept_alive: object) -> None:
    entry(words)


def _word(value: Any, kind: type) -> bytes:
    if kind in (int, float):
        return struct.pack("q" if kind is int else "d", value)
    if value.dtype != kind or not value.flags.c_contiguous:
        raise TypeError(f"Expected a contiguous array of {kind.__name__}, not of {value.dtype}")
    return struct.pack("Q", value.ctypes.data)


def _leaves(values: tuple[Any, ...]) -> Iterator[Any]:
    for value in values:
        yield from _leaves(value) if isinstance(value, tuple) else [value]


def _leaf_types(annotations: list[Any]) -> Iterator[type]:
    """`int`, `float` or the element type of an array, for each word that is passed."""
    for annotation in annotations:
        if annotation in (int, float):
            yield annotation
        elif typing.get_origin(annotation):
            yield _element_type(annotation)
        else:
            yield from _leaf_types(_parameter_types(annotation))


def _parameter_types(function_or_tuple: Any) -> list[Any]:
    return [annotation for name, annotation in function_or_tuple.__annotations__.items() if name != "return"]


def _element_type(array_type: Any) -> Any:
    # The last argument of `NDArray[T]` is `T` in newer versions of numpy, and `dtype[T]` in older ones.
    last = typing.get_args(array_type)[-1]
    return typing.get_args(last)[0] if typing.get_origin(last) else last


def _functions(module: ModuleType) -> list[tuple[str, Any]]:
    return [pair for pair in inspect.getmembers(module, inspect.isfunction) if pair[1].__module__ == module.__name__]


def _compile(module: ModuleType, machine: llvm.TargetMachine, pause: Callable[[], object]) -> llvm.ModuleRef:
    """One module of LLVM code, in which each public function takes the address of its packed arguments."""
    numba: Any = importlib.import_module("numba")

    def numba_type(annotation: Any) -> Any:
        if annotation in (int, float):
            return numba.int64 if annotation is int else numba.float64
        if typing.get_origin(annotation):
            # numba cannot branch on a bool that it has read through a pointer.
            element = np.dtype(_element_type(annotation))
            return numba.types.CPointer(numba.uint8 if element.kind == "b" else numba.from_dtype(element))
        return numba.types.BaseTuple.from_types(
            [numba_type(field) for field in _parameter_types(annotation)], annotation
        )

    def entry_for(function: Any) -> Any:
        packed = numba.types.Tuple([numba_type(annotation) for annotation in _parameter_types(function)])
        signature = numba.void(numba.types.CPointer(packed))
        with _without_optimiser(numba):
            return numba.cfunc(signature, **_OPTIONS)(lambda address: function(*address[0]))

    for _, function in _functions(module):
        numba.extending.register_jitable(forceinline=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
    linked = llvm.parse_assembly("")
    for name, function in _functions(module):
        if name.startswith("_"):
            continue
        pause()
        entry = entry_for(function)
        code = llvm.parse_assembly(entry.inspect_llvm())
        for definition in [*code.functions, *code.global_variables]:
            if definition.name == entry.native_name:
                definition.name = name
            elif not definition.is_declaration:
                definition.linkage = "internal"
        passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
        passes.getModulePassManager().run(code, passes)
        linked.link_in(code)
    linked.triple = machine.triple
    return linked


@contextlib.contextmanager
def _without_optimiser(numba: Any) -> Iterator[None]:
    """numba would optimise each function by itself, and again in each caller. Once, at the end, is enough."""
    level = numba.config.OPT
    numba.config.OPT = type(level)(0)
    try:
        yield
    finally:
        numba.config.OPT = level


def _read_cache(path: Path) -> bytes | None:
    with contextlib.suppress(OSError):
        content = path.read_bytes()
        if hashlib.sha256(content[_DIGEST_BYTES:]).digest() == content[:_DIGEST_BYTES]:
            return content[_DIGEST_BYTES:]
    return None


def _write_cache(path: Path, code: bytes) -> None:
    """Others may be reading the file. Where nothing can be written, each process compiles anew."""
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            draft.write_bytes(hashlib.sha256(code).digest() + code)
            draft.replace(path)
