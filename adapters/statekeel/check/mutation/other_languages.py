"""Faults that nobody would write in Python, but that a faithful-looking port of it has.

They are planted only in order to find vectors. JavaScript, Java and C# all hold text as UTF-16.
"""

import ast
import builtins
from collections.abc import Callable, Iterable, Iterator, Sized

from statekeel.check.source.rewriting import hook


class OtherLanguage:
    """What the mutants call in place of Python's own functions."""

    @staticmethod
    def order(
        name: str, *items: object, key: Callable[[object], object] | None = None, **options: object
    ) -> object:
        function = getattr(builtins, name)
        return function(*items, key=lambda item: _units(key(item) if key else item), **options)

    @staticmethod
    def unstable(name: str, items: Iterable[object], **options: object) -> object:
        return getattr(builtins, name)([*items][::-1], **options)

    @staticmethod
    def length(value: Sized) -> int:
        return len(value.encode("utf-16-be")) // 2 if isinstance(value, str) else len(value)

    @staticmethod
    def trim(text: str) -> str:
        return text.strip(" \t\n\v\f\r\xa0\u2028\u3000\ufeff")

    @staticmethod
    def divide(dividend: int, divisor: int) -> int:
        return int(float(dividend) / float(divisor))


def port_mistakes(node: ast.AST) -> Iterator[tuple[ast.expr, str]]:
    """What might stand in the place of `node`, with the mistake in words."""
    match node:
        case ast.Call(ast.Name("sorted" | "min" | "max" as name), arguments, keywords):
            call = hook("order", node, name, *arguments)
            call.keywords = keywords
            yield call, f"`{name}` orders text by UTF-16 units"
            if len(arguments) == 1 and any(each.arg == "key" for each in keywords):
                call = hook("unstable", node, name, *arguments)
                call.keywords = keywords
                yield call, f"`{name}` breaks ties the other way"
        case ast.Call(ast.Name("len"), [value]):
            yield hook("length", node, value), "`len` counts UTF-16 units"
        case ast.Call(ast.Attribute(text, "strip"), []):
            yield hook("trim", node, text), "`strip` takes other white space"
        case ast.BinOp(dividend, ast.FloorDiv(), divisor):
            yield hook("divide", node, dividend, divisor), "`//` divides doubles, towards zero"


def _units(value: object) -> object:
    if isinstance(value, tuple):
        return tuple(map(_units, value))
    return value.encode("utf-16-be") if isinstance(value, str) else value
