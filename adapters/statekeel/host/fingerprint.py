"""A digest of the code that folds a machine's events, so that other code's snapshots are ignored.

It follows each function into the functions, classes and constants that it names, and adds the
source of every module that it meets. Where it can't be sure, it differs: that costs one replay, and
a false match would give a wrong state.
"""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Set
from enum import Enum
from functools import lru_cache, partial
from hashlib import sha256
from re import Pattern
from types import BuiltinMethodType, CodeType, FunctionType, MethodType, ModuleType
from typing import Final, get_args

import attrs

from statekeel.core.machine import C, E, Machine, S
from statekeel.core.shapes import records_in

_TRUSTED: Final = sys.stdlib_module_names | {"attr", "attrs"}
_ATOMS: Final = (type(None), bool, int, float, str, bytes)


@lru_cache(64)
def fingerprint(machine: Machine[S, C, E]) -> str:
    classes = [each.kind for each in records_in(machine.shapes.state, *machine.shapes.events)]
    try:
        return _digest(
            machine.revision, machine.initial, classes, machine.reducer_of, machine.upcasters
        )
    except Exception:  # Users' objects can do anything when they are looked at.
        return os.urandom(32).hex()


def _digest(*roots: object) -> str:
    digest, seen, pending = sha256(), dict[int, tuple[int, object]](), list(roots)
    while pending:
        value = pending.pop()
        if type(value) in _ATOMS:
            label = repr(value)
        elif id(value) in seen:
            label = f"as {seen[id(value)][0]}"
        else:
            # Keeping the value keeps its id from being reused.
            seen[id(value)] = (len(seen), value)
            parts = list(_parts(value))
            label = f"{type(value).__name__} of {len(parts)}"
            pending += parts
        digest.update(f"{label}\n".encode())
    return digest.hexdigest()


def _parts(value: object) -> Iterable[object]:
    if isinstance(value, ModuleType):
        if not os.path.isfile(path := getattr(value, "__file__", None) or ""):
            return (value.__name__,)
        with open(path, "rb") as file:
            return (sha256(file.read()).digest(),)
    if isinstance(value, type | FunctionType) and _is_trusted(value.__module__):
        return value.__module__, value.__qualname__
    if isinstance(value, FunctionType):
        return _function_parts(value)
    if isinstance(value, CodeType):
        return value.co_code, value.co_consts, value.co_names
    if isinstance(value, type):
        return _class_parts(value)
    if isinstance(value, Enum):
        return type(value), value.value
    if isinstance(value, property):
        return (value.fget,)
    if isinstance(value, MethodType):
        return value.__func__, value.__self__
    if isinstance(value, BuiltinMethodType) and not isinstance(value.__self__, ModuleType):
        return value.__name__, value.__self__
    if isinstance(value, Pattern):
        return value.pattern, value.flags
    if isinstance(value, partial):
        return value.func, value.args, value.keywords
    if isinstance(value, Mapping):
        return value.items()
    if isinstance(value, Set):
        return sorted(value, key=repr)
    if isinstance(value, tuple | list):
        return value
    if attrs.has(kind := type(value)):
        return kind, *(getattr(value, field.name) for field in attrs.fields(kind))
    if wrapped := getattr(value, "__wrapped__", None) or getattr(value, "factory", None):
        return (wrapped,)
    if hasattr(value, "__dict__") and not _is_trusted(kind.__module__):
        return kind, vars(value)
    return repr(value), *get_args(value)


def _function_parts(function: FunctionType) -> Iterator[object]:
    yield from (function.__code__, function.__defaults__, function.__kwdefaults__)
    yield sys.modules.get(function.__module__)
    if isinstance(registry := getattr(function, "registry", None), Mapping):  # singledispatch
        yield registry
        return
    names = sorted(set(_names(function.__code__)))
    used = [cell.cell_contents for cell in function.__closure__ or ()]
    used += [function.__globals__[name] for name in names if name in function.__globals__]
    modules = []
    for value in used:
        if not isinstance(value, ModuleType):
            yield value
        elif value not in modules and not _is_trusted(value.__name__):
            modules.append(value)  # `rules.limit` names `rules`, and then `limit` within it.
            used += [vars(value)[name] for name in names if name in vars(value)]


def _class_parts(kind: type) -> Iterator[object]:
    yield from (kind.__qualname__, kind.__bases__, sys.modules.get(kind.__module__))
    for field in attrs.fields(kind) if attrs.has(kind) else ():
        yield field.name, field.type, field.default, field.converter
    for name, member in vars(kind).items():
        written = getattr(getattr(member, "__code__", None), "co_filename", "")
        # What attrs generates follows from the fields, and some of it differs between processes.
        if written.startswith("<attrs"):
            yield member.__globals__.get("cached_properties") if name == "__getattr__" else None
        elif written or not name.startswith(("__", "_abc")):
            yield name, member


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _is_trusted(module: str | None) -> bool:
    return (module or "").partition(".")[0] in _TRUSTED
