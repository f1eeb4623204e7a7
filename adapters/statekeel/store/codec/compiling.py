"""Functions made from source text, as attrs makes `__init__`.

A loop over a record's fields takes several times as long as code that names each one. Only names
from a machine's own classes go into the text: every other object is bound to a generated name.
"""

from collections.abc import Callable, Iterable
from itertools import count

from statekeel.core.values import Field


class Namespace:
    def __init__(self) -> None:
        self._bound: dict[str, object] = {}
        self._numbers = count()

    def name(self) -> str:
        """A name that nothing else has."""
        return f"_{next(self._numbers)}"

    def bind(self, value: object) -> str:
        """A name for `value` in the functions that are made here."""
        self._bound[name := self.name()] = value
        return name

    def function(self, parameters: str, expression: str) -> Callable[..., object]:
        made: Callable[..., object] = eval(f"lambda {parameters}: {expression}", self._bound)
        return made

    def construction(self, kind: type, arguments: Iterable[tuple[Field, str]]) -> str:
        """A call that makes a record, from each field's expression."""
        ordered = sorted(arguments, key=lambda pair: pair[0].is_keyword_only)
        given = (f"{f.keyword}={each}" if f.is_keyword_only else each for f, each in ordered)
        return f"{self.bind(kind)}({', '.join(given)})"
