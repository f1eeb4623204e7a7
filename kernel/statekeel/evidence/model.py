"""A small world for the checkers: two memories, two workspaces, and the edges of the window.

Every read, cite and correction stays in the state, in order, and any of them may decide a later
blame. So no two histories behave alike, and the search has a bound in place of a canonical form.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Final

from statekeel.core import Bound, Model
from statekeel.evidence.attribution import WINDOW_MS, attribute, named_in
from statekeel.evidence.commands import Command, Observe, Record, Retract, Succeed, Turn
from statekeel.evidence.repeats import command_id
from statekeel.evidence.state import KEEP_MS, MAX_KEPT, State

_A, _B = "mem_" + "a" * 32, "mem_" + "b" * 32
_START, _EDGE, _PAST_EDGE, _NEXT_HOUR = 0, WINDOW_MS, WINDOW_MS + 1, KEEP_MS + 1
_FIRST, _SECOND, _THIRD = (Turn("s", "w", id_) for id_ in "123")

_ALWAYS: Final = (
    Record(_FIRST, "read", _A, _START),
    Record(_FIRST, "cite", _B, _START),
    Record(_FIRST, "read", _A, _NEXT_HOUR),
    Observe(_SECOND, 1, _EDGE),
    Observe(_THIRD, 2, _PAST_EDGE, dated_ms=_EDGE),
    Observe(_THIRD, 1, _PAST_EDGE),
    Succeed(_THIRD, _EDGE),
    Observe(_FIRST, 0, _START),
    Record(_FIRST, "read", "", _START),
    Record(_FIRST, "read", _A, _START, dated_ms=-1),
    Observe(_FIRST, -1, _START),
    Observe(_FIRST, 0, _START, named=("the user's words",)),
    Succeed(_FIRST, _START, window_ms=KEEP_MS + 1),
    Succeed(_FIRST, _START, dated_ms=-1, window_ms=-1),
)
# Every order of these as well would take minutes to search, so they take turns.
_BY_TURNS: Final = (
    (
        Record(Turn("s", "elsewhere", "1"), "cite", _B, _START),
        Record(_SECOND, "cite", _A, _START, dated_ms=_PAST_EDGE),
        Observe(_SECOND, 1, _EDGE, named=(_B, _B)),
        Observe(_SECOND, 1, _EDGE, about=()),
    ),
    (
        Record(_SECOND, "seen", _B, _EDGE),
        Observe(_FIRST, 0, _EDGE, named=(_B, _A), dated_ms=_START),
        Observe(_SECOND, 1, _EDGE, named=(_A, _B)),
        Record(_THIRD, "read", _B, _START, dated_ms=2 * _NEXT_HOUR),
    ),
    (
        Record(_SECOND, "reuse", _A, _EDGE),
        Observe(_SECOND, 1, _EDGE, unknown=1),
        Observe(_SECOND, 1, _EDGE, named=(_A,), window_ms=0),
        Observe(_SECOND, 1, _EDGE, about=(_A,)),
    ),
)
_ONCE_OPEN: Final[tuple[Command, ...]] = (
    Record(Turn("another", "w", "1"), "read", _B, _START),
    Retract(_SECOND.evidence_id("correction", _A)),
    Retract(_FIRST.evidence_id("read", _A)),
)


def _commands(state: State) -> tuple[Command, ...]:
    once_open = _ONCE_OPEN if state.phase == "open" else ()
    return _ALWAYS + _BY_TURNS[state.pieces % len(_BY_TURNS)] + once_open + _flood(state)


def _flood(state: State) -> tuple[Command, ...]:
    """A message with more cites than a session keeps. It is slow, so only one state offers it."""
    if state.pieces != 1 or state.corrections or [k.since_ms for k in state.recent] != [_NEXT_HOUR]:
        return ()
    return (Observe(_THIRD, 0, _NEXT_HOUR, tuple(f"mem_{n:032}" for n in range(MAX_KEPT))),)


def _queries(state: State) -> Iterator[Callable[[], object]]:
    recent = tuple(state.recent_in("w"))
    yield from (partial(attribute, recent, at_ms) for at_ms in (_START, _EDGE, _PAST_EDGE))
    if state.phase == "new":
        texts = (f"看{_B}和 ({_A}), {_B}", f"{_A}0 x{_A} {_A}_2 {_A.upper()}", f"é{_A}\n")
        yield from (partial(named_in, text) for text in texts)
        yield from (partial(command_id, each) for each in (*_ALWAYS, *_ONCE_OPEN))


MODEL: Final = Model[State, Command](
    _commands, (Bound("pieces", 4, lambda state: state.pieces),), queries=_queries
)
