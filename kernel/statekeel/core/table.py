"""The rows of a transition table, and the reducers that fold events."""

from collections.abc import Callable, Iterable
from typing import Final, Generic, TypeVar

from attrs import frozen

from statekeel.core.outcome import Decision

S = TypeVar("S")
C_co = TypeVar("C_co", covariant=True)
E_co = TypeVar("E_co", covariant=True)

SAME: Final = "(same)"
"""As a row's next phase: whichever phase the command found."""


# `row` and `on` check each function against its own class. The parameters are then forgotten, so
# that rows for different commands fit in one table.
@frozen
class Row(Generic[S, C_co, E_co]):
    phases: tuple[str, ...]
    command: type[C_co]
    decide: Callable[..., Decision[E_co]]
    to: tuple[str, ...]


@frozen
class Reducer(Generic[S, E_co]):
    event: type[E_co]
    reduce: Callable[..., S]


def row(
    phases: str | Iterable[str],
    command: type[C_co],
    decide: Callable[[S, C_co], Decision[E_co]],
    to: str | Iterable[str] = SAME,
) -> Row[S, C_co, E_co]:
    """In `phases`, `decide` handles `command`, and its events must lead to a phase in `to`."""
    return Row(_several(phases), command, decide, _several(to))


def on(event: type[E_co], reduce: Callable[[S, E_co], S]) -> Reducer[S, E_co]:
    """`reduce` gives the state after `event`. It can't refuse: the event has happened."""
    return Reducer(event, reduce)


def _several(phases: str | Iterable[str]) -> tuple[str, ...]:
    return (phases,) if isinstance(phases, str) else tuple(phases)
