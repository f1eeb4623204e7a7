"""Running a step as another process might, at another time.

Doing a step twice shows neither the order of a set nor today's date, since both last for as long as
the process does. So the second time, the machine's code meets every set backwards, and a profiler
watches for calls to the clock.
"""

import ast
import gc
import random
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType, FrameType, FunctionType
from typing import Final, TypeVar

from statekeel.check.source.rewriting import FunctionSource, bound, definitions, hook, swapped

T = TypeVar("T")

_CLOCKS: Final = ("time", "monotonic", "perf_counter", "process_time", "clock_gettime")
_IMPURE: Final = frozenset(
    {
        *(f"time.{name}{unit}" for name in _CLOCKS for unit in ("", "_ns")),
        *("time.localtime", "time.ctime", "posix.urandom", "posix.getrandom", "posix.getpid"),
        *("datetime.now", "datetime.utcnow", "datetime.today", "date.today"),
    }
)
_SHARED_RANDOM: Final = getattr(random.random, "__self__", random)
# What these give, or do, depends on the order of an argument.
_ORDERED: Final = frozenset(
    {
        *("list", "tuple", "iter", "sorted", "min", "max", "enumerate", "zip", "map", "filter"),
        *("sum", "join", "extend", "fromkeys", "reduce", "islice", "chain", "deque", "Counter"),
    }
)


class Elsewhere:
    """Calls a function with `functions` rewritten to meet their sets backwards."""

    def __init__(self, functions: Iterable[FunctionType]) -> None:
        self._variants = [
            (function, code)
            for definition, group in definitions(functions).items()
            if (code := _backwards(definition))
            for function in group
        ]

    def call(self, function: Callable[[], T]) -> tuple[T, str | None]:
        """Its result, and the name of a clock or a source of chance that it used, if any."""
        used: list[str] = []

        def watch(frame: FrameType, event: str, callee: object) -> None:
            if event == "c_call" and (name := _impure_name(callee)) and not _is_logging(frame):
                used.append(name)

        is_free = sys.getprofile() is None  # A real profiler couldn't be put back.
        # The garbage collector runs other code, which is free to read the clock.
        with swapped(self._variants), without_collecting():
            if is_free:
                sys.setprofile(watch)
            try:
                result = function()
            finally:
                if is_free:
                    sys.setprofile(None)
        return result, used[0] if used else None


@contextmanager
def without_collecting() -> Iterator[None]:
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _impure_name(callee: object) -> str | None:
    owner, name = getattr(callee, "__self__", None), getattr(callee, "__name__", "")
    if owner is _SHARED_RANDOM:  # One that the machine seeds for itself is repeatable.
        return "random"
    name = f"{getattr(owner, '__name__', '')}.{name}"
    return name.replace("posix", "os") if name in _IMPURE else None


def _is_logging(frame: FrameType | None) -> bool:
    while frame and frame.f_globals.get("__name__") != "logging":
        frame = frame.f_back
    return frame is not None


class _Hooks:
    @staticmethod
    def order(value: object) -> object:
        return [*value][::-1] if isinstance(value, set | frozenset) else value

    @staticmethod
    def pop(holder: set[object] | list[object]) -> object:
        if not (isinstance(holder, set) and holder):
            return holder.pop()
        holder.remove(last := [*holder][-1])
        return last

    @staticmethod
    def hash(value: Hashable) -> int:
        return hash(value) if isinstance(value, int) else hash(value) + 1


@lru_cache(4096)
def _backwards(definition: FunctionSource) -> CodeType | None:
    """None if nothing in the function could depend on the order of a set."""
    nodes = list(ast.walk(definition.tree))
    iterated = {part for node in nodes for part in _iterated(node)}
    calls = {node for node in nodes if _is_pop(node) or _is_hash(node)}

    def backwards(old: ast.AST, new: ast.AST) -> ast.AST:
        if old in calls and isinstance(new, ast.Call):
            holder = new.func.value if isinstance(new.func, ast.Attribute) else None
            new = hook("pop", old, holder) if holder else hook("hash", old, *new.args)
        return hook("order", old, new) if old in iterated and isinstance(new, ast.expr) else new

    return bound(definition.compile(backwards), _Hooks) if iterated or calls else None


def _iterated(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.For(iter=source) | ast.comprehension(iter=source) | ast.YieldFrom(source):
            return [source]
        case ast.Starred(source, ast.Load()) | ast.Assign([ast.Tuple() | ast.List()], source):
            return [source]
        case ast.Call(ast.Name("min" | "max"), [_, _, *_]):  # It compares the sets themselves.
            return []
        case ast.Call(ast.Name("sum" | "reduce"), [*arguments]):  # The last may be a set to add to.
            return _plain(arguments[:1] if len(arguments) < 2 else arguments[:-1])
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name), arguments) if name in _ORDERED:
            return _plain(arguments)
    return []


def _plain(arguments: list[ast.expr]) -> list[ast.expr]:
    return [each for each in arguments if not isinstance(each, ast.Starred | ast.GeneratorExp)]


def _is_pop(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Attribute(attr="pop"), [], []):
            return True
    return False


def _is_hash(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", None) == "hash"
