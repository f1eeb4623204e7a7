"""What comes of a command."""

import re
from collections.abc import Sequence
from typing import Generic, TypeAlias, TypeVar

from attrs import define, frozen

S_co = TypeVar("S_co", covariant=True)
E_co = TypeVar("E_co", covariant=True)

_is_snake_case = re.compile(r"[a-z][a-z0-9_]*").fullmatch


# Not frozen: one is built for every step, and freezing doubles the cost of building it.
@define
class Accepted(Generic[S_co, E_co]):
    """The next state, and the events that led to it. With no events, nothing changed."""

    state: S_co
    events: tuple[E_co, ...]


@frozen
class Rejected:
    """A refusal, which changes nothing. Programs read the code, and people the message."""

    code: str
    message: str

    def __attrs_post_init__(self) -> None:
        if not _is_snake_case(self.code):
            raise ValueError(f"a rejection code is snake_case, and {self.code!r} is not")


Decision: TypeAlias = Sequence[E_co] | Rejected
"""What a deciding function returns."""
