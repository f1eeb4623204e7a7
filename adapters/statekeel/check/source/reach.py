"""The user's functions that some functions may call, and the constants that they name."""

import os
import sys
import sysconfig
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date, timedelta
from decimal import Decimal
from functools import cache, cached_property, partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Final

from statekeel.core.machine import AnyMachine, Machine

_LIBRARIES: Final = tuple(
    os.path.join(sysconfig.get_path(name), "") for name in ("stdlib", "purelib", "platlib")
)
_MAX_ITEMS: Final = 1_000  # A larger collection is data, and not a table of functions or limits.


class Reach:
    """Follows `roots` through the names in their code, without running any of it.

    `classes` are those of the values that the code works on. A method or a property counts if some
    function names an attribute that is called the same. Installed libraries are left out, except
    the package that the first class comes from.
    """

    def __init__(self, roots: Iterable[object], classes: Iterable[type]) -> None:
        self.functions: list[FunctionType] = []
        self.constants: set[object] = set()
        self.machines: list[AnyMachine] = []
        """Those that the code names. What they would call is not followed."""
        self._clearers: list[Callable[[], None]] = []
        self._classes, self._names = list(classes), set[str]()
        self._home = self._classes[0].__module__.partition(".")[0]
        seen: dict[int, object] = {}
        pending = [*roots]
        while pending:
            for value in pending:
                if id(value) not in seen:
                    seen[id(value)] = value  # Keeping it keeps its id from being reused.
                    pending += self._parts(value)
            pending = [each for each in self._members() if id(each) not in seen]

    def clear_caches(self) -> None:
        """A function under `lru_cache` must really run, for a variant of it to have any effect."""
        for clear in self._clearers:
            clear()

    def _parts(self, value: object) -> Iterable[object]:
        match value:
            case int() | str() | float() | Decimal() | date() | timedelta():
                self.constants.add(value)
            case FunctionType() if self._is_users(value.__globals__.get("__name__", "")):
                self.functions.append(value)
                return [*self._named_by(value), *_held_by(value)]
            case FunctionType():  # A library's decorator, around what may be the user's function.
                return [each for each in _held_by(value) if callable(each) or type(each) is dict]
            case Machine():
                self.machines.append(value)
            case CodeType():
                return value.co_consts
            case type() if self._is_users(value.__module__):
                self._classes.append(value)
            case MethodType():
                return value.__func__, value.__self__
            case partial():
                return value.func, value.args, value.keywords
            case property():
                return (value.fget,)
            case cached_property():
                return (value.func,)
            case Mapping() if len(value) <= _MAX_ITEMS:
                return [*value.keys(), *value.values()]
            case tuple() | list() | set() | frozenset() if len(value) <= _MAX_ITEMS:
                return value
            case _ if self._is_users(type(value).__module__):
                return type(value), *_attributes(value)
            case staticmethod() | classmethod():
                return (value.__func__,)
            case _ if callable(value):
                self._clearers += filter(None, [getattr(value, "cache_clear", None)])
                return (getattr(value, "__wrapped__", None),)
        return ()

    def _named_by(self, function: FunctionType) -> Iterator[object]:
        names = list(dict.fromkeys(_names(function.__code__)))
        self._names.update(names)
        yield function.__code__
        spaces = [function.__globals__]
        for space in spaces:
            for value in (space[name] for name in names if name in space):
                if not isinstance(value, ModuleType):
                    yield value
                elif not self._is_users(value.__name__):  # Such as `grade.MACHINE`, in a send.
                    yield from (m for m in map(vars(value).get, names) if isinstance(m, Machine))
                elif not any(vars(value) is each for each in spaces):
                    spaces.append(vars(value))  # `rules.limit` names `rules`, and then `limit`.

    def _members(self) -> Iterator[object]:
        for kind in self._classes:
            for base in kind.__mro__:
                if self._is_users(base.__module__):
                    members = vars(base).items()
                    yield from (
                        v for name, v in members if name in self._names or name == "__call__"
                    )

    def _is_users(self, module: str) -> bool:
        if f"{module}.".startswith(("statekeel.core.", "statekeel.check.")):
            return False
        return module.partition(".")[0] == self._home or not _is_library(module)


@cache
def _is_library(module: str) -> bool:
    package = module.partition(".")[0]
    path = getattr(sys.modules.get(module), "__file__", None) or ""
    return package in (*sys.stdlib_module_names, "statekeel") or path.startswith(_LIBRARIES)


def _held_by(function: FunctionType) -> Iterator[object]:
    yield from (function.__defaults__, function.__kwdefaults__, *vars(function).values())
    for cell in function.__closure__ or ():
        try:
            yield cell.cell_contents
        except ValueError:  # The variable was never assigned.
            continue


def _attributes(value: object) -> Iterator[object]:
    yield from getattr(value, "__dict__", {}).values()
    for name in getattr(type(value), "__slots__", ()):
        yield getattr(value, name, None)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
