"""The integers that a step compares. A boundary that is computed appears in no constant."""

import ast
from collections.abc import Callable, Iterable
from functools import lru_cache
from types import CodeType, FunctionType
from typing import TypeVar

from statekeel.check.source.rewriting import FunctionSource, bound, definitions, hook, swapped

T = TypeVar("T")


class Comparisons:
    def __init__(self, functions: Iterable[FunctionType]) -> None:
        self._variants = [
            (function, bound(code, self))
            for definition, group in definitions(functions).items()
            if (code := _watched(definition))
            for function in group
        ]
        self._left: dict[str, object] = {}
        self._pairs: dict[tuple[int, int], None] = {}

    def made_by(self, step: Callable[[], object]) -> list[tuple[int, int]]:
        """The two sides of each comparison of integers in `step`."""
        self._pairs = {}
        with swapped(self._variants):
            step()
        return list(self._pairs)

    def saw(self, place: str, is_first: bool, value: T) -> T:
        left, self._left[place] = self._left.get(place), value
        right: object = value
        if not is_first and type(left) is int and type(right) is int:
            self._pairs[left, right] = None
        return value


@lru_cache(4096)
def _watched(definition: FunctionSource) -> CodeType | None:
    def watched(old: ast.AST, new: ast.AST) -> ast.AST:
        if isinstance(new, ast.Compare):
            place = f"{definition.code.co_name} {new.lineno} {new.col_offset}"
            sides: list[ast.expr] = [
                hook("saw", side, place, index == 0, side)
                for index, side in enumerate([new.left, *new.comparators])
            ]
            new.left, new.comparators = sides[0], sides[1:]
        return new

    compares = any(isinstance(node, ast.Compare) for node in ast.walk(definition.tree))
    return definition.compile(watched) if compares else None
